"""Tells a ledger from a copy of it, however the copy was made and put back.

The ledger names an empty file in the home, with marks that no copy of that file can have. The file is replaced before
each call that could have an effect elsewhere. So a ledger from before such a call names a file that is gone or a copy.
"""

import os
import secrets
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import select

from ledger.database import Database
from ledger.schema import sentinel
from state.config.settings import Settings

FOLDER = "sentinel"
_AT_EMPTY_PATH, _STATX_BTIME = 0x1000, 0x800
_STATX = struct.Struct("=I76xqI164x")  # The mask of what was filled in, and the birth time.


class Sentinel:
    """The file by which a ledger tells that it is a restored copy."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._folder = settings.home / FOLDER

    def is_intact(self) -> bool:
        """Only inside a transaction is a no final, since another process may be replacing the file."""
        rows = self._database.read(select(sentinel))
        return any(mark in row["stamp"].split() for row in rows for mark in _marks(self._folder / row["name"]))

    def was_ever_set(self) -> bool:
        return bool(self._database.read(select(sentinel))) or any(self._folder.glob("*"))

    def renew(self) -> None:
        """Mark every earlier copy of the ledger as outdated. A ledger that is itself a copy stays known as one."""
        with self._database.transaction(durable=True):
            outdated = self.replace() if self.is_intact() else []
        for path in outdated:  # Only now, so that a crash leaves the ledger with the file that it names.
            path.unlink(missing_ok=True)

    def replace(self) -> list[Path]:
        """Call it in a transaction. Returns the files that are outdated once that commits."""
        outdated = list(self._settings.folder(FOLDER).iterdir())
        path = self._folder / secrets.token_hex(8)
        path.touch(mode=0o600)
        with path.open("wb") as file:
            os.fsync(file.fileno())
        self._database.write(sentinel.delete())
        self._database.write(sentinel.insert(), {"name": path.name, "stamp": " ".join(_marks(path))})
        return outdated


def _marks(path: Path) -> Iterator[str]:
    """Any one of them shows that it is the same file. The machines that share a home may not all see the same ones."""
    try:
        with path.open("rb") as file:  # Opening makes a network file system ask its server.
            status = os.fstat(file.fileno())
            # No program can set the time of the last change of status. Windows has none, but never reuses a file id.
            yield str(status.st_ino if os.name == "nt" else status.st_ctime_ns)
            # That time moves with a chown or a chmod, which many containers run at each start.
            if birth := _birth_time(file.fileno()):
                yield f"{status.st_ino}@{birth}"
    except FileNotFoundError:
        return


def _birth_time(file: int) -> str | None:
    """Linux reuses inode numbers, and lets no program set this time. Python's `stat` leaves it out there."""
    if sys.platform != "linux":
        return str(getattr(os.fstat(file), "st_birthtime", "")) or None
    import ctypes

    statx, filled = getattr(ctypes.CDLL(None), "statx", None), ctypes.create_string_buffer(_STATX.size)
    if not statx or statx(file, b"", _AT_EMPTY_PATH, _STATX_BTIME, filled):
        return None
    mask, seconds, nanoseconds = _STATX.unpack(filled.raw)
    return f"{seconds}.{nanoseconds}" if mask & _STATX_BTIME and seconds else None
