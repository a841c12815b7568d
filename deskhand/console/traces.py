"""A run's trace, a page at a time, and all that led to one of its steps."""

from typing import Any

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form, download
from deskhand.services.trace import entries_of, json_lines, model_call, without_staff_reason
from nodes.run.report import report
from state.actions import Action
from state.errors import NotFoundError
from state.report import moment
from state.runs import Run
from tools.policy.provenance import ArgumentSources

PAGE = 60
LEAD_IN = 8  # Rows shown before the one that was asked for.
MOST_ACTIONS = 12
LINE = 160
LARGEST = 2**31


class TracePosition(Form):
    """The query that says which page of a trace to show."""

    offset: int = Field(default=0, ge=0, lt=LARGEST)
    step: int | None = Field(default=None, ge=0, lt=LARGEST)
    action: str | None = None


class TraceSubject(Form):
    """The query that names the step or action to explain."""

    step: int = Field(default=0, ge=0, lt=LARGEST)
    action: str | None = None


def page(console: Console, call: ApiCall) -> object:
    run, place = call.run(console), call.query(TracePosition)
    offset = place.offset
    if place.action:
        found = console.listings.offset_of(run.id, action=place.action)
        offset = 0 if found < PAGE - LEAD_IN else found - LEAD_IN
    elif place.step is not None:
        offset = console.listings.offset_of(run.id, step=place.step)
    events = console.listings.trace(run.id, offset, PAGE + 1)
    rows = [
        dict(entry)
        | {"text": "" if entry.kind == "model" else entry.text[:LINE], "args": _lead(entry.args), "id": event.id}
        | {"data": {key: entry.data[key] for key in ("usage", "failed") if key in entry.data}}
        for event, entry in zip(events, entries_of(console.ledger, events[:PAGE], call.person), strict=False)
    ]
    return {"rows": rows, "offset": offset, "next": offset + PAGE if len(events) > PAGE else None}


def path(console: Console, call: ApiCall) -> object:
    edges, last = console.listings.path(call.run(console).id)
    return {"edges": [[*edge, count] for edge, count in edges.items()], "last": last}


def why(console: Console, call: ApiCall) -> object:
    """The goal, the plan, what the model was sent and said, then each verdict, decision and result."""
    run, subject, ledger = call.run(console), call.query(TraceSubject), console.ledger
    actions = [ledger.actions.get(subject.action)] if subject.action else ledger.actions.of_step(run.id, subject.step)
    if any(action.run != run.id for action in actions):
        raise NotFoundError(f"Run {run.id} has no action {subject.action}.")
    actions = [without_staff_reason(ledger, action, call.person) for action in actions]
    step = actions[0].step if actions else subject.step
    reasons = _playbook_reasons(console, run) if actions else {}
    return {
        "step": step,
        "goal": run.goal,
        "plan": console.listings.plan_at(run.id, step),
        "models": [
            model_call(ledger, event, call.person) for event in console.listings.of_step(run.id, step, ["model"])
        ],
        "actions": [_action_details(console, run, each, reasons.get(each.id)) for each in actions[:MOST_ACTIONS]],
        "more_actions": len(actions[MOST_ACTIONS:]),
    }


def export(console: Console, call: ApiCall) -> object:
    run = call.run(console)
    return download(f"deskhand-{run.id}.jsonl", "application/x-ndjson", json_lines(console.ledger, run, call.person))


def _lead(args: dict[str, Any] | None) -> str:
    return ", ".join(map(str, (args or {}).values()))[:LINE]


def _playbook_reasons(console: Console, run: Run) -> dict[str | None, str]:
    if not console.listings.has_surveyed(run.id):
        return {}
    return {item.id: item.reason for item in report(console.ledger, run).items or ()}


def _action_details(console: Console, run: Run, action: Action, reason: str | None) -> dict[str, Any]:
    fields = action.model_dump(include={"id", "kind", "status", "level", "why", "remark", "decided_by", "result"})
    return fields | {
        **action.call.model_dump(include={"tool", "args", "preview"}),
        "reason": None if action.why else reason,
        "decided_at": action.decided_at and moment(action.decided_at),
        "origins": ArgumentSources(console.ledger, run, action).of(action.call.args),
    }
