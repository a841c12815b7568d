"""Closes what a request left open. Staff's check of whether it already took effect is not the asker's to close."""

from collections.abc import Iterable
from typing import Any

from ledger.ledger import Ledger
from state.actions import OPEN, Action, ActionStatus
from state.config.schema import Config
from state.errors import NotAllowedError
from state.i18n import msg
from state.runs import Person, Run, RunStatus
from state.text.lists import any_of
from tools.builtin.delegate import child_id
from tools.execution.call_order import cancel_dependants
from tools.policy.permissions import checkers_of, may_approve

WITHDRAWN = "withdrawn"


def withdraw(
    ledger: Ledger, action: Action, remark: str, by: str | None = None, at: float | None = None, reason: str = WITHDRAWN
) -> bool:
    """A run that this leaves with nothing to do ends there: woken, its model would take up the outdated request.

    `at` is when `by` chose another call in its place, which counts as their no to this one.
    """
    run = ledger.runs.get(action.run)
    signed: dict[str, Any] = {"decided_by": by, "decided_at": at} if at else {}
    with ledger.transaction():
        if not ledger.actions.move(run, action, ActionStatus.WITHDRAWN, by=by, remark=remark, **signed):
            return False
        cancel_dependants(ledger, run, action.step)
        is_paused = ledger.runs.get(run.id).status == RunStatus.WAITING
        if is_paused and not ledger.actions.of_run(run.id, *OPEN, limit=1):
            ledger.runs.close(run, reason)
            for delegation in ledger.actions.of_run(run.parent_run, ActionStatus.DELEGATED) if run.parent_run else ():
                if child_id(delegation) == run.id:
                    withdraw(ledger, delegation, remark, by, at, reason)
    return True


def check_may_withdraw(ledger: Ledger, config: Config, person: Person, actions: Iterable[Action]) -> None:
    """For whatever closes actions without deciding them. The caller holds the locks of their threads."""
    if person.is_owner:
        return
    for action in actions:
        run = ledger.runs.get(action.run)
        if (roles := _checked_by(config, action, run)) and not may_approve(person, roles, run):
            raise NotAllowedError(
                msg(
                    "It is not known whether {tool} ({action}) took effect, so nothing was changed. Someone with the "
                    "role {roles} must check that first.",
                    tool=action.call.tool,
                    action=action.id,
                    roles=any_of(roles),
                )
            )


def _checked_by(config: Config, action: Action, run: Run) -> list[str]:
    if action.status == ActionStatus.WAITING and action.kind == "retry":
        return action.approvers
    # A call that a crash cut off gets its check when the run is resumed.
    is_cut_off = action.status == ActionStatus.STARTED and action.writes and not action.scope
    return checkers_of(action, config.desks.get(run.desk)) if is_cut_off else []
