"""Pairs a home with its PostgreSQL database, since undo's saved bytes and the owner's token stay in the home."""

import secrets
from pathlib import Path

from psycopg import sql

from ledger.database import PAIRING
from ledger.locks import Locks
from ledger.postgres.engine import SCHEMA, Connection, session
from state.config.service_urls import DATABASE
from state.errors import UsageError
from state.i18n import msg


def pair(home: Path, url: str, locks: Locks) -> None:
    """An empty database becomes this home's. Another home's is refused."""
    with session(url) as connection:
        if _is_paired(home, connection):
            return
        with locks.hold("migration"), connection.transaction():
            if _is_paired(home, connection):
                return
            _check_may_begin(home, connection)
            connection.execute(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}")
            mark = secrets.token_hex(16)
            connection.execute(sql.SQL("COMMENT ON SCHEMA {} IS {}").format(sql.Identifier(SCHEMA), mark))
            (home / PAIRING).touch(mode=0o600)
            (home / PAIRING).write_text(mark)


def _check_may_begin(home: Path, connection: Connection) -> None:
    if _mark_of(home):
        raise UsageError(
            msg(
                "The database in {variable} is empty, but {home} has used another. Correct the address, restore "
                "a backup, or delete {file} to start afresh.",
                variable=DATABASE,
                home=home,
                file=home / PAIRING,
            )
        )
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise UsageError(
            msg(
                "The database in {variable} is {encoding}. Make one with: createdb -E UTF8 -T template0",
                variable=DATABASE,
                encoding=encoding,
            )
        )


def _is_paired(home: Path, connection: Connection) -> bool:
    ((mark,),) = connection.execute("SELECT obj_description(to_regnamespace(%s), 'pg_namespace')", [SCHEMA])
    if mark and mark != _mark_of(home):
        raise UsageError(
            msg(
                "The database in {variable} belongs to another home than {home}. Set DESKHAND_HOME to the home "
                "that its instances share, or name an empty database.",
                variable=DATABASE,
                home=home,
            )
        )
    return bool(mark)


def _mark_of(home: Path) -> str:
    return (home / PAIRING).read_text().strip() if (home / PAIRING).exists() else ""
