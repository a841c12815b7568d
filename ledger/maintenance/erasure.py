"""Reads and rewrites all of one user's text for erasure, and purges old copies of it from the database's files."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import RowMapping, bindparam, select

from ledger.database import BUSY_SECONDS, CHECKPOINTS, LEDGER, Database, batches
from ledger.schema import actions, attachments, contents, events, memories, runs, threads, turns
from state.config.settings import Settings
from state.errors import DeskhandError
from state.i18n import msg
from state.memories import ERASED
from state.runs import RunStatus

_CHECKPOINT_TABLES = {"checkpoints": "checkpoint", "writes": "value"}
_REWRITE = contents.update().where(contents.c.id == bindparam("content")).values(codes=None)


class UserTexts:
    """All the text that the ledger holds for one user."""

    def __init__(self, database: Database, user: str) -> None:
        self._database = database
        self._user = user
        self._runs = select(runs.c.id).where(runs.c.user == user)

    def threads(self) -> list[str]:
        """Oldest first, which is the order in which a run and its sub-agents lock them."""
        query = select(threads.c.id).where(threads.c.owner == self._user).order_by(threads.c.created_at)
        return [row["id"] for row in self._database.read(query)]

    def all(self) -> Sequence[RowMapping]:
        """Each piece's id, run, source and text, apart from the memories' own."""
        of_memories = select(memories.c.text_ref).where(memories.c.user == self._user)
        query = select(*contents.c["id", "run", "source", "text"]).where(contents.c.owner == self._user)
        return self._database.read(query.where(contents.c.id.not_in(of_memories)))

    def actions(self) -> Sequence[RowMapping]:
        columns = actions.c["id", "run", "kind", "tool", "status", "scope", "call_ref", "result_ref", "remark_ref"]
        return self._database.read(select(*columns).where(actions.c.run.in_(self._runs)))

    def event_kinds(self) -> dict[str, str]:
        """For each piece that is the text of an event, the event's kind."""
        query = select(events.c.text_ref, events.c.kind).where(events.c.run.in_(self._runs), events.c.text_ref != "")
        return {row["text_ref"]: row["kind"] for row in self._database.read(query)}

    def prompt_parts(self) -> dict[str, set[str]]:
        """For each piece that a model was sent, the runs that sent it."""
        query = select(events.c.run, events.c.data).where(events.c.kind == "model", events.c.run.in_(self._runs))
        senders: dict[str, set[str]] = {}
        for row in self._database.read(query):
            for reference in row["data"].get("prompt", []):
                senders.setdefault(reference, set()).add(row["run"])
        return senders

    def rewrite(self, texts: Mapping[str, str]) -> None:
        self._database.write(_REWRITE, [{"content": content, "text": text} for content, text in texts.items()])

    def unlink(self, redacted: Collection[str]) -> None:
        """A call's signature is a hash of its arguments, from which short ones could be guessed."""
        for batch in batches(redacted):
            self._database.write(actions.update().where(actions.c.id.in_(batch)).values(signature=actions.c.id))

    def drop_attached_bytes(self, touched: Collection[str]) -> None:
        """A picture or a PDF cannot be redacted, so only its text stays."""
        for batch in batches(touched):
            self._database.write(attachments.update().where(attachments.c.run.in_(batch)).values(data=None))

    def erase(self) -> None:
        """Runs, actions and events stay, with no text: who did what, and when."""
        bare = {
            row["call_ref"]: json.dumps({"options": [{"tool": row["tool"]}]}) for row in self.actions()
        }  # An action cannot be read without its call.
        own = actions.c.run.in_(self._runs)
        calls = select(actions.c.call_ref).where(own)
        blank = {"chosen": 0, "key": None, "subject": None, "signature": actions.c.id}
        ended = {"status": RunStatus.DONE, "ending": RunStatus.DONE, "reason": ERASED}
        with self._database.transaction():
            self.rewrite(bare)
            self._database.write(contents.delete().where(contents.c.owner == self._user, contents.c.id.not_in(calls)))
            self._database.write(actions.update().where(own).values(blank))
            for table in (turns, attachments):
                self._database.write(table.delete().where(table.c.run.in_(self._runs)))
            self._database.write(runs.update().where(runs.c.user == self._user).values(ended))
            jobs = select(runs.c.id, runs.c.job).where(runs.c.user == self._user, runs.c.job.is_not(None))
            unnamed = [{"run": row["id"], "job": {"name": row["job"]["name"]}} for row in self._database.read(jobs)]
            self._database.write(runs.update().where(runs.c.id == bindparam("run")), unnamed)  # Options name notes.


def threads_holding(settings: Settings, text: str) -> set[str]:
    """The threads whose checkpoints have the text."""
    if url := settings.service_urls.database:
        from ledger.postgres import erasure

        return erasure.threads_holding(url, text)
    queries = (f"SELECT thread_id FROM {table} WHERE instr({blob}, ?)" for table, blob in _CHECKPOINT_TABLES.items())
    return {row[0] for query in queries for row in _on_checkpoints(settings, query, text.encode())}


def drop_checkpoints(settings: Settings, chosen: Sequence[str]) -> None:
    if url := settings.service_urls.database:
        from ledger.postgres import erasure

        erasure.drop_checkpoints(url, chosen)
        return
    for table in _CHECKPOINT_TABLES:
        statement = f"DELETE FROM {table} WHERE thread_id IN (SELECT value FROM json_each(?))"
        _on_checkpoints(settings, statement, json.dumps(chosen))


def _on_checkpoints(settings: Settings, statement: str, value: str | bytes) -> list[tuple[str]]:
    if not (path := settings.home / CHECKPOINTS).exists():
        return []
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection, connection:
        is_set_up = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'writes'").fetchone()
        return connection.execute(statement, [value]).fetchall() if is_set_up else []


def purge_old_copies(settings: Settings) -> None:
    """SQLite keeps deleted text in free pages and in its log, until the file is rewritten and the log is emptied."""
    if url := settings.service_urls.database:
        from ledger.postgres import erasure

        erasure.purge_old_copies(url)
    for path in filter(Path.exists, (settings.home / LEDGER, settings.home / CHECKPOINTS)):
        try:
            with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
                connection.execute("VACUUM")
                if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise sqlite3.OperationalError(msg("another process is reading it"))
        except sqlite3.OperationalError as error:
            advice = msg("Finish with: deskhand memory compact")
            raise DeskhandError(
                msg(
                    "The memory is gone, but {path} may hold its bytes: {error}. {advice}",
                    path=path,
                    error=error,
                    advice=advice,
                )
            ) from error
