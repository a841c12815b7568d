"""Removes PostgreSQL's other copies of a user's text: checkpoints, Aegra's record of its runs, and dead rows."""

import json
from collections.abc import Sequence

from ledger.postgres.engine import SCHEMA, Connection, session
from ledger.schema import metadata
from state.errors import DeskhandError
from state.i18n import msg

_IN_BLOB = "position(%(bytes)s IN blob) > 0"
_HOLDS = {
    "checkpoints": "strpos(checkpoint::text, %(json)s) > 0",
    "checkpoint_blobs": _IN_BLOB,
    "checkpoint_writes": _IN_BLOB,
    "runs": "strpos(concat(input, output, error_message), %(json)s) > 0",
    "thread": "strpos(metadata_json::text, %(json)s) > 0",
}
_DROP = {table: f"DELETE FROM {table} WHERE" for table in _HOLDS} | {
    "runs": "DELETE FROM runs WHERE status NOT IN ('pending', 'running') AND",
    "thread": "UPDATE thread SET metadata_json = metadata_json - 'thread_name' WHERE",  # Its first message.
}


def threads_holding(url: str, text: str) -> set[str]:
    forms = {"bytes": text.encode(), "json": json.dumps(text, ensure_ascii=False)[1:-1]}
    with session(url) as connection:
        queries = [f"SELECT thread_id FROM {table} WHERE {_HOLDS[table]}" for table in _present(connection)]
        return {thread for query in queries for (thread,) in connection.execute(query, forms)}


def drop_checkpoints(url: str, chosen: Sequence[str]) -> None:
    with session(url) as connection, connection.transaction():
        for table in _present(connection):
            connection.execute(f"{_DROP[table]} thread_id = ANY(%s)", [list(chosen)])


def purge_old_copies(url: str) -> None:
    """Only a rewrite takes dead rows out of a table's file. The planner's statistics quote rows too."""
    try:
        with session(url) as connection:
            tables = [*(f"{SCHEMA}.{table}" for table in metadata.tables), *_present(connection)]
            connection.execute(f"VACUUM (FULL, ANALYZE) {', '.join(tables)}")
    except DeskhandError as error:
        advice = msg("Finish with: deskhand memory compact")
        raise DeskhandError(
            msg("The memory is gone, but its bytes may be on disk. {error}. {advice}", error=error, advice=advice)
        ) from error


def _present(connection: Connection) -> list[str]:
    return [table for table in _HOLDS if connection.execute("SELECT to_regclass(%s)", [table]).fetchone() != (None,)]
