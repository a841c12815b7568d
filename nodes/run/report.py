"""What a run says it did, rendered by code from the ledger."""

from typing import Any

from ledger.ledger import Ledger
from state.actions import RAN, Action, ActionStatus
from state.report import Approval, Receipt, Report, usage_of
from state.runs import ORGANIZE, Run, RunStatus
from tools.approvals.cautions import with_cautions

MOST_IN_STATE = 50


def report(ledger: Ledger, run: Run) -> Report:
    loaded = ledger.actions.of_family(run, *ActionStatus)
    actions = [action for action in loaded if action.status in (*RAN, ActionStatus.WAITING, ActionStatus.PREVIEWED)]
    waiting = [action for action in actions if action.status == ActionStatus.WAITING]
    status, answer = run.status, run.answer
    lists: dict[str, Any] = {}
    earlier: list[Action] = []
    if run.job and run.job.name == "tidy":
        from nodes.playbooks.tidy.report import TidyReport

        tidied = TidyReport(ledger, run)
        lists = {"proposals": tidied.proposals, "weak_summaries": tidied.weak_summaries}
        answer, earlier = answer or tidied.sentence(), tidied.still_waiting
    elif run.job or any(action.call.tool == ORGANIZE and action.run == run.id for action in actions):
        from nodes.playbooks.organize.report import OrganizeReport

        outcome = OrganizeReport(ledger, run, loaded)
        lists, answer, earlier = {"items": outcome.all}, answer or outcome.sentence(), outcome.still_waiting
    if run.job and status in (RunStatus.DONE, RunStatus.WAITING) and not run.reason and earlier:
        waiting, status = waiting + earlier, RunStatus.WAITING
    return Report(
        run=run.id,
        thread=run.thread,
        status=status,
        reason=run.reason,
        answer=answer,
        dry_run=run.dry_run,
        receipts=[Receipt.of(action) for action in actions if action.status in RAN and not action.internal],
        approvals=[Approval.of(_as_shown(ledger, run, action)) for action in waiting],
        previews=[Approval.of(action) for action in actions if action.status == ActionStatus.PREVIEWED],
        usage=usage_of(run),
        **lists,
    )


def _as_shown(ledger: Ledger, run: Run, action: Action) -> Action:
    return with_cautions(ledger, run if action.run == run.id else ledger.runs.get(action.run), action)


def for_state(full: Report) -> dict[str, Any]:
    """The report with its lists cut and counted, so that a checkpoint does not grow with the run."""
    lists = {name: value for name, value in full if isinstance(value, list)}
    cut = full.model_copy(update={name: value[:MOST_IN_STATE] for name, value in lists.items()})
    return cut.model_dump(mode="json") | {"counts": {name: len(value) for name, value in lists.items()}}
