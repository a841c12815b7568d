"""Routing passes the user's message to another desk unchanged, and that desk's answer back."""

from collections.abc import Sequence

from nodes.model.outcomes import Outcome
from nodes.planner import Calls, Ending
from nodes.run.subagents import routed_to_staff
from state.actions import Action, ActionStatus, Call
from state.runs import Run, RunStatus
from tools.builtin.delegate import Delegate
from tools.gate import Proposal
from tools.toolbox import Toolbox


def routed_answer(last: Sequence[Outcome]) -> Ending | None:
    """It goes to the user word for word."""
    action = last[0].action if len(last) == 1 else None
    if action and action.status == ActionStatus.DONE and action.result and _is_routing(action):
        data = action.result.data
        return Ending(RunStatus(data["status"]), data["reason"], data["answer"])
    return None


def route_to_staff(run: Run, toolbox: Toolbox, holder: str, last: Sequence[Outcome]) -> Calls | None:
    """Staff are reached through their own desk, so that they see its part of the conversation and no other."""
    ledger = toolbox.context.ledger
    person = ledger.people.named(holder)
    if toolbox.desk.is_staff(person) or any(_is_routing(outcome.action) for outcome in last):
        return None
    routed = routed_to_staff(ledger, toolbox.context.settings, run, person)
    return Calls([Proposal([Call(tool=Delegate.name, args={"desk": routed.desk})])], ()) if routed else None


def _is_routing(action: Action) -> bool:
    return action.internal and action.call.tool == Delegate.name and not action.call.args.get("goal")
