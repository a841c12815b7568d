"""The actions table. A status moves by compare-and-set, so that of two callers only one succeeds."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam

from ledger.database import Database
from ledger.schema import actions
from ledger.tables.action_queries import ActionQueries
from ledger.tables.contents import Content, Contents
from ledger.tables.events import Events
from ledger.tables.outbox import Outbox
from state.actions import Action, ActionStatus, Result
from state.runs import Event, Run

Status = ActionStatus
_CLOSED_UNRUN = {Status.SUPERSEDED, Status.EXPIRED, Status.WITHDRAWN, Status.CANCELLED}
_MOVES = {
    Status.WAITING: {Status.APPROVED, Status.REJECTED, Status.UNKNOWN, *_CLOSED_UNRUN},
    Status.APPROVED: {Status.STARTED, Status.DELEGATED, Status.DENIED, Status.UNKNOWN, *_CLOSED_UNRUN},
    Status.STARTED: {Status.DONE, Status.FAILED, Status.UNKNOWN},
    Status.DELEGATED: {Status.DONE, Status.FAILED, Status.WITHDRAWN},
    Status.DONE: {Status.UNDONE},
}
_EVENTS = {
    Status.APPROVED: "decision",
    Status.REJECTED: "decision",
    Status.DONE: "call",
    Status.FAILED: "call",
    Status.UNKNOWN: "call",
    Status.UNDONE: "undo",
}
_INSERT = actions.insert()
_MOVE = actions.update().where(actions.c.id == bindparam("action"), actions.c.status == bindparam("was"))
_IN_CONTENT = {"why", "options", "likely", "passed", "staff_note"}


def _event(kind: str, action: Action, user: str | None, ms: float | None = None) -> Event:
    data = {"status": action.status, "level": action.level}
    return Event(
        kind=kind,
        name=action.call.tool,
        run=action.run,
        step=action.step,
        action=action.id,
        user=user,
        ms=ms,
        data=data,
    )


def _content(reference: str, run: Run, record: Action | Result, fields: set[str] | None = None) -> Content:
    text, holds = record.model_dump_json(include=fields), record.model_dump(include=fields)
    return Content(reference, run.user, "tool", run.id, text, holds)


def _remark_id(action: Action, status: ActionStatus) -> str:
    return f"{action.id}/{status}"


class Actions(ActionQueries):
    """Adds actions and changes their status."""

    def __init__(self, database: Database, contents: Contents, events: Events, notices: Outbox) -> None:
        super().__init__(database)
        self._contents = contents
        self._events = events
        self._outbox = notices

    def add(self, run: Run, proposed: Sequence[Action]) -> None:
        """Record calls with the gate's verdicts."""
        calls = [_content(f"{each.id}/call", run, each, _IN_CONTENT) for each in proposed]
        rows = [
            each.model_dump(exclude=_IN_CONTENT) | {"tool": each.call.tool, "call_ref": call.id}
            for each, call in zip(proposed, calls, strict=True)
        ]
        with self._database.transaction():
            self._contents.add_all(calls)
            self._database.write(_INSERT, rows)
            self._events.add_all(_event("verdict", each, run.user) for each in proposed)
            self._outbox.waiting(run, proposed)

    def move(
        self,
        run: Run,
        action: Action,
        to: ActionStatus,
        *,
        by: str | None = None,
        remark: str = "",
        result: Result | None = None,
        ms: float | None = None,
        **columns: Any,
    ) -> Action | None:
        """The action as it now stands, or None if someone else moved it first."""
        if to not in _MOVES.get(action.status, ()):
            raise ValueError(f"An action cannot go from {action.status} to {to}.")
        moved = action.model_copy(
            update={"status": to, "remark": remark or action.remark, "result": result or action.result, **columns}
        )
        texts: dict[str, Content] = {}
        if remark:
            texts["remark_ref"] = Content(_remark_id(action, to), run.user, "user" if by else "system", run.id, remark)
        if result:
            texts["result_ref"] = _content(f"{action.id}/result", run, result)
        references = {column: content.id for column, content in texts.items()}
        values = {"action": action.id, "was": action.status, "status": to}
        if "chosen" in columns:  # Setting it needlessly would rewrite its index.
            values["tool"] = moved.call.tool
        with self._database.transaction():
            if not self._database.write(_MOVE, values | references | columns):
                return None
            self._contents.add_all(texts.values())
            if to not in (Status.STARTED, Status.DELEGATED):
                event = _event(_EVENTS.get(to, "closed"), moved, by or run.user, ms)
                self._events.add(event, text_ref=references.get("remark_ref"))
            if to == Status.EXPIRED:
                self._outbox.expired(run, moved)
        return moved

    def remark_at(self, action: Action, status: ActionStatus) -> str:
        """The remark with which the action moved to that status."""
        return next(iter(self._contents.texts([_remark_id(action, status)]).values()), "")

    def keep_with(self, action: Action, rivals: Sequence[str]) -> None:
        self._database.write(actions.update().where(actions.c.id == action.id).values(kept_with=list(rivals)))

    def rekey(self, action: Action, key: str) -> None:
        self._database.write(actions.update().where(actions.c.id == action.id).values(key=key))

    def forget_keys(self, run: str) -> None:
        """Let what this run proposed be proposed again."""
        self._database.write(actions.update().where(actions.c.run == run).values(key=None))
