"""The person who asked may withdraw their request, but not staff's check of whether it already took effect."""

from collections.abc import Iterable

from ledger.book import Ledger
from state.actions import Action, ActionStatus
from state.config import Config
from state.errors import NotAllowedError
from state.runs import Person, Run
from tools.policy import checkers_of, may_approve


def check_may_withdraw(ledger: Ledger, config: Config, person: Person, actions: Iterable[Action]) -> None:
    """For whatever closes actions without deciding them. The caller holds the locks of their threads."""
    if person.is_owner:
        return
    for action in actions:
        run = ledger.runs.get(action.run)
        if (roles := _checked_by(config, action, run)) and not may_approve(person, roles, run):
            raise NotAllowedError(
                f"It is not known whether {action.call.tool} ({action.id}) took effect, so nothing was changed. "
                f"Someone with the role {' or '.join(roles)} must check that first."
            )


def _checked_by(config: Config, action: Action, run: Run) -> list[str]:
    if action.status == ActionStatus.WAITING and action.kind == "retry":
        return action.approvers
    # A call that a crash cut off gets its check when the run is resumed.
    is_cut_off = action.status == ActionStatus.STARTED and action.writes and not action.scope
    return checkers_of(action, config.desks.get(run.desk)) if is_cut_off else []
