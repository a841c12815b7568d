"""When a run goes to staff in place of the model, and how their answer comes back."""

import re
from collections.abc import Sequence

from ledger.ledger import Ledger
from nodes.model.outcomes import Outcome
from nodes.model.routing import route_to_staff
from nodes.planner import Calls, Ending
from nodes.run.subagents import staff_holder
from state.actions import ActionStatus, Call
from state.i18n import msg
from state.runs import Run, RunStatus
from tools.builtin.delegate import Delegate
from tools.builtin.handover import HandOver
from tools.gate import Proposal
from tools.toolbox import Toolbox

_WANTS_A_PERSON = re.compile(
    r"\b(?:talk|speak|connect me|transfer me|put me through) (?:to|with) (?:an? )?(?:real |live )?"
    r"(?:human|person|agent|representative)\b|转人工|转接人工|[找要]人工|[找要]真人",
    re.IGNORECASE,
)
_NOT = re.compile(r"(?:n't|\bnot|\bno need|\bwithout|不|别|无需)[^.!?,;。！？，]*$", re.IGNORECASE)


def hand_over(reason: str, message: str = "") -> Calls:
    return Calls([Proposal([Call(tool=HandOver.name, args={"reason": reason, "message": message})])], ())


def was_handed_over(last: Sequence[Outcome]) -> bool:
    return any(outcome.action.kind == "handover" for outcome in last)


def staff_answer(run: Run, last: Sequence[Outcome]) -> Ending | None:
    """It goes to the user word for word."""
    for action in (outcome.action for outcome in last):
        if action.kind == "handover" and action.status == ActionStatus.DONE:
            status = RunStatus.STOPPED if run.reason else RunStatus.DONE
            return Ending(status, run.reason or "handed_over", action.remark)
    return None


def staff_answer_below(ledger: Ledger, run: Run, last: Sequence[Outcome]) -> Ending | None:
    """So does their answer to a sub-agent, since the thread is now theirs."""
    if all(outcome.action.call.tool != Delegate.name for outcome in last):
        return None
    done = ledger.actions.of_family(ledger.runs.top(run), ActionStatus.DONE)
    replies = dict.fromkeys(each.remark for each in done if each.kind == "handover")
    return Ending(RunStatus.DONE, "handed_over", "\n\n".join(replies)) if replies else None


def if_taken_over(run: Run, toolbox: Toolbox, last: Sequence[Outcome]) -> Calls | None:
    """A sub-agent at a desk with staff follows its caller's thread."""
    ledger = toolbox.context.ledger
    thread = ledger.runs.top(run).thread if toolbox.desk.handover else run.thread
    if holder := staff_holder(ledger, toolbox.context.settings, thread):
        return route_to_staff(run, toolbox, holder, last) or hand_over(
            msg("{holder} has taken over this thread.", holder=holder)
        )
    return None


def if_asked_for(run: Run, toolbox: Toolbox) -> Calls | None:
    if run.step or run.parent_run or not toolbox.desk.handover:
        return None
    asks = any(not _NOT.search(run.goal[: found.start()]) for found in _WANTS_A_PERSON.finditer(run.goal))
    return hand_over(msg("The user asked for a person.")) if asks else None


def if_system_is_down(toolbox: Toolbox, last: Sequence[Outcome]) -> Calls | Ending | None:
    """Its retries and fallback tool are spent. A desk without staff ends on the fallback's message, if it has one."""
    if was_handed_over(last):
        return None
    for outcome in filter(_found_system_down, last):
        tool = outcome.chain[0].call.tool
        entry = toolbox.entries.get(tool)
        message = entry and entry.policy.fallback and entry.policy.fallback.message
        if toolbox.desk.handover:
            return hand_over(msg("{tool} failed: {cause}", tool=tool, cause=outcome.line), message or "")
        if message:
            return Ending(RunStatus.STOPPED, "tool_failed", message)
    return None


def _found_system_down(outcome: Outcome) -> bool:
    is_down = any(each.result and each.result.unavailable for each in outcome.chain)
    return is_down and outcome.action.status in (ActionStatus.FAILED, ActionStatus.DENIED)
