"""Figures for the overview, by day and user. A view costs only what has happened since the last."""

import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from sqlalchemy import RowMapping, bindparam, func, select

from ledger.database import Database
from ledger.schema import actions, events, runs
from state.runs import PARTLY_UNDONE, UNDONE

MOST_DAYS = 90
LAST_STEP = 16  # Later steps are counted with this one.
WAITS = (60, 600, 3600, 86_400)  # The upper bounds, in seconds, of all but the last class of wait.
Key = tuple[str, str | int, str]  # A figure, what it is about, and a part of it.
Figures = Iterable[tuple[Key, int]]

_IS_NEW = (events.c.id > bindparam("after"), events.c.id <= bindparam("last"), events.c.at > bindparam("since"))
_NEW_EVENTS = (
    select(*events.c["at", "kind", "name", "step", "data"], runs.c.user, actions.c.created_at)
    .join_from(events, runs, events.c.run == runs.c.id)
    .outerjoin(actions, actions.c.id == events.c.action)
    .where(*_IS_NEW, events.c.kind.concat("").in_(("verdict", "decision", "call", "model")))
)
_member = runs.alias()
_TOUCHED = select(func.coalesce(_member.c.top_run, _member.c.id)).where(
    _member.c.id.in_(select(events.c.run).where(*_IS_NEW))
)
_CHANGED_RUNS = select(*runs.c["id", "user", "started_at", "ending", "reason", "step", "usage"]).where(
    runs.c.id.in_(_TOUCHED)
)
_LAST = select(func.max(events.c.id).label("id"))


class Stats:
    """Running totals. A run counts once, as it stands now, on the day that it started."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._counted = 0
        self._days: dict[date, dict[str, Counter[Key]]] = defaultdict(lambda: defaultdict(Counter))
        self._of_runs: dict[str, Figures] = {}

    def by_day(self, days: int, user: str | None = None) -> dict[date, Counter[Key]]:
        """The last `days` days, oldest first, for one user or for all."""
        today = date.today()
        with self._lock:
            self._catch_up()
            span = [today - timedelta(ago) for ago in reversed(range(days))]
            return {day: +self._days[day][user or ""] for day in span}

    def _catch_up(self) -> None:
        last = self._database.read(_LAST)[0]["id"] or 0
        if last > self._counted:
            bounds = {"after": self._counted, "last": last, "since": time.time() - MOST_DAYS * 86_400}
            for row in self._database.read(_NEW_EVENTS, bounds):
                self._add(row["at"], row["user"], _of_event(row))
            for row in self._database.read(_CHANGED_RUNS, bounds):
                taken_back = [(key, -amount) for key, amount in self._of_runs.get(row["id"], ())]
                figures = self._of_runs[row["id"]] = list(_of_run(row))
                self._add(row["started_at"], row["user"], taken_back + figures)
        self._counted = last

    def _add(self, at: float, user: str, figures: Figures) -> None:
        day = self._days[date.fromtimestamp(at)]
        for key, amount in figures:
            day[user][key] += amount
            day[""][key] += amount


def _of_run(row: RowMapping) -> Iterator[tuple[Key, int]]:
    """Its usage includes its sub-agents', and outlasts its trace."""
    yield ("runs", "", "started"), 1
    yield from ((("tokens", "", name), amount) for name, amount in row["usage"].items() if name.endswith("tokens"))
    if ending := UNDONE if row["reason"] in (UNDONE, PARTLY_UNDONE) else row["ending"]:
        yield ("runs", "", ending), 1
        yield ("runs", "", "steps"), row["step"]
        yield ("steps", min(row["step"], LAST_STEP), ending), 1


def _of_event(row: RowMapping) -> Iterator[tuple[Key, int]]:
    kind, data, step = row["kind"], row["data"], min(row["step"] or 0, LAST_STEP)
    if kind == "call" or data.get("status") == "denied":
        outcome = {"done": "done", "denied": "denied"}.get(data["status"], "failed")
        yield ("tools", row["name"] if data.get("level") else "", outcome), 1  # A model can invent any name.
        if outcome != "done":
            yield ("failures", step, outcome), 1
    elif kind == "decision" and row["created_at"]:
        wait = row["at"] - row["created_at"]
        yield ("waits", bisect_left(WAITS, wait), data["status"]), 1
        yield ("waited", "", "ms"), round(wait * 1000)
    elif kind == "model" and data.get("failed"):
        yield ("failures", step, "model"), 1
