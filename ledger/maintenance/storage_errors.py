"""Turns the errors of a full or damaged home, which can come from any statement, into messages."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from ledger.database import CHECKPOINTS, LEDGER
from ledger.maintenance.sqlite_files import DAMAGE, damage_in, primary_code
from state.errors import DeskhandError
from state.i18n import join, msg

_CANNOT_WRITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_REMEDIES = {
    LEDGER: msg("Move the home aside, and bring a backup back with: deskhand restore FILE"),
    CHECKPOINTS: msg("Stop Deskhand and delete it, with its -wal and -shm files. Runs go on from the ledger."),
}


class StorageError(DeskhandError):
    """The request was sound, but the home cannot be read or written."""


def damaged(path: Path, finding: str) -> StorageError:
    damage = msg("{path} is damaged: {finding}.", path=path, finding=finding)
    return StorageError(join(" ", [damage, _REMEDIES.get(path.name)]))


def unwritable(path: Path | str, cause: object) -> StorageError:
    return StorageError(
        msg(
            "Cannot write to {path}: {cause}. Check that its disk has room and can be written to. What was "
            "recorded is safe, and `deskhand resume RUN` carries an interrupted run on.",
            path=path,
            cause=cause,
        )
    )


def storage_error(error: BaseException, home: Path) -> StorageError | None:
    """None if the error is of another kind."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    if isinstance(cause, OSError) and cause.errno in _NO_ROOM:
        return unwritable(cause.filename or home, cause.strerror)
    if isinstance(cause, sqlite3.Error) and primary_code(cause) in _CANNOT_WRITE:
        return unwritable(home, cause)
    if isinstance(cause, sqlite3.Error) and primary_code(cause) in DAMAGE:
        return _find_damage(home, str(cause))
    return None


@contextmanager
def storage_errors_explained(home: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if fault := storage_error(error, home):
            raise fault from error
        raise


def _find_damage(home: Path, cause: str) -> StorageError:
    """SQLite's error does not name the file."""
    for path in (home / CHECKPOINTS, home / LEDGER):
        with suppress(sqlite3.Error):
            if finding := damage_in(path):
                return damaged(path, finding)
    return StorageError(
        msg(
            "A cache is damaged: {cause}. Stop Deskhand and delete cache/ and index/ in {home}.", cause=cause, home=home
        )
    )
