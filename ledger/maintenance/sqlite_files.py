"""A SQLite database as a file: making it whole, copying it while it is in use, and checking it."""

import atexit
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from ledger.database import BUSY_SECONDS, CHECKPOINTS, LEDGER

DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _open(path: Path, timeout: float = BUSY_SECONDS) -> closing[sqlite3.Connection]:
    """It makes no file where there is none."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout, uri=True))


def primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def flush_wal(home: Path) -> None:
    """Move what is only in the write-ahead logs into the main files, so that a copy of those alone is whole.

    It never waits. A process that is in the way flushes when it is done, and on a full disk the log keeps the data.
    """
    for name in (LEDGER, CHECKPOINTS):
        with suppress(OSError, sqlite3.Error):
            if (home / f"{name}-wal").stat().st_size:
                with _open(home / name, timeout=0) as connection:
                    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@cache
def flush_at_exit(home: Path) -> None:
    """SQLite would when its last connection closes, but pools and background threads keep theirs to the end."""
    atexit.register(flush_wal, home)


def is_database(path: Path) -> bool:
    """Not for a database that this process has open: closing any handle on a file drops its locks."""
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def snapshot(path: Path, copy: Path) -> None:
    """The database as it is at one moment. Writers carry on meanwhile."""
    with _open(path) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def damage_in(path: Path) -> str | None:
    """What SQLite finds wrong with the file. It reads all of it."""
    try:
        with _open(path) as connection:
            (finding,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if primary_code(error) in DAMAGE:
            return str(error)
        raise
    return None if finding == "ok" else str(finding).splitlines()[-1]
