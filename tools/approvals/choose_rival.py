"""Withdraws an approved action's rivals, unless the person keeps both."""

from collections.abc import Sequence

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus, Decision
from state.errors import UsageError
from state.i18n import join, msg
from state.runs import Person, Run
from tools.approvals.rivals import Rivals, rivals_of
from tools.approvals.withdrawal import withdraw
from tools.policy.permissions import may_decide, may_withdraw

_KEEP_BOTH = msg("If both are wanted, approve with --keep-both.")


def _chosen_instead(action: str) -> str:
    return msg("{action} was approved in its place.", action=action)


CHOSEN_INSTEAD = _chosen_instead("")  # How such a remark ends.


def choose_among_rivals(ledger: Ledger, person: Person, yeses: Sequence[tuple[Decision, Action]]) -> None:
    """Call it in the transaction that recorded the yeses, so that a refusal takes them back."""
    keeping = {action.id: decision.keep_both for decision, action in yeses}
    if all(action.series for _, action in yeses):
        return
    among = Rivals(ledger, ledger.actions.unfinished()) if len(yeses) > 1 else None  # One yes need not read them all.
    for decision, action in yeses:
        run, kept = ledger.runs.get(action.run), []
        for rival, its_run in among.of(run, action) if among else rivals_of(ledger, run, action):
            if rival.id in keeping:
                if not (decision.keep_both or keeping[rival.id]):
                    refusal = msg(
                        "{action} and {rival} may be about the same thing, so nothing was approved. "
                        "Approve the one that is meant, or reject the other.",
                        action=decision.action,
                        rival=rival.id,
                    )
                    raise UsageError(join(" ", [refusal, _KEEP_BOTH]))
                kept.append(rival.id)
            elif its_run.user == run.user:
                _check_may_choose(person, decision, (action, run), (rival, its_run))
                if decision.keep_both or rival.may_have_run:
                    kept.append(rival.id)
                else:
                    withdraw(ledger, rival, _chosen_instead(action.id), person.name, action.decided_at)
        if kept:
            ledger.actions.keep_with(action, kept)


def _check_may_choose(person: Person, decision: Decision, one: tuple[Action, Run], other: tuple[Action, Run]) -> None:
    (action, run), (rival, its_run) = one, other
    if action.kind == "retry":
        return
    if rival.may_have_run:
        if not decision.keep_both:
            how = f" (deskhand resume {rival.run})" if rival.status == ActionStatus.STARTED else ""
            refusal = msg(
                "{rival} may be about the same thing, and may have taken effect. {action} still waits until that "
                "has been checked{how}.",
                rival=rival.id,
                action=decision.action,
                how=how,
            )
            raise UsageError(join(" ", [refusal, _KEEP_BOTH]))
    elif its_run.started_at > run.started_at and not (
        may_decide(person, rival, its_run) or may_withdraw(person, rival, its_run)
    ):
        raise UsageError(
            msg(
                "{user} has since asked for {rival}, which may be meant in place of {action}. {action} can be "
                "approved once that has been decided.",
                user=run.user,
                rival=rival.id,
                action=decision.action,
            )
        )
