"""Tells whether another program is still writing a file."""

import contextlib
import os
import re
import signal
import sys
import time
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from librarian.files.disk import as_text, placeholder_of
from state.errors import DeskhandError
from state.i18n import msg

PAUSE_SECONDS = 1.0
"""How long a file must have been left alone. Some programs close it between one part and the next."""
LARGE_BYTES = 64_000  # These come in parts more often, and must be left alone for twice as long.
UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".opdownload", ".filepart", ".aria2", ".tmp")
_LSOF_SECONDS = 3


class StillWrittenError(DeskhandError):
    """A file is in use, so the same change may work later."""

    def __init__(self, path: Path, partial_download: Path | None = None) -> None:
        cause = msg("{path} is still being written", path=as_text(path))
        if partial_download:
            cause = msg(
                "{path} has not been downloaded whole (there is {partial_download})",
                path=as_text(path),
                partial_download=as_text(partial_download.name),
            )
        super().__init__(msg("{cause}, so nothing was changed. Try again when it is whole and closed.", cause=cause))
        self.path = path


class Version(NamedTuple):
    """A file's size and time, which differ after any write to it."""

    size: int
    modified_ns: int


_own_writes: dict[Path, Version] = {}


def version_of(path: Path) -> Version | None:
    try:
        status = path.lstat()
    except OSError:
        return None
    return Version(status.st_size, status.st_mtime_ns)


def record_own_writes(paths: Iterable[Path]) -> None:
    """So that the next change need not wait to see whether these go on growing."""
    for path in [*_own_writes.copy()]:
        if not _pause_left(_own_writes.get(path)):
            _own_writes.pop(path, None)
    _own_writes.update({path: version for path in paths if (version := version_of(path)) and _pause_left(version)})


def check_finished(paths: Iterable[Path]) -> None:
    """Raises StillWrittenError. For a file that was written a moment ago, it waits to see whether more comes."""
    versions = {path: version_of(path) for path in paths}
    fresh = {path: version for path, version in versions.items() if _own_writes.get(path) != version}
    if pause := max(map(_pause_left, fresh.values()), default=0):
        time.sleep(pause)
    for path, version in versions.items():
        if partial_download := partial_download_of(path):
            raise StillWrittenError(path, partial_download)
        if version and (has_writer(path) or version_of(path) != version):
            raise StillWrittenError(path)


def partial_download_of(path: Path) -> Path | None:
    """The partial download or iCloud placeholder that shows that the file has not arrived."""
    names = (*(f"{path}{suffix}" for suffix in UNFINISHED), placeholder_of(path))
    if found := next(filter(os.path.lexists, names), None):
        return Path(found)
    name = re.escape(path.name)
    if (version := version_of(path)) is None:  # The temporary names of rsync and Syncthing.
        return _neighbour(path, rf"\.{name}\.[A-Za-z\d]{{6}}|(?:\.syncthing\.|~syncthing~){name}\.tmp")
    # Firefox holds the name with an empty file, and downloads to a random one of the same kind.
    return None if version.size else _neighbour(path, rf".+{re.escape(path.suffix)}\.part")


def _neighbour(path: Path, pattern: str) -> Path | None:
    with contextlib.suppress(OSError), os.scandir(path.parent) as entries:
        return next((Path(entry) for entry in entries if re.fullmatch(pattern, entry.name)), None)
    return None


def _pause_left(version: Version | None) -> float:
    if version is None:
        return 0
    pause, age = PAUSE_SECONDS * (1 + (version.size >= LARGE_BYTES)), time.time() - version.modified_ns / 1e9
    return pause - age if -pause < age < pause else 0  # A time far ahead is a wrong clock.


if sys.platform == "linux":
    import fcntl

    def has_writer(path: Path) -> bool:
        """Linux refuses a read lease on a file that any process has open for writing."""
        try:
            with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb", buffering=0) as file:
                # A writer that comes while the lease is held sends a signal, which by default would end us.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
        except OSError:  # Only its owner gets a lease, and not on every drive.
            return is_listed_as_written(path)
        return False

elif sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    def has_writer(path: Path) -> bool:
        """Windows refuses to open a file on terms that shut out a program that is writing it."""
        read, share_read_and_delete, existing, sharing_violation = 0x80000000, 0b101, 3, 32
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = wintypes.HANDLE
        handle = kernel.CreateFileW(str(path), wintypes.DWORD(read), share_read_and_delete, None, existing, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            return ctypes.get_last_error() == sharing_violation
        kernel.CloseHandle(wintypes.HANDLE(handle))
        return False

else:

    def has_writer(path: Path) -> bool:
        return is_listed_as_written(path)


def is_listed_as_written(path: Path) -> bool:
    """By lsof, which macOS comes with. It is slow, so one listing serves for a few seconds."""
    with contextlib.suppress(OSError):
        return path.stat().st_ino in _inodes_being_written(time.monotonic() // _LSOF_SECONDS)
    return False


@lru_cache(maxsize=1)
def _inodes_being_written(period: float) -> frozenset[int]:
    import subprocess

    command = ["lsof", "-n", "-P", "-w", "-F", "ati0"]  # A line for each open file: its access, type and inode.
    try:
        listing = subprocess.run(command, capture_output=True, check=False, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return frozenset()
    files = ({field[:1]: field[1:] for field in line.split(b"\0")} for line in listing.splitlines())
    written = (file for file in files if file.get(b"a") in (b"w", b"u") and file.get(b"t") == b"REG")
    return frozenset(int(file[b"i"]) for file in written if b"i" in file)
