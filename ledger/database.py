"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Executable, RowMapping, create_engine, event

T = TypeVar("T")
Values = Mapping[str, Any]
BUSY_SECONDS = 60
LEDGER, CHECKPOINTS = "ledger.sqlite", "checkpoints.sqlite"  # In the home.
PAIRING = "postgres.id"  # In their place, where PostgreSQL holds both.


def sqlite_url(path: Path) -> URL:
    """SQLite gives its side files the mode of the main one, so that is made private first."""
    if not path.exists():
        path.touch(mode=0o600)
    return URL.create("sqlite", database=str(path))


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `transaction` begins them itself.
    connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA foreign_keys = ON")


def sqlite_engine(path: Path) -> Engine:
    engine = create_engine(sqlite_url(path), max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _begin_sqlite(connection: Connection, durable: bool) -> None:
    driver = connection.connection
    if driver.info.get("durable") != durable:  # The setting stays with the connection.
        driver.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        driver.info["durable"] = durable
    driver.execute("BEGIN IMMEDIATE")  # A read that became a write could not wait its turn.


class _Local(threading.local):
    connection: Connection | None = None  # Kept while a node works, or for one transaction.
    in_transaction = False
    may_lag = False


class Database:
    """An SQL engine, with one connection and transaction for each thread."""

    def __init__(self, engine: Engine, begin: Callable[[Connection, bool], None] = _begin_sqlite) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._begin = begin
        self._local = _Local()

    @contextmanager
    def connected(self, may_lag: bool = False) -> Iterator[Connection]:
        """One connection for many calls. With `may_lag`, a power cut can cost what is not marked `durable`."""
        local = self._local
        if local.connection is not None:
            yield local.connection
            return
        with self.engine.connect() as connection:
            local.connection, local.may_lag = connection, may_lag
            try:
                yield connection
            finally:
                local.connection = None

    def transaction(self, durable: bool = False) -> AbstractContextManager[Connection]:
        """All or nothing, and one at a time: what is read inside stays true. A nested call joins the outer one."""
        local = self._local
        return nullcontext(local.connection) if local.in_transaction and local.connection else self._outermost(durable)

    @contextmanager
    def _outermost(self, durable: bool) -> Iterator[Connection]:
        local = self._local
        with self.connected() as connection:
            if not connection.in_transaction():
                connection.begin()
            local.in_transaction = True
            try:
                self._begin(connection, durable or not local.may_lag)
                yield connection
                connection.commit()
            except BaseException:
                connection.rollback()
                raise
            finally:
                local.in_transaction = False

    def read(self, query: Executable, values: Values | None = None) -> Sequence[RowMapping]:
        if (connection := self._local.connection) is not None:
            return connection.execute(query, values).mappings().all()
        with self.engine.connect() as connection:
            return connection.execute(query, values).mappings().all()

    def write(self, statement: Executable, values: Values | Sequence[Values] | None = None) -> int:
        """Returns how many rows it touched."""
        if values is not None and not values:
            return 0
        with self.transaction() as connection:
            return connection.execute(statement, values).rowcount


def batches(values: Collection[T], most: int = 10_000) -> Iterator[list[T]]:
    """Databases limit a statement's parameters."""
    listed = list(values)
    return (listed[start : start + most] for start in range(0, len(listed), most))
