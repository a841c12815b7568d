"""Warnings on a waiting action that are worked out when it is shown, since they can change after it is recorded."""

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus, Level
from state.i18n import join, msg
from state.runs import OWNER, Run
from state.text.clip import clip
from tools.approvals.rivals import Rivals, own, rivals_of
from tools.execution.call_order import later_calls, order_of
from tools.execution.result_filter import as_text

LONGEST_ARGUMENTS = 200
MOST_NAMED = 3
RESTORE = "restore"  # The event.
CHECK_FIRST = msg("Check, then approve to run it again or reject to carry on without.")


def with_cautions(ledger: Ledger, run: Run, action: Action, among: Rivals | None = None) -> Action:
    """The action for showing, with its rivals named and its `why` brought up to date."""
    if action.status != ActionStatus.WAITING:
        return action
    rivals = own(run, among.of(run, action) if among else rivals_of(ledger, run, action))
    cautions = [_about_rival(ledger, each) for each in rivals[-MOST_NAMED:]]
    if (
        action.position > 1
        and not action.series
        and (first := order_of(ledger, run, action.step).behind.get(action.id))
    ):
        cautions.append(msg("It runs only after {tool} ({action}).", tool=first.call.tool, action=first.id))
    if (removed := removal_warning(ledger, run, action)) and removed not in action.why:
        cautions.insert(0, removed)
    if not cautions:
        return action
    why = join(" ", [action.why, *cautions])
    return action.model_copy(update={"why": why, "rivals": [each.id for each in rivals]})


def removal_warning(ledger: Ledger, run: Run, action: Action) -> str | None:
    if (action.level or Level.READ) < Level.BUSINESS_WRITE or not ledger.people.removed_since(run.user, run.started_at):
        return None
    return msg("{user} asked for this, and has since been removed as a user.", user=run.user)


def acts_elsewhere(action: Action) -> bool:
    """Whether a repeat could go unnoticed. A file change runs only on the very bytes that it was prepared from."""
    return action.writes and not action.internal and not action.scope


def restore_warning(ledger: Ledger, run: Run, action: Action) -> str | None:
    """A run that a restored ledger carries on may propose what it has already done once."""
    restores = ledger.events.named("admin", RESTORE, OWNER) if acts_elsewhere(action) else []
    return may_have_run(action) if restores and restores[-1].at > ledger.runs.top(run).started_at else None


def may_have_run(action: Action) -> str:
    return msg(
        "The ledger was restored from a copy, and {tool} may have run since the copy was made.", tool=action.call.tool
    )


def reason_to_ask_again(ledger: Ledger, run: Run, action: Action) -> str | None:
    """What has happened since an action was allowed that a person must see before it runs."""
    if any(
        its_run.user == run.user and its_run.started_at > run.started_at
        for _, its_run in rivals_of(ledger, run, action)
    ):
        return msg("A later request may be meant in its place.")
    return _unseen_removal(ledger, run, action)


def _unseen_removal(ledger: Ledger, run: Run, action: Action) -> str | None:
    """The warning, unless someone has said yes with it in view."""
    if not (warning := removal_warning(ledger, run, action)):
        return None
    chain = [action, *ledger.actions.predecessors(action)]
    # An edit and the yes to its result are one decision, made on the action that was edited.
    shown = {each.decided_at: each for each in chain if each.decided_at}.values()
    return None if any(warning in each.why for each in shown) else warning


def _about_rival(ledger: Ledger, rival: Action) -> str:
    call = f"{rival.id} ({rival.call.tool} {clip(as_text(rival.call.args), LONGEST_ARGUMENTS)})"
    if rival.may_have_run:
        return msg("{call} may be about the same thing, and may have taken effect.", call=call)
    later = ", ".join(each.call.tool for each in later_calls(ledger, rival))
    cancels = later and msg("That also cancels {tools}.", tools=later)
    return join(" ", [msg("Approving it withdraws {call}, unless you keep both.", call=call), cancels])
