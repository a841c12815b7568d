"""Finds what is wrong with the home itself: no room, or a damaged database."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from sqlalchemy.exc import DBAPIError

from graphs.service import RunService
from ledger.database import CHECKPOINTS, LEDGER
from ledger.maintenance.sqlite_files import damage_in
from ledger.maintenance.storage_errors import damaged, storage_error, unwritable
from state.config.settings import Settings
from state.errors import DeskhandError

ROOM_NEEDED = 5_000_000  # Bytes. SQLite's write-ahead log grows to about this before it is reused.


def home_faults(settings: Settings) -> list[str]:
    home = settings.home
    files = [partial(check_database, home / name) for name in (LEDGER, CHECKPOINTS) if (home / name).exists()]
    faults = _faults_of([partial(_check_room, home), *files], home)
    return faults or _faults_of([partial(_load_checkpoints, settings)], home)


def check_database(path: Path) -> None:
    if finding := damage_in(path):
        raise damaged(path, finding)


def _faults_of(checks: list[Callable[[], None]], home: Path) -> list[str]:
    faults = []
    for check in checks:
        try:
            check()
        except (DeskhandError, OSError, sqlite3.Error, DBAPIError) as error:
            faults.append(str(storage_error(error, home) or error))
    return list(dict.fromkeys(faults))


def _check_room(home: Path) -> None:
    """Only a real write meets quotas and read-only disks. Random bytes cannot be compressed away."""
    try:
        with TemporaryFile(dir=home) as file:
            file.write(os.urandom(ROOM_NEEDED))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise unwritable(home, error.strerror) from error


def _load_checkpoints(settings: Settings) -> None:
    """SQLite checks its own structure, and not the bytes that it stores."""
    with closing(RunService(settings)) as service:
        for thread in service.ledger.threads.summaries():
            service.graph.checkpointer.get_tuple({"configurable": {"thread_id": thread.id}})  # type: ignore[union-attr]
