"""Moves a home's ledger and checkpoints from SQLite to PostgreSQL. Run again after a crash, it finishes the move."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DBAPIError

from graphs.checkpoints import open_saver
from ledger.connect import open_postgres, open_sqlite
from ledger.database import CHECKPOINTS, LEDGER, PAIRING, Database
from ledger.schema import metadata, threads
from state.config.service_urls import DATABASE, EXAMPLES, ServiceUrls
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg

BATCH = 500
KEPT = "before-postgres"


class MoveResult(NamedTuple):
    """How many rows were moved, and where the old SQLite files are."""

    rows: dict[str, int]
    old_files: Path


def move_to_postgres(settings: Settings) -> MoveResult:
    home, url = settings.home, settings.service_urls.database
    if not url:
        raise UsageError(
            msg("Name an empty database first: {variable}={example}", variable=DATABASE, example=EXAMPLES[DATABASE])
        )
    if not (home / LEDGER).exists():
        raise UsageError(msg("{home} has no SQLite ledger, so there is nothing to move.", home=home))
    source, file_locks = open_sqlite(settings)
    source.engine.dispose()
    _check_unused(home / LEDGER)
    was_paired = (home / PAIRING).exists()
    target, locks = open_postgres(home, url)  # From here on no other command opens the SQLite ledger.
    try:
        _check_unused(home / LEDGER)
        with locks.hold("move"):
            old, new = (
                open_saver(replace(settings, service_urls=ServiceUrls()), file_locks),
                open_saver(settings, locks),
            )
            for row in source.read(select(threads.c.id)):
                for checkpoint in old.list({"configurable": {"thread_id": row["id"]}}):
                    _copy_checkpoint(checkpoint, new)
            old.conn.close()  # type: ignore[attr-defined]
            rows = _copy_ledger(source, target)
    except BaseException:
        if not was_paired and not target.read(select(threads.c.id).limit(1)):
            _give_up(home, target)
        raise
    finally:
        source.engine.dispose()
    kept = settings.folder(KEPT)
    for name in (CHECKPOINTS, LEDGER):
        for path in sorted(home.glob(f"{name}*"), reverse=True):
            path.replace(kept / path.name)
    return MoveResult(rows, kept)


def _check_unused(path: Path) -> None:
    """Even an idle server has the file open, and would go on with a ledger that is no longer the truth."""
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        raise DeskhandError(
            msg("Another process has {path} open. Stop every server and command, then retry.", path=path)
        ) from error


def _give_up(home: Path, target: Database) -> None:
    """Leave the home on SQLite, and the database free for another try."""
    from ledger.postgres.engine import SCHEMA

    with target.transaction() as connection:
        connection.exec_driver_sql(f"COMMENT ON SCHEMA {SCHEMA} IS NULL")
    (home / PAIRING).unlink()


def _copy_checkpoint(saved: CheckpointTuple, saver: BaseCheckpointSaver[str]) -> None:
    parent = saved.parent_config or {"configurable": saved.config["configurable"] | {"checkpoint_id": None}}
    saver.put(parent, saved.checkpoint, saved.metadata, saved.checkpoint["channel_versions"])
    writes: dict[str, list[tuple[str, Any]]] = defaultdict(list)
    for task, channel, value in saved.pending_writes or ():
        writes[task].append((channel, value))
    for task, of_task in writes.items():
        saver.put_writes(saved.config, of_task, task)


def _copy_ledger(source: Database, target: Database) -> dict[str, int]:
    """All of it or none."""
    with source.connected() as old, target.transaction() as new:
        counts, present = _counts(old), _counts(new)
        if present == counts:  # A crash came after the copy.
            return counts
        if any(present.values()):
            raise UsageError(
                msg("The database in {variable} already holds a ledger. Name an empty one.", variable=DATABASE)
            )
        for table in metadata.sorted_tables:
            try:
                _copy_table(table, old, new)
            except DBAPIError as error:
                raise DeskhandError(
                    msg(
                        "Nothing was moved. PostgreSQL refused a row of {table}: {cause}", table=table, cause=error.orig
                    )
                ) from error
    return counts


def _copy_table(table: Table, old: Connection, new: Connection) -> None:
    for rows in old.execute(select(table)).mappings().partitions(BATCH):
        new.execute(table.insert(), [dict(row) for row in rows])
    if (serial := table.autoincrement_column) is not None:
        new.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), func.max(serial))))


def _counts(connection: Connection) -> dict[str, int]:
    tables = metadata.sorted_tables
    return {table.name: connection.execute(select(func.count()).select_from(table)).scalar_one() for table in tables}
