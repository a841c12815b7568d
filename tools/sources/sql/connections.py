"""Connections to the user's database, on which the database itself refuses writes and slow statements."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import OutcomeUnknownError, TryAgainError
from tools.sources.base import one_line
from tools.sources.config_location import ConfigLocation

LONGEST_VALUE = 10_000_000
LONGEST_LOCK_WAIT = 5
_READING_PRAGMAS = {"table_info", "table_xinfo", "foreign_key_list", "index_list", "index_info", "data_version"}
_SERVER_RIGHTS = """
    SELECT bool_or(rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files',
                                           'pg_execute_server_program', 'pg_signal_backend'))
    FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')"""


class Database:
    """Base class of a connection to the user's database."""

    dialect: str

    def __init__(self, reader: Engine, writer: Engine) -> None:
        self._reader = reader
        self._writer = writer

    @contextmanager
    def transaction(self, seconds: float, writes: bool = False) -> Iterator[Connection]:
        """On a new connection, so that nothing that one statement sets can reach the next."""
        try:
            connection = (self._writer if writes else self._reader).connect()
        except DBAPIError as error:
            raise TryAgainError(msg("Cannot open the database: {cause}", cause=one_line(str(error.orig)))) from error
        with connection:
            committing = False
            try:
                self._restrict(connection, seconds, writes)
                yield connection
                if writes:
                    committing = True
                    connection.commit()
            except DBAPIError as error:
                raise _failure(error, seconds, committing) from error
            except OverflowError as error:
                raise DeskhandError(msg("A number is too large for the database.")) from error

    def check_confined(self, connection: Connection) -> None:
        """Raises if a free query could reach past the data."""

    def _restrict(self, connection: Connection, seconds: float, writes: bool) -> None:
        raise NotImplementedError


class Sqlite(Database):
    """A user's SQLite database."""

    dialect = "SQLite"

    def __init__(self, path: Path) -> None:
        def engine(mode: str) -> Engine:
            connect = partial(sqlite3.connect, f"{path.as_uri()}?mode={mode}", uri=True, timeout=LONGEST_LOCK_WAIT)
            return create_engine("sqlite://", creator=lambda: connect(), poolclass=NullPool)

        super().__init__(engine("ro"), engine("rw"))

    def _restrict(self, connection: Connection, seconds: float, writes: bool) -> None:
        connection.exec_driver_sql("PRAGMA foreign_keys = ON" if writes else "PRAGMA query_only = ON")
        if writes:
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver would not begin one for WITH ... UPDATE.
        raw = connection.connection.driver_connection
        assert isinstance(raw, sqlite3.Connection)
        deadline = time.monotonic() + seconds
        raw.text_factory = lambda data: data.decode(errors="replace")
        raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
        raw.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        raw.set_authorizer(_stay_inside)


def _stay_inside(action: int, first: str | None, *_: str | None) -> int:
    """VACUUM INTO counts as ATTACH, and a PRAGMA could turn `query_only` off."""
    leaves = action == sqlite3.SQLITE_ATTACH
    sets = action == sqlite3.SQLITE_PRAGMA and str(first).lower() not in _READING_PRAGMAS
    return sqlite3.SQLITE_DENY if leaves or sets else sqlite3.SQLITE_OK


class Postgres(Database):
    """A user's PostgreSQL database."""

    dialect = "PostgreSQL"

    def __init__(self, url: URL) -> None:
        # With a threshold of 0 every statement is prepared, and the server prepares only one: no "COMMIT; DELETE".
        options = {"connect_timeout": 10, "prepare_threshold": 0}
        url = url.set(drivername="postgresql+psycopg")
        engine = create_engine(url, poolclass=NullPool, connect_args=options)
        super().__init__(engine, engine)

    def _restrict(self, connection: Connection, seconds: float, writes: bool) -> None:
        if not writes:
            connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {max(1, round(seconds * 1000))}")
        connection.execution_options(stream_results=not writes)  # A cursor, which also takes nothing but a query.

    def check_confined(self, connection: Connection) -> None:
        if connection.exec_driver_sql(_SERVER_RIGHTS).scalar():
            raise DeskhandError(
                msg(
                    "This database role can reach the server's files or processes, even when it only reads. For free "
                    "queries, connect as a role that has only SELECT."
                )
            )


def open_database(written: str, place: ConfigLocation) -> Database:
    if not place.is_url(written):
        return Sqlite(place.file(written))
    if (plain := place.expand(written, secret=False)).startswith("sqlite:///"):
        return Sqlite(place.file(plain.removeprefix("sqlite:///")))
    try:
        url = make_url(place.url(written))
        if url.get_backend_name() in ("postgres", "postgresql"):
            return Postgres(url)
    except (ArgumentError, ValueError):
        raise place.wrong(msg("this is not a URL like postgresql://user:${{PASSWORD}}@host/database.")) from None
    except ImportError:
        raise place.wrong(msg("PostgreSQL needs a driver. Install Deskhand with its postgres extra.")) from None
    raise place.wrong(msg("give an SQLite file or a postgresql:// URL. For another database, use a python: source."))


def _failure(error: DBAPIError, seconds: float, committing: bool) -> DeskhandError:
    code = str(getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None))
    cause = one_line(str(error.orig))
    if error.connection_invalidated:
        return (OutcomeUnknownError if committing else TryAgainError)(
            msg("The database went away: {cause}", cause=cause)
        )
    if code in ("SQLITE_INTERRUPT", "57014"):
        return DeskhandError(msg("The query was stopped at the limit of {seconds:g} s. Narrow it.", seconds=seconds))
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")) or code in ("40001", "40P01"):
        return TryAgainError(msg("The database is busy: {cause}", cause=cause))
    if code in ("SQLITE_READONLY", "SQLITE_AUTH", "25006"):
        return DeskhandError(
            msg("The database refused it ({cause}). This tool can only read, with one SELECT.", cause=cause)
        )
    return DeskhandError(msg("The database refused it: {cause}", cause=cause))
