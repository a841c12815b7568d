"""Figures for the overview, by day and user. Each event is counted once, so a view costs only what is new."""

import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from sqlalchemy import RowMapping, bindparam, func, select

from ledger.database import Database
from ledger.schema import actions, events, runs
from state.runs import PARTLY_UNDONE, UNDONE

MOST_DAYS = 90
LAST_STEP = 16  # Later steps are counted with this one.
WAITS = (60, 600, 3600, 86_400)  # The upper bounds, in seconds, of all but the last class of wait.
Key = tuple[str, str | int, str]  # A figure, what it is about, and a part of it.

_NEW = (
    select(*events.c["id", "at", "kind", "name", "step", "data"], runs.c.user, runs.c.parent_run, actions.c.created_at)
    .join_from(events, runs, events.c.run == runs.c.id)
    .outerjoin(actions, actions.c.id == events.c.action)
    .where(events.c.id > bindparam("after"), events.c.id <= bindparam("last"), events.c.at > bindparam("since"))
    .where(events.c.kind.concat("").in_(("request", "verdict", "decision", "call", "model", "end")))
)
_LAST = select(func.max(events.c.id).label("id"))


class Stats:
    """Running totals of events, by day and user."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._counted = 0
        self._days: dict[date, dict[str, Counter[Key]]] = defaultdict(lambda: defaultdict(Counter))

    def by_day(self, days: int, user: str | None = None) -> dict[date, Counter[Key]]:
        """The last `days` days, oldest first, for one user or for all."""
        today = date.today()
        with self._lock:
            self._catch_up()
            span = [today - timedelta(ago) for ago in reversed(range(days))]
            return {day: Counter(self._days[day][user or ""]) for day in span}

    def _catch_up(self) -> None:
        last = self._database.read(_LAST)[0]["id"] or 0
        if last > self._counted:
            bounds = {"after": self._counted, "last": last, "since": time.time() - MOST_DAYS * 86_400}
            for row in self._database.read(_NEW, bounds):
                day = self._days[date.fromtimestamp(row["at"])]
                for key, amount in _figures(row):
                    day[row["user"]][key] += amount
                    day[""][key] += amount
        self._counted = last


def _figures(row: RowMapping) -> Iterator[tuple[Key, int]]:
    kind, data, step = row["kind"], row["data"], min(row["step"] or 0, LAST_STEP)
    if kind in ("request", "end") and row["parent_run"]:
        return
    if kind == "request":
        yield ("runs", "", "started"), 1
    elif kind == "end" and data.get("reason") not in (UNDONE, PARTLY_UNDONE):
        yield ("runs", "", row["name"]), 1
        yield ("runs", "", "steps"), row["step"] or 0
        yield ("steps", step, row["name"]), 1
    elif kind == "call" or data.get("status") == "denied":
        outcome = {"done": "done", "denied": "denied"}.get(data["status"], "failed")
        yield ("tools", row["name"] if data.get("level") else "", outcome), 1  # A model can invent any name.
        if outcome != "done":
            yield ("failures", step, outcome), 1
    elif kind == "decision" and row["created_at"]:
        wait = row["at"] - row["created_at"]
        yield ("waits", bisect_left(WAITS, wait), data["status"]), 1
        yield ("waited", "", "ms"), round(wait * 1000)
    elif kind == "model":
        yield from ((("tokens", "", name), amount) for name, amount in data.get("usage", {}).items())
        if data.get("failed"):
            yield ("failures", step, "model"), 1
