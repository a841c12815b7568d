"""A run's trace, a page at a time, and all that led to one of its steps."""

from typing import Any

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form, download
from deskhand.services.trace import as_seen_by, entries_of, json_lines, model_call
from nodes.run.report import report
from state.actions import Action
from state.errors import NotFoundError
from state.i18n import localized, msg
from state.report import moment
from state.runs import Run
from tools.policy.argument_sources import ArgumentSources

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
    end: int | None = Field(default=None, ge=0, lt=2**63, description="The id of an End row.")


def page(console: Console, call: ApiCall) -> object:
    run, place = call.run(console), call.query(TracePosition)
    offset, desks = place.offset, {each.id: each.desk for each in console.ledger.runs.family(run)}
    family = list(desks)
    if place.action:
        found = console.listings.offset_of(family, action=place.action)
        offset = 0 if found < PAGE - LEAD_IN else found - LEAD_IN
    elif place.step is not None:
        offset = console.listings.offset_of(family, step=place.step)
    events = console.listings.trace(family, offset, PAGE + 1)
    rows = [
        dict(entry)
        | {"text": "" if entry.kind == "model" else _line(entry.text, call), "args": _lead(entry.args), "id": event.id}
        | {"desk": None if entry.run == run.id else desks[str(entry.run)]}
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
    if subject.end is not None:
        return _why_it_ended(console, call, run, subject.end)
    actions = [ledger.actions.get(subject.action)] if subject.action else ledger.actions.of_step(run.id, subject.step)
    if any(action.run != run.id for action in actions):
        raise NotFoundError(msg("Run {run} has no action {action}.", run=run.id, action=subject.action))
    actions = [as_seen_by(ledger, action, call.person) for action in actions]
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


def _why_it_ended(console: Console, call: ApiCall, run: Run, row: int) -> object:
    """With the model calls since the last step or the ending before, which is where a failure is."""
    ends = console.ledger.events.latest(run.id, "end", limit=1000)
    if not (end := next((each for each in ends if each.id == row), None)):
        raise NotFoundError(msg("Run {run} has no such row.", run=run.id))
    after = max((each.at for each in ends if each.at < end.at), default=0)
    models = console.listings.of_step(run.id, (end.step or 0) + 1, ["model"])
    (entry,) = entries_of(console.ledger, [end], call.person)
    return {
        "goal": run.goal,
        "models": [model_call(console.ledger, each, call.person) for each in models if after < each.at <= end.at],
        "actions": [],
        "ending": {"status": end.name, "reason": end.data["reason"], "text": entry.text},
    }


def export(console: Console, call: ApiCall) -> object:
    run = call.run(console)
    return download(f"deskhand-{run.id}.jsonl", "application/x-ndjson", json_lines(console.ledger, run, call.person))


def _line(text: str, call: ApiCall) -> str:
    return str(localized(text, call.language))[:LINE]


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
