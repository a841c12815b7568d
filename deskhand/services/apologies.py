"""What a customer is told of a failure, whose own text names the company's systems and settings."""

from itertools import takewhile

from ledger.ledger import Ledger
from state.actions import RUNNABLE, Action, ActionStatus, Result
from state.i18n import join, msg
from state.report import Approval, Receipt, Report
from state.runs import Person, Run, RunStatus
from tools.policy.permissions import sees_failures

SORRY = msg("Sorry, something went wrong on our side.")
SYSTEM_DOWN = msg("The system could not be reached.")
UNAVAILABLE = join(" ", [SORRY, msg("Please try again later.")])
_MAY_TAKE_EFFECT = (*RUNNABLE, ActionStatus.DONE, ActionStatus.UNKNOWN)


def apology(ledger: Ledger, run: Run) -> str:
    """It invites another try only if nothing has taken effect since the user last had an answer."""
    earlier = (each for each in ledger.runs.latest(thread=run.thread) if each.started_at < run.started_at)
    unanswered = [run, *takewhile(lambda each: each.ending == RunStatus.FAILED or not each.answer, earlier)]
    allowed = (action for each in unanswered for action in ledger.actions.of_family(each, *_MAY_TAKE_EFFECT))
    writes = [each for each in allowed if each.writes and not each.internal]
    if not writes:
        return UNAVAILABLE
    if any(each.status != ActionStatus.DONE for each in writes):
        return join(" ", [SORRY, msg("Your request may have been carried out, so please do not make it again.")])
    tools = join(", ", dict.fromkeys(each.call.tool for each in writes))
    return join(" ", [SORRY, msg("This was carried out, so please do not ask for it again: {tools}.", tools=tools)])


def answer_for(ledger: Ledger, person: Person, run: Run) -> str:
    return apology(ledger, run) if run.ending == RunStatus.FAILED and not sees_failures(person, run) else run.answer


def without_cause(person: Person, run: Run, action: Action) -> Action:
    """The action as the person may see it, if a system was down or its outcome is unknown."""
    if action.scope or sees_failures(person, run):
        return action
    if action.result and action.result.unavailable:
        return action.model_copy(update={"result": Result.failure(SYSTEM_DOWN)})
    if action.kind not in ("retry", "outage") and action.status != ActionStatus.UNKNOWN:
        return action
    told = (
        SYSTEM_DOWN
        if action.kind == "outage"
        else msg("It is not known whether {tool} took effect.", tool=action.call.tool)
    )
    is_cause = action.status in (ActionStatus.UNKNOWN, ActionStatus.SUPERSEDED, ActionStatus.DENIED)
    return action.model_copy(update={"why": told, "remark": told if is_cause else action.remark})


def report_for(ledger: Ledger, person: Person, run: Run, report: Report) -> Report:
    if sees_failures(person, run):
        return report
    found = ledger.actions.by_id([each.id for each in report.receipts] + [each.id for each in report.approvals])
    shown = {name: without_cause(person, run, action) for name, action in found.items()}
    approvals = [each if shown[each.id] is found[each.id] else Approval.of(shown[each.id]) for each in report.approvals]
    receipts = [Receipt.of(shown[each.id]) for each in report.receipts]
    answer = answer_for(ledger, person, run) or report.answer
    return report.model_copy(update={"answer": answer, "receipts": receipts, "approvals": approvals})
