"""Staff's decisions on a hand-over. One reply answers all that waits, and the thread is theirs until they hand back."""

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus, Decision
from state.i18n import msg
from state.runs import HAND_BACK, TAKE_OVER, Event, Person
from tools.approvals.withdrawal import withdraw
from tools.policy.permissions import may_decide

ANSWERED_LATER = "answered_later"  # The reason with which such a message's run ends.
_REMARK = msg("It is answered together with a later message.")


def to_latest_message(ledger: Ledger, person: Person, decision: Decision) -> Decision:
    """A reply, staff's or the model's after a no, follows the last message that waits, so the thread reads in order."""
    action = ledger.actions.get(decision.action)
    if action.kind != "handover" or not may_decide(person, action, ledger.runs.get(action.run)):
        return decision
    later = [each for each in _beside(ledger, action) if each.created_at >= action.created_at]
    if action.status == ActionStatus.WAITING:
        action = next((each for each in reversed(later) if each.status == ActionStatus.WAITING), action)
    else:  # A double click must find the same one again.
        action = next((each for each in later if each.remark != _REMARK), action)
    return decision.model_copy(update={"action": action.id})


def after_decision(ledger: Ledger, person: Person, action: Action) -> None:
    """`action` is a hand-over that `person` has just decided. The caller holds a transaction."""
    if action.status == ActionStatus.WITHDRAWN:  # By its user.
        return
    for earlier in _beside(ledger, action):
        if earlier.status == ActionStatus.WAITING and earlier.created_at <= action.created_at:
            withdraw(ledger, earlier, _REMARK, by=person.name, reason=ANSWERED_LATER)
    top = ledger.runs.top(ledger.runs.get(action.run))
    set_holder(ledger, top.thread, top.id, person, holds=action.status == ActionStatus.APPROVED)


def set_holder(ledger: Ledger, thread: str, run: str, person: Person, holds: bool) -> None:
    """A change goes on the audit, under `run`."""
    holder = person.name if holds else None
    with ledger.transaction():
        if ledger.threads.holder(thread) != holder:
            ledger.threads.set_holder(thread, holder)
            ledger.events.add(Event(kind="decision", name=TAKE_OVER if holds else HAND_BACK, run=run, user=person.name))


def _beside(ledger: Ledger, action: Action) -> list[Action]:
    """The hand-overs of its conversation at its desk, oldest first."""
    run = ledger.runs.get(action.run)
    return ledger.actions.handovers(ledger.runs.top(run).thread, run.desk)
