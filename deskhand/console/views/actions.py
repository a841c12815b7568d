"""Where an action stands now: what came of it, who changed it, and whom it waits for."""

from typing import Any

from deskhand.console.calls import Console
from deskhand.services.apologies import without_cause
from graphs.service import concerns
from state.actions import RUNNABLE, Action, ActionStatus
from state.runs import Person, Run, RunStatus
from tools.approvals.edits import edits_of
from tools.policy.permissions import may_decide

_UNDER_WAY = {RunStatus.RUNNING: "running", RunStatus.INTERRUPTED: "interrupted"}


class ActionViews:
    """Describes actions to one person. It reads each run once."""

    def __init__(self, console: Console, person: Person) -> None:
        self._console, self._person = console, person
        self._runs: dict[str, Run] = {}
        self._statuses: dict[str, RunStatus] = {}

    def of(self, action: Action) -> dict[str, Any]:
        run, person = self.run(action.run), self._person
        is_waiting = action.status == ActionStatus.WAITING
        return {
            "id": action.id,
            "run": run.id,
            "user": run.user,
            "kind": action.kind,
            "tool": action.call.tool,
            "note": action.call.args.get("note") if action.scope else None,
            "state": self._state(action, run),
            "summary": _summary(without_cause(person, run, action)),
            "decided_by": action.decided_by,
            "edits": edits_of(self._console.ledger, action),
            "approvers": action.approvers if is_waiting else None,  # Empty means the user who asked.
            "may_decide": is_waiting and may_decide(person, action, run),
            "waits_for_me": is_waiting and not action.approvers and person.name == run.user,
            "may_open": concerns(person, action, run),
            "may_see_run": person.may_see(run.user),
        }

    def run(self, run: str) -> Run:
        if run not in self._runs:
            self._runs[run] = self._console.ledger.runs.get(run)
        return self._runs[run]

    def _state(self, action: Action, run: Run) -> str:
        """An approved call that is neither running nor cut off stands behind one that waits."""
        if action.status not in (*RUNNABLE, ActionStatus.DELEGATED):
            return action.status
        top = run.top_run or run.id
        if top not in self._statuses:
            self._statuses[top] = self._console.work.status_of(self._console.ledger.runs.get(top))
        return _UNDER_WAY.get(self._statuses[top], "queued")


def _summary(action: Action) -> str:
    if action.result:
        return action.result.summary
    if action.status == ActionStatus.PREVIEWED:
        return action.call.label
    return action.remark or (action.why if action.status in (ActionStatus.WAITING, ActionStatus.DENIED) else "")
