"""Reads files and their hashes, and turns paths into text that can be stored."""

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import FileIO
from pathlib import Path

from state.errors import DeskhandError
from state.i18n import msg

# Python shows a name's undecodable bytes as lone surrogates, which JSON, SQL and terminals all refuse.
# Private-use characters stand in for them everywhere but in a Path.
_SUBSTITUTES = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_SURROGATES = {substitute: surrogate for surrogate, substitute in _SUBSTITUTES.items()}
NOT_A_FILE = "not a file"
_LARGE_BYTES = 1_000_000
_COARSEST_TICK_NS = 2_000_000_000


def as_text(path: Path | str) -> str:
    text = str(path)
    return text if text.isprintable() else text.translate(_SUBSTITUTES)  # Neither kind is printable.


def as_native(text: str) -> str:
    return text if text.isprintable() else text.translate(_SURROGATES)


def as_path(text: str) -> Path:
    return Path(as_native(text))


def has_undecodable_bytes(text: str) -> bool:
    return as_native(text) != text


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_at(path: Path) -> str | None:
    """None where there is nothing, and NOT_A_FILE for a folder, link or pipe."""
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            return NOT_A_FILE
        if status.st_size < _LARGE_BYTES:
            return digest_of(path.read_bytes())
        # Within one tick of the drive's clock, a file can change again and keep its times.
        is_fresh = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _COARSEST_TICK_NS
        version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return (_large_digest.__wrapped__ if is_fresh else _large_digest)(path, version)
    except (FileNotFoundError, NotADirectoryError):
        return None


@lru_cache(maxsize=256)  # Planning and applying one move look at the file many times.
def _large_digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def placeholder_name(name: str) -> str:
    """What iCloud leaves in the place of a file that it has taken off the disk."""
    return f".{name}.icloud"


def placeholder_of(path: Path) -> str:
    folder, name = os.path.split(path)
    return f"{folder}{os.sep}{placeholder_name(name)}"


def read_plain_file(path: str, limit: int) -> tuple[bytes, float]:
    """Its bytes and modified time. Unlike the rest, this raises DeskhandError, with the cause."""
    with _plain_file(path, limit) as (file, modified):
        return file.read(), modified


def hash_plain_file(path: str, limit: int) -> tuple[str, float]:
    """As `read_plain_file`, with the hash of the bytes, which are never all in memory."""
    with _plain_file(path, limit) as (file, modified):
        return hashlib.file_digest(file, "sha256").hexdigest(), modified


@contextmanager
def _plain_file(path: str, limit: int) -> Iterator[tuple[FileIO, float]]:
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            raise DeskhandError(msg("it is a symbolic link"))
        if not stat.S_ISREG(status.st_mode):
            raise DeskhandError(msg("it is not an ordinary file"))
        if status.st_size > limit:
            raise DeskhandError(
                msg(
                    "it has {size:,} bytes, and the limit is {limit:,} ({megabytes:g} MB)",
                    size=status.st_size,
                    limit=limit,
                    megabytes=limit / 10**6,
                )
            )
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - Building a Path costs as much as the read.
            yield file, status.st_mtime
    except FileNotFoundError as error:
        raise DeskhandError(msg("there is no such file")) from error
    except OSError as error:
        raise DeskhandError(msg("it cannot be opened ({reason})", reason=error.strerror)) from error
