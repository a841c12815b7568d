"""Tells a ledger from a copy of it, however the copy was made and put back.

The ledger names an empty file in the home, with a stamp that no copy of that file can have. The file is replaced before
each call that could have an effect elsewhere. So a ledger from before such a call names a file that is gone or a copy.
"""

import os
import secrets
from pathlib import Path

from sqlalchemy import select

from ledger.database import Database
from ledger.schema import sentinel
from state.settings import Settings

FOLDER = "sentinel"


class Sentinel:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._folder = settings.home / FOLDER

    def is_intact(self) -> bool:
        """Only inside a transaction is a no final, since another process may be replacing the file."""
        return any(_stamp(self._folder / row["name"]) == row["stamp"] for row in self._database.read(select(sentinel)))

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
        self._database.write(sentinel.insert(), {"name": path.name, "stamp": _stamp(path)})
        return outdated


def _stamp(path: Path) -> str | None:
    """The time of the last change of status, which no program can set. Windows has none, but never reuses a file id."""
    try:
        with path.open("rb") as file:  # Opening makes a network file system ask its server.
            status = os.fstat(file.fileno())
    except FileNotFoundError:
        return None
    return str(status.st_ino if os.name == "nt" else status.st_ctime_ns)
