"""The console's API for what a run did: its answer, its calls, and what became of each note."""

from typing import Any

from deskhand.console.calls import ApiCall, Console
from deskhand.console.views.actions import ActionViews
from deskhand.console.views.markdown import markdown_tree
from deskhand.console.views.runs import run_summary
from deskhand.services.apologies import answer_for
from nodes.run.report import report
from nodes.run.spoken_rules import notices_of_run
from state.actions import ActionStatus
from state.i18n import localized
from state.report import RunSummary
from state.runs import Run

MOST_CALLS = 20
_LEFT_OUT = (ActionStatus.WAITING, ActionStatus.SUPERSEDED, ActionStatus.PREVIEWED)
_SHOWN = [status for status in ActionStatus if status not in _LEFT_OUT]


def outcome(console: Console, call: ApiCall) -> object:
    console.service.sweep()
    run, ledger = call.run(console), console.ledger
    summary, family = run_summary(console, call.person, run), ledger.runs.family(run)
    answer = summary["live"]["text"] or answer_for(console.ledger, call.person, run)
    waiting = [each.id for each in ledger.actions.of_family(run, ActionStatus.WAITING)]
    shown: dict[str, Any] = {
        "rule_notices": notices_of_run(ledger, run),
        "sub_agents": list(map(RunSummary.of, family[1:])),
    }
    full = report(ledger, run) if run.job or console.listings.has_surveyed(run.id) else None
    if full:
        answer, waiting = answer or full.answer, [each.id for each in full.approvals]
    if full and full.items is not None:
        shown["items"] = [dict(each) | {"state": each.state or each.action} for each in full.items]
    else:
        shown |= _calls(console, call, family)
    rendered = None if run.job else markdown_tree(localized(answer, call.language))
    return summary | shown | {"answer": answer, "body": rendered, "waiting": waiting}


def _calls(console: Console, call: ApiCall, family: list[Run]) -> dict[str, Any]:
    actions, views = console.ledger.actions, ActionViews(console, call.person)
    latest = [action for each in family for action in actions.latest(each.id, *_SHOWN, limit=MOST_CALLS + 1)]
    latest.sort(key=lambda action: action.created_at)
    previews = actions.of_family(family[0], ActionStatus.PREVIEWED, limit=MOST_CALLS)
    return {
        "receipts": [views.of(each) for each in latest[-MOST_CALLS:] if not each.internal],
        "has_earlier_calls": len(latest) > MOST_CALLS,
        "previews": [each.call.preview for each in previews],
    }
