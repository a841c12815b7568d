"""Read-only queries on actions."""

from collections.abc import Collection, Sequence
from functools import cache

from sqlalchemy import ColumnElement, Executable, RowMapping, bindparam, func, literal, select

from ledger.database import Database, Values, batches
from ledger.schema import actions, events, runs
from ledger.tables.contents import json_in, text_in, with_codes_of
from state.actions import OPEN, UNSTARTED, Action, ActionStatus, Level, Result
from state.errors import NotFoundError
from state.i18n import msg
from state.runs import Run

_TEXTS = [each for name in ("call", "remark", "result") for each in with_codes_of(actions.c[f"{name}_ref"], name)]
_SELECT = select(actions, *_TEXTS)
_ORDER = (actions.c.step, actions.c.position)
_COUNTS = select(actions.c.status, func.count()).where(actions.c.run == bindparam("run")).group_by(actions.c.status)
_OF_STEP = _SELECT.where(actions.c.run == bindparam("run"), actions.c.step == bindparam("step")).order_by(*_ORDER)
_CALLS = _SELECT.join(runs).where(actions.c.series.is_(None)).order_by(actions.c.created_at)
_UNSTARTED_ON = _CALLS.where(actions.c.status.in_(UNSTARTED), runs.c.thread == bindparam("thread"))
_UNFINISHED = _CALLS.where(actions.c.status.in_((*UNSTARTED, ActionStatus.STARTED)))
_SAME_TOOL_AND_USER = (actions.c.tool == bindparam("tool")) & (runs.c.user == bindparam("user"))
_UNFINISHED_LIKE = _UNFINISHED.where((actions.c.about == bindparam("about")) | _SAME_TOOL_AND_USER)
_MAY_BE_REPLACED = (ActionStatus.SUPERSEDED, ActionStatus.UNKNOWN, ActionStatus.FAILED)


def _status_in(statuses: Sequence[ActionStatus]) -> ColumnElement[bool]:
    """Given a plain list, SQLAlchemy would write the statement out again at every use."""
    return actions.c.status.in_([literal(str(status)) for status in statuses])


@cache
def _of_run(statuses: tuple[ActionStatus, ...], limit: int | None, newest_first: bool) -> Executable:
    """Built once, since every graph step asks and building a query costs more than running it."""
    query = _SELECT.where(actions.c.run == bindparam("run"), *([_status_in(statuses)] if statuses else []))
    return query.order_by(*(column.desc() if newest_first else column for column in _ORDER)).limit(limit)


@cache
def _of_family(statuses: tuple[ActionStatus, ...], limit: int | None) -> Executable:
    family = select(runs.c.id).where((runs.c.id == bindparam("run")) | (runs.c.top_run == bindparam("run")))
    query = _SELECT.where(actions.c.run.in_(family), actions.c.status.in_(statuses))
    return query.order_by(actions.c.created_at, *_ORDER).limit(limit)


def on_thread(thread: str) -> ColumnElement[bool]:
    return actions.c.run.in_(select(runs.c.id).where(runs.c.thread == thread))


def _on_or_below(thread: str) -> ColumnElement[bool]:
    tops, below = runs.alias(), runs.alias()
    own = select(tops.c.id).where(tops.c.thread == thread)
    return actions.c.run.in_(own) | actions.c.run.in_(select(below.c.id).where(below.c.top_run.in_(own)))


def _action(row: RowMapping) -> Action:
    texts = {"remark": text_in(row, "remark"), "result": json_in(row, "result")}
    return Action.model_validate({**row, **json_in(row, "call"), **texts})


class ActionQueries:
    """The reading half of the actions table."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, action: str) -> Action:
        for found in self._where(actions.c.id == action):
            return found
        raise NotFoundError(msg("There is no action {action}. List what waits with: deskhand approvals", action=action))

    def predecessors(self, action: Action) -> list[Action]:
        """The actions that it replaced, latest first."""
        if action.replaces is None:
            return []
        before = self.get(action.replaces)
        return [before, *self.predecessors(before)]

    def followed(self, known: Collection[Action]) -> dict[str, Action]:
        """For each one's id, the last action that took its place, or else itself."""
        latest = {action.id: action for action in known}
        while ended := {each.id: each.run for each in latest.values() if each.status in _MAY_BE_REPLACED}:
            found = self._among(actions.c.replaces, ended, actions.c.run.in_(set(ended.values())))
            if not (successors := {each.replaces: each for each in found}):
                break
            latest = {first: successors.get(each.id, each) for first, each in latest.items()}
        return latest

    def by_id(self, ids: Collection[str]) -> dict[str, Action]:
        return {action.id: action for action in self._among(actions.c.id, ids)}

    def of_run(self, run: str, *statuses: ActionStatus, limit: int | None = None) -> list[Action]:
        return self._read(_of_run(statuses, limit, newest_first=False), {"run": run})

    def latest(self, run: str, *statuses: ActionStatus, limit: int) -> list[Action]:
        return self._read(_of_run(statuses, limit, newest_first=True), {"run": run})[::-1]

    def of_step(self, run: str, step: int) -> list[Action]:
        return self._read(_OF_STEP, {"run": run, "step": step})

    def done_on(self, thread: str) -> list[Action]:
        """Its sub-agents' actions too."""
        return self._where(actions.c.status == ActionStatus.DONE, _on_or_below(thread))

    def handovers(self, thread: str, desk: str) -> list[Action]:
        """Its sub-agents' too, oldest first."""
        wanted = (_on_or_below(thread), actions.c.kind == "handover", runs.c.desk == desk)
        return self._read(_SELECT.join(runs).where(*wanted).order_by(actions.c.created_at))

    def of_family(self, run: Run, *statuses: ActionStatus, limit: int | None = None) -> list[Action]:
        """The actions of a run that a person started and of its sub-agents, oldest first."""
        return self._read(_of_family(statuses, limit), {"run": run.id})

    def has_effects_or_open(self, run: Run) -> bool:
        """For the run and its sub-agents."""
        family = select(runs.c.id).where((runs.c.id == run.id) | (runs.c.top_run == run.id))
        wrote = (actions.c.level != Level.READ) & actions.c.status.in_((ActionStatus.DONE, ActionStatus.UNKNOWN))
        query = select(actions.c.id).where(actions.c.run.in_(family), wrote | actions.c.status.in_(OPEN))
        return bool(self._database.read(query.limit(1)))

    def writes_about(self, about: str | None, thread: str, *statuses: ActionStatus) -> list[Action]:
        related = actions.c.about == about if about else on_thread(thread)
        return self._where(related, actions.c.level != Level.READ, actions.c.status.in_(statuses))

    def unfinished(self) -> list[Action]:
        """A playbook's proposals are left out, here and in the next two."""
        return self._read(_UNFINISHED)

    def unstarted_on(self, thread: str) -> list[Action]:
        return self._read(_UNSTARTED_ON, {"thread": thread})

    def unfinished_like(self, action: Action, user: str) -> list[Action]:
        """The user's calls of the same tool, and anyone's with the same `about`."""
        return self._read(_UNFINISHED_LIKE, {"about": action.about, "tool": action.call.tool, "user": user})

    def cached(self, run: Run, action: Action, since: float) -> Result | None:
        """The result of the same read for the same user, if it began after `since` and no write has run since."""
        same_desk = actions.c.run.in_(select(runs.c.id).where(runs.c.desk == run.desk, runs.c.user == run.user))
        recent = self._where(
            actions.c.signature == action.signature,
            actions.c.status == ActionStatus.DONE,
            actions.c.started_at > since,
            same_desk,
        )
        if not recent:
            return None
        latest = max(recent, key=lambda each: each.started_at or 0)
        ended = select(events.c.action).where(events.c.kind.in_(("call", "undo")), events.c.at > latest.started_at)
        overlapping = actions.c.id.in_(ended) | (actions.c.status == ActionStatus.STARTED)
        wrote = self._database.read(select(actions.c.id).where(overlapping, actions.c.level != Level.READ).limit(1))
        return None if wrote else latest.result

    def undone_since(self, moment: float) -> list[tuple[Action, float]]:
        """Each with the time of its undo, oldest first."""
        query = select(events.c.action, events.c.at).where(events.c.kind == "undo", events.c.at >= moment)
        times = {row["action"]: row["at"] for row in self._database.read(query.order_by(events.c.at))}
        found = self.by_id(times)
        return [(found[action], at) for action, at in times.items() if action in found]

    def counts(self, run: str) -> dict[str, int]:
        """How many of the run's actions have each status."""
        return {row["status"]: row["count"] for row in self._database.read(_COUNTS, {"run": run})}

    def waiting(self) -> list[Action]:
        return self._read(
            _SELECT.where(actions.c.status == ActionStatus.WAITING).order_by(actions.c.created_at, *_ORDER)
        )

    def with_status(self, *statuses: ActionStatus) -> list[Action]:
        return self._where(actions.c.status.in_(statuses))

    def waiting_terms(self) -> Sequence[RowMapping]:
        """What decides whether a waiting action has expired, without its text."""
        columns = actions.c["id", "series", "subject", "expires_at"]
        return self._database.read(select(*columns).where(actions.c.status == ActionStatus.WAITING))

    def started_in(self, scope: str) -> list[Action]:
        return self._where(actions.c.status == ActionStatus.STARTED, actions.c.scope == scope)

    def starts(self, desk: str, tool: str, since: float) -> list[float]:
        """When the desk's calls of a tool began, in any run, oldest first."""
        query = select(actions.c.started_at).join(runs).where(runs.c.desk == desk, actions.c.tool == tool)
        rows = self._database.read(query.where(actions.c.started_at > since).order_by(actions.c.started_at))
        return [row["started_at"] for row in rows]

    def with_keys(self, keys: Collection[str], *statuses: ActionStatus) -> dict[str, Action]:
        return {str(each.key): each for each in self._among(actions.c.key, keys, actions.c.status.in_(statuses))}

    def in_series(self, start: str, scope: str, *statuses: ActionStatus) -> list[Action]:
        """The proposals about a library whose series starts so, less those of runs that were undone."""
        kept = actions.c.key.is_not(None), actions.c.status.in_(statuses)
        return self._where(actions.c.series.startswith(start), actions.c.scope == scope, *kept)

    def with_signatures(self, thread: str, signatures: Collection[str]) -> list[Action]:
        """The calls on a thread that equal any of these."""
        return self._among(actions.c.signature, signatures, on_thread(thread)) if signatures else []

    def calls_of(self, tool: str, thread: str) -> list[Action]:
        return self._where(actions.c.tool == tool, on_thread(thread))

    def next_position(self, run: str, step: int) -> int:
        last = select(func.max(actions.c.position).label("last")).where(actions.c.run == run, actions.c.step == step)
        return int(self._database.read(last)[0]["last"] or 0) + 1

    def _among(self, column: ColumnElement[str], values: Collection[str], *also: ColumnElement[bool]) -> list[Action]:
        return [action for batch in batches(values) for action in self._where(column.in_(batch), *also)]

    def _where(self, *conditions: ColumnElement[bool]) -> list[Action]:
        return self._read(_SELECT.where(*conditions).order_by(*_ORDER))

    def _read(self, query: Executable, values: Values | None = None) -> list[Action]:
        return [_action(row) for row in self._database.read(query, values)]
