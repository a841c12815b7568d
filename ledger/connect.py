"""Opens the database that the settings choose, and the locks that go with it."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from ledger.database import LEDGER, PAIRING, Database, sqlite_engine
from ledger.locks import FileLocks, Locks
from ledger.maintenance.sentinel import FOLDER as SENTINEL
from ledger.maintenance.sqlite_files import flush_at_exit
from ledger.maintenance.storage_errors import damaged, storage_error
from ledger.migrations import upgrade
from state.config.service_urls import DATABASE
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg

SWEPT_AT_START = 500  # Lock files, so that a large pile does not hold a command up.


def open_database(settings: Settings) -> tuple[Database, Locks]:
    """A home has one ledger. With a second, what waits would be hidden, or be done once in each."""
    home, url = settings.home, settings.service_urls.database
    has_file = (home / LEDGER).exists()
    if url and has_file:
        raise UsageError(
            msg(
                "{variable} is set, but {home} has a SQLite ledger. Move it with: deskhand move-to-postgres",
                variable=DATABASE,
                home=home,
            )
        )
    if not url and (home / PAIRING).exists():
        raise UsageError(msg("The ledger of {home} is in PostgreSQL. Set {variable}.", home=home, variable=DATABASE))
    return open_postgres(home, url) if url else open_sqlite(settings)


def open_sqlite(settings: Settings) -> tuple[Database, Locks]:
    path = settings.home / LEDGER
    if path.exists() and not path.stat().st_size and any(settings.home.glob(f"{SENTINEL}/*")):
        raise damaged(path, msg("it is empty, though this home has been used"))  # SQLite would take it for a new one.
    locks = FileLocks(settings.folder("locks"))
    locks.sweep(SWEPT_AT_START)
    flush_at_exit(settings.home)
    return _migrated(Database(sqlite_engine(path)), locks, settings.home, msg("at {path}", path=path))


def open_postgres(home: Path, url: str) -> tuple[Database, Locks]:
    check_driver()
    from ledger.postgres.engine import begin, ledger_engine
    from ledger.postgres.home_link import pair
    from ledger.postgres.locks import AdvisoryLocks

    locks = AdvisoryLocks(url)
    pair(home, url, locks)
    return _migrated(Database(ledger_engine(url), begin), locks, home, msg("in {variable}", variable=DATABASE))


def check_driver() -> None:
    if not find_spec("psycopg_pool"):
        raise UsageError(
            msg(
                "{variable} needs the PostgreSQL driver. Install Deskhand with its `postgres` extra.", variable=DATABASE
            )
        )


def _migrated(database: Database, locks: Locks, home: Path, where: str) -> tuple[Database, Locks]:
    try:
        upgrade(database, locks)
    except DatabaseError as error:
        raise storage_error(error, home) or DeskhandError(
            msg("Cannot open the ledger {where}: {cause}.", where=where, cause=error.orig)
        ) from error
    return database, locks
