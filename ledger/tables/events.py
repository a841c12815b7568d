"""The event table, which the trace and the audit both read."""

import time
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress

from sqlalchemy import ColumnElement, func, select

from ledger.database import Database, batches
from ledger.schema import events, runs
from ledger.tables.contents import Contents, text_in, with_codes_of
from state.runs import OWNER, Event

# What someone asked for, what the gate and people decided, and what came of it.
AUDITED = ("request", "verdict", "decision", "closed", "call", "undo", "consent", "memory", "admin")
_INSERT = events.insert()
_SELECT = select(events, *with_codes_of(events.c.text_ref, "text"))


class Events:
    """Appends and reads events."""

    def __init__(self, database: Database, contents: Contents) -> None:
        self._database = database
        self._contents = contents
        self._later: deque[Event] = deque()

    def add(self, event: Event, text_ref: str | None = None) -> None:
        """`text_ref` names text that is already stored, so that it is not stored twice."""
        with self._database.transaction():
            if event.text:
                text_ref = self._contents.add(event.text, event.user or OWNER, "system", event.run)
            self._insert([self._row(event, text_ref)])

    def add_all(self, textless: Iterable[Event]) -> None:
        self._insert([self._row(event) for event in textless])

    def add_later(self, textless: Event) -> None:
        """For timings, which a crash may lose: the row goes in with the next one, or at `flush`."""
        self._later.append(textless)

    def flush(self) -> None:
        self._insert([])

    def _insert(self, rows: list[dict[str, object]]) -> None:
        waiting = []
        with suppress(IndexError):
            while True:
                waiting.append(self._row(self._later.popleft()))
        self._database.write(_INSERT, waiting + rows)

    def of_run(self, *runs: str) -> list[Event]:
        return self.find(events.c.run.in_(runs))[::-1]

    def of_families(self, callers: Collection[str], *kinds: str) -> dict[str, list[Event]]:
        """For each run, its events of these kinds and those of its sub-agents, oldest first."""
        found: dict[str, list[Event]] = {caller: [] for caller in callers}
        for batch in batches(callers):
            below = self._database.read(select(runs.c.id, runs.c.top_run).where(runs.c.top_run.in_(batch)))
            caller_of = {row["id"]: row["top_run"] for row in below} | {caller: caller for caller in batch}
            for event in reversed(self.find(events.c.run.in_(caller_of), events.c.kind.concat("").in_(kinds))):
                found[caller_of[event.run]].append(event)
        return found

    def last_at(self, run: str) -> float:
        return float(
            self._database.read(select(func.max(events.c.at).label("at")).where(events.c.run == run))[0]["at"] or 0
        )

    def latest(self, run: str, kind: str, limit: int) -> list[Event]:
        """Newest first."""
        return self.find(events.c.run == run, events.c.kind == kind, limit=limit)

    def named(self, kind: str, name: str, user: str) -> list[Event]:
        """Oldest first."""
        return self.find(events.c.kind == kind, events.c.name == name, events.c.user == user)[::-1]

    def order_of_calls(self, runs: Collection[str]) -> dict[str, int]:
        """For each action that ran, a number that grows with the time it ended."""
        query = select(events.c.action, events.c.id).where(events.c.run.in_(runs), events.c.kind == "call")
        return {row["action"]: row["id"] for row in self._database.read(query)}

    def seconds_worked(self, *runs: str) -> float:
        """A `delegate` node's time is its sub-agent's, and is counted there."""
        self.flush()
        query = select(func.sum(events.c.ms).label("ms")).where(
            events.c.run.in_(runs), events.c.kind == "node", events.c.name != "delegate"
        )
        return float(self._database.read(query)[0]["ms"] or 0) / 1000

    def audit(self, *, run: str | None = None, user: str | None = None, limit: int | None = None) -> list[Event]:
        """The latest `limit` rows, oldest first."""
        conditions: list[ColumnElement[bool]] = [events.c.kind.in_(AUDITED)]
        if run:
            conditions.append(events.c.run == run)
        if user:
            conditions.append(events.c.user == user)
        return self.find(*conditions, limit=limit)[::-1]

    def find(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Event]:
        query = _SELECT.where(*conditions).order_by(events.c.id.desc()).limit(limit)
        return [Event.model_validate({**row, "text": text_in(row, "text")}) for row in self._database.read(query)]

    @staticmethod
    def _row(event: Event, text_ref: str | None = None) -> dict[str, object]:
        return event.model_dump(exclude={"id", "text"}) | {"at": event.at or time.time(), "text_ref": text_ref}
