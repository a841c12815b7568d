"""Connections and transactions on PostgreSQL, with the guarantees that SQLite gives by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Connection as Pooled
from sqlalchemy import Engine, create_engine

from ledger.database import BUSY_SECONDS
from ledger.tables.contents import storable
from state.config.secrets import redact
from state.config.service_urls import DATABASE
from state.errors import DeskhandError
from state.i18n import msg

Connection = psycopg.Connection[Any]
SCHEMA = "deskhand_ledger"  # Aegra has tables of the same names, beside the checkpoints.
CLIENT: dict[str, Any] = {"autocommit": True, "connect_timeout": 10, "client_encoding": "utf8"}
# A machine that vanishes closes no socket. With these the server notices in half a minute, and frees its locks.
_SESSION = f"""
    SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 30000; SET lock_timeout = {BUSY_SECONDS * 1000}"""
# One writer at a time. Each later statement takes a new snapshot, so it sees all that the last writer did.
# Keys made of two numbers never collide with the single ones of named locks.
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(17480, 1)"


class _Text(StrDumperUnknown):
    """Any name or search word may hold a NUL, which SQLite takes."""

    def dump(self, obj: str) -> Buffer:
        return storable(obj).encode()


def connect(url: str) -> Connection:
    try:
        connection = psycopg.connect(url, **CLIENT)
    except psycopg.Error as error:
        cause = redact(str(error).strip().splitlines()[0])
        raise DeskhandError(
            msg("Cannot reach the database in {variable}: {cause}", variable=DATABASE, cause=cause)
        ) from None
    connection.adapters.register_dumper(str, _Text)
    connection.execute(_SESSION)
    return connection


@contextmanager
def session(url: str) -> Iterator[Connection]:
    """A connection of its own, for upkeep. It sees the checkpoints' tables by their bare names."""
    try:
        with connect(url) as connection:
            yield connection
    except psycopg.Error as error:
        raise DeskhandError(
            msg(
                "The database in {variable} refused: {cause}",
                variable=DATABASE,
                cause=redact(str(error).splitlines()[0]),
            )
        ) from error


def ledger_engine(url: str) -> Engine:
    def in_schema() -> Connection:
        connection = connect(url)
        connection.execute(f"SET search_path = {SCHEMA}")
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=in_schema,
        isolation_level="AUTOCOMMIT",  # A read leaves nothing open, and `begin` opens a transaction itself.
        pool_size=10,
        max_overflow=-1,
        pool_pre_ping=True,
        hide_parameters=True,
    )


def begin(connection: Pooled, durable: bool) -> None:
    connection.exec_driver_sql(_BEGIN if durable else f"{_BEGIN}; SET LOCAL synchronous_commit = off")
