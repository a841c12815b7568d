"""The runs table: who asked for what, and how far it has got."""

import time
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, RowMapping, bindparam, func, select

from ledger.database import Database
from ledger.schema import actions, runs
from ledger.tables.contents import Contents, Source, text_in, text_of, with_codes_of
from ledger.tables.events import Events
from ledger.tables.outbox import Outbox
from state.actions import OPEN, RAN, ActionStatus, Level
from state.errors import NotFoundError
from state.i18n import msg
from state.model import Usage
from state.playbooks import playbook_desks
from state.runs import NOTES_DESK, Event, Run, RunStatus

_SELECT = select(runs, *with_codes_of(runs.c.goal_ref, "goal"), *with_codes_of(runs.c.answer_ref, "answer"))
_GET = _SELECT.where(runs.c.id == bindparam("id"))
_USAGE = select(runs.c.usage).where(runs.c.id == bindparam("id"))
_tops = runs.alias()
_ON_NOTES = _SELECT.where(
    (runs.c.thread == bindparam("thread"))
    | runs.c.top_run.in_(select(_tops.c.id).where(_tops.c.thread == bindparam("thread"))),
    runs.c.job.is_not(None) | runs.c.desk.in_((NOTES_DESK, *playbook_desks())),
)
_UPDATE = runs.update().where(runs.c.id == bindparam("run"))


def _run(row: RowMapping) -> Run:
    return Run.model_validate({**row, "goal": text_in(row, "goal"), "answer": text_in(row, "answer")})


class Runs:
    """Adds, finds and updates runs."""

    def __init__(self, database: Database, contents: Contents, events: Events, notices: Outbox) -> None:
        self._database = database
        self._contents = contents
        self._events = events
        self._outbox = notices

    def add(self, run: Run) -> None:
        with self._database.transaction():
            goal = self._contents.add(run.goal, run.user, run.goal_source, run.id)
            self._database.write(runs.insert(), run.model_dump(mode="json") | {"goal_ref": goal})
            asked = Event(kind="request", name=run.job.name if run.job else run.desk, run=run.id, user=run.user)
            self._events.add(asked, text_ref=goal)

    def find(self, run: str) -> Run | None:
        return next(map(_run, self._database.read(_GET, {"id": run})), None)

    def get(self, run: str) -> Run:
        if found := self.find(run):
            return found
        raise NotFoundError(msg("There is no run {run}. List them with: deskhand runs", run=run))

    def latest(self, *, user: str | None = None, thread: str | None = None, limit: int | None = None) -> list[Run]:
        wanted = [column == value for column, value in ((runs.c.user, user), (runs.c.thread, thread)) if value]
        return self.where(*wanted, limit=limit)

    def writes_by_clients(self, user: str, desk: str, limit: int) -> list[Run]:
        """The latest calls from MCP clients that changed something, or that wait."""
        has_written = (actions.c.level != Level.READ) & actions.c.status.in_(RAN)
        matters = select(actions.c.id).where(actions.c.run == runs.c.id, has_written | actions.c.status.in_(OPEN))
        own = (runs.c.user == user, runs.c.desk == desk, runs.c.client.is_not(None))
        return self.where(*own, matters.exists(), limit=limit)

    def jobs(self) -> list[Run]:
        return self.where(runs.c.job.is_not(None))

    def that_said(self, user: str, words: str, outside: str) -> list[Run]:
        """The user's latest runs on other threads whose goal has these words."""
        has_them = text_of(runs.c.goal_ref, "goal").icontains(words, autoescape=True)
        return self.where(
            runs.c.user == user, runs.c.thread != outside, runs.c.parent_run.is_(None), has_them, limit=20
        )

    def top(self, run: Run) -> Run:
        return self.get(run.top_run) if run.top_run else run

    def lineage(self, run: Run) -> list[Run]:
        """The run, its caller, and so on up."""
        return [run, *self.lineage(self.get(run.parent_run))] if run.parent_run else [run]

    def family(self, run: Run) -> list[Run]:
        """The run and every sub-agent below it, oldest first."""
        members = {run.id: run}
        for each in reversed(self.where(runs.c.top_run == (run.top_run or run.id))):
            if each.parent_run in members:
                members[each.id] = each
        return list(members.values())

    def sent_from(self, thread: str) -> list[Run]:
        """The sub-agents that a thread's own runs called, newest first."""
        callers = runs.alias()
        return self.where(runs.c.parent_run.in_(select(callers.c.id).where(callers.c.thread == thread)))

    def on_notes(self, thread: str) -> list[Run]:
        """The jobs of a thread, and its runs and sub-agents at the notes desk or a playbook's own."""
        return [_run(row) for row in self._database.read(_ON_NOTES, {"thread": thread})]

    def waiting_on_nothing(self) -> list[Run]:
        """Paused runs whose last action has closed without a decision."""
        still_open = select(actions.c.id).where(actions.c.run == runs.c.id, actions.c.status.in_(OPEN))
        return self.where(runs.c.status == RunStatus.WAITING, ~still_open.exists())

    def has_worked_on(self, library: Path) -> bool:
        """Whether any run has changed the library or been let to propose changes to it."""
        stood = (ActionStatus.DONE, ActionStatus.WAITING, ActionStatus.REJECTED)
        query = select(actions.c.id).join(runs).where(runs.c.library == str(library))
        query = query.where(actions.c.level != Level.READ, actions.c.status.in_(stood))
        return bool(self._database.read(query.limit(1)))

    def libraries_since(self, moment: float) -> list[Path]:
        """Those that runs have been started on since then, the latest first."""
        query = select(runs.c.library).where(runs.c.started_at > moment, runs.c.library.is_not(None))
        query = query.group_by(runs.c.library).order_by(func.max(runs.c.started_at).desc())
        return [Path(row["library"]) for row in self._database.read(query)]

    def update(self, run: str, **values: Any) -> None:
        self._database.write(_UPDATE, {"run": run, "updated_at": time.time(), **values})

    def save(self, run: Run, **values: Any) -> None:
        """Update the row, and the caller's copy with it."""
        self.update(run.id, **values)
        vars(run).update(values)

    def add_usage(self, run: Run, usage: Usage) -> None:
        """Add to the run's and its callers'. Tools and sub-agents add side by side, so each total is read afresh."""
        with self._database.transaction():
            for each in self.lineage(run):
                each.usage = Usage.model_validate(self._database.read(_USAGE, {"id": each.id})[0]["usage"]) + usage
                self.update(each.id, usage=each.usage.model_dump())

    def conclude(self, run: Run, ending: RunStatus, reason: str | None = None, answer: str = "") -> None:
        """Record that planning is over."""
        with self._database.transaction():
            source: Source = "system" if run.job or ending == RunStatus.FAILED else "model"
            answer_ref = self._contents.add(answer, run.user, source, run.id) if answer else None
            self.update(run.id, ending=ending, reason=reason, answer_ref=answer_ref)
            ended = Event(kind="end", name=ending, run=run.id, step=run.step, data={"reason": reason})
            self._events.add(ended, text_ref=answer_ref)
            self._outbox.ended(run, reason)

    def close(self, run: Run, reason: str | None = None) -> None:
        """End a run from outside the graph, when nothing is left for it to do."""
        with self._database.transaction():
            self.conclude(run, RunStatus.DONE, reason, run.answer)
            self.update(run.id, status=RunStatus.DONE)

    def where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Run]:
        query = _SELECT.where(*conditions).order_by(runs.c.started_at.desc()).limit(limit)
        return [_run(row) for row in self._database.read(query)]
