"""A model's undo. It reaches what ran unasked and what still waits, and never what a person decided."""

from deskhand.mcp.caller import Caller
from deskhand.mcp.outcomes import MOST_LISTED, WITHHELD, CallOutcome, call_id
from provider.messages import Json
from state.actions import Action
from state.actions import ActionStatus as Status
from state.errors import DeskhandError
from state.i18n import msg
from state.runs import PARTLY_UNDONE, UNDONE


def undo_call(caller: Caller, call: str) -> Json:
    """The id of one of a playbook's proposals names that one alone."""
    run, ledger = caller.run_of(call), caller.service.ledger
    kept: list[Action] = []

    def choose() -> list[str]:
        actions = ledger.actions.of_run(run.id)
        named = [each for each in actions if each.id == call and each.series]
        if not named and call not in (run.id, *(each.id for each in actions)):
            raise DeskhandError(msg("There is no call {call}. Give the id exactly as a result gave it.", call=call))
        standing = [each for each in named or actions if _stands(each)]
        kept.extend(filter(_is_a_persons, standing))
        if len(kept) == len(standing):
            left = f"Only the user can take it back, with: deskhand undo {run.id}" if kept else "Nothing is left of it."
            raise DeskhandError(msg("{call} cannot be undone here. {left}", call=call, left=left))
        # With no names the whole run is undone, and ends as such.
        return [each.id for each in standing if not _is_a_persons(each)] if kept or named else []

    report = caller.service.undo(caller.person, run.id, choose)
    disclosure = CallOutcome(caller, run).disclosure
    failed = ledger.actions.by_id([each.id for each in report.not_undone])
    reasons = [
        each.summary if each.id in failed and disclosure.allows(failed[each.id], each.summary) else WITHHELD
        for each in report.not_undone
    ]
    reasons += [f"{each.id} was decided by a person, or needs their check." for each in kept]
    told: Json = {"id": call_id(run.id), "undone": len(report.undone), "withdrawn": len(report.withdrawn)}
    if not reasons:
        return {"status": UNDONE, **told}
    status = PARTLY_UNDONE if report.undone or report.withdrawn else Status.FAILED
    hint = f"The user can see the rest with: deskhand undo {run.id} --dry-run"
    return {"status": status, **told, "not_undone": reasons[:MOST_LISTED], "hint": hint}


def _stands(action: Action) -> bool:
    has_effect = action.writes and action.status in (Status.DONE, Status.STARTED, Status.UNKNOWN)
    return has_effect or action.status in (Status.WAITING, Status.APPROVED)


def _is_a_persons(action: Action) -> bool:
    is_approved = action.status != Status.WAITING and bool(action.decided_by or action.passed)
    return is_approved or action.may_have_run or action.status == Status.UNKNOWN
