"""Writes, renames and removes single files. Each call is durable when it returns, and raises OSError."""

import contextlib
import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO

from librarian.files.disk import digest_at
from librarian.files.metadata import Metadata, copy_native_metadata, is_read_only, write_metadata
from state.atomic_write import atomic_write, unlink
from state.i18n import msg

_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def write(path: Path, data: bytes, metadata: Metadata, *, scratch: str, replace: bool = False) -> None:
    """Make a file, whole or not at all, through the name `scratch` beside it. Only with `replace` may it exist."""
    with _draft(path, scratch, replace) as (draft, file):
        file.write(data)
        file.flush()
        write_metadata(draft, metadata)


def copy(source: Path, path: Path, digest: str, metadata: Metadata, *, scratch: str) -> None:
    """As `write`, a part at a time. The copy gets its name only once it has been read back and has this hash."""
    with _draft(path, scratch, replace=False) as (draft, file), source.open("rb") as original:
        shutil.copyfileobj(original, file)
        file.flush()
        if digest_at(draft) != digest:
            raise OSError(errno.EIO, msg("its copy does not have the bytes that were planned on"), str(source))
        copy_native_metadata(source, draft)
        write_metadata(draft, metadata)


def overwrite(path: Path, old: bytes, new: bytes) -> bool:
    """Change the bytes of the file itself, so that it keeps all else. False if it does not hold `old`.

    A crash can leave a mix of the two, so the caller first saves `old` elsewhere.
    """
    with _open_to_write(path) as file:
        if file.read() != old:
            return False
        try:
            _fill(file, new)
        except BaseException:
            _fill(file, old)
            raise
    return True


def is_half_written(found: bytes, old: bytes, new: bytes) -> bool:
    """Whether a crash in `overwrite`, in either direction, could have left this."""
    short, long = sorted((old, new), key=len)
    pairs = zip(short.ljust(len(long), b"\0"), long, strict=True)  # A power cut can leave zeros where a file grew.
    is_mixed = all(byte in pair for byte, pair in zip(found, pairs, strict=False))
    return len(short) <= len(found) <= len(long) and is_mixed and found not in (old, new)


def rename(source: Path, path: Path) -> None:
    """Never over another file. Between two file systems it fails with EXDEV."""
    _rename_to_free_name(source, path)
    for folder in dict.fromkeys((path.parent, source.parent)):
        sync_folder(folder)


def remove(path: Path) -> None:
    unlink(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    # Windows and some network drives cannot sync a folder.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def _draft(path: Path, scratch: str, replace: bool) -> Iterator[tuple[Path, BinaryIO]]:
    draft = path.with_name(scratch)
    with atomic_write(path, draft=draft, rename=Path.replace if replace else _rename_to_free_name) as file:
        yield draft, file
    sync_folder(path.parent)


def _open_to_write(path: Path) -> BinaryIO:
    status = path.stat()
    with contextlib.ExitStack() as restore:
        if is_read_only(status):
            path.chmod(status.st_mode | stat.S_IWUSR)
            restore.callback(path.chmod, status.st_mode)
        return path.open("r+b", buffering=0)


def _fill(file: BinaryIO, data: bytes) -> None:
    file.seek(0)
    while (written := file.tell()) < len(data):
        file.write(data[written:])
    file.truncate()
    os.fsync(file.fileno())


def _rename_to_free_name(source: Path, path: Path) -> None:
    code = _exclusive_rename()(os.fsencode(source), os.fsencode(path))
    if code in _UNSUPPORTED and not os.path.lexists(path):
        source.rename(path)
    elif code:
        code = errno.EEXIST if code in _UNSUPPORTED else code
        raise OSError(code, os.strerror(code), str(source), None, str(path))


@cache
def _exclusive_rename() -> Callable[[bytes, bytes], int]:
    """The system's rename that fails if the name is taken, which Python lacks but on Windows. It gives an errno."""
    if sys.platform != "win32":
        import ctypes

        system, here, no_replace, exclusive = ctypes.CDLL(None, use_errno=True), -100, 1, 4
        if hasattr(system, "renameat2"):  # Linux
            return lambda old, new: system.renameat2(here, old, here, new, no_replace) and ctypes.get_errno()
        if hasattr(system, "renamex_np"):  # macOS
            return lambda old, new: system.renamex_np(old, new, exclusive) and ctypes.get_errno()
    return lambda old, new: errno.ENOSYS
