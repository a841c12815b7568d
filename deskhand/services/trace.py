"""The trace and the audit: events, joined with the actions that they are about."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from deskhand.services.apologies import SORRY, without_cause
from ledger.ledger import Ledger
from state.actions import HAND_OVER, Action, Arguments, Level, Result
from state.i18n import LocalizableStr, msg
from state.report import moment
from state.runs import Event, Person, Run, RunStatus
from tools.policy.permissions import sees_failures, sees_staff_notes

WITHHELD = msg("Not shown, since it may hold a note for staff.")


class TraceEntry(BaseModel):
    """One event of a trace or the audit, with its action."""

    at: datetime
    kind: str
    name: str
    run: str | None
    step: int | None
    user: str | None
    ms: float | None
    text: LocalizableStr
    data: dict[str, Any]
    action: str | None = None
    status: str | None = None
    level: Level | None = None
    args: Arguments | None = None
    result: Result | None = None


def trace_of(ledger: Ledger, run: Run, viewer: Person) -> list[TraceEntry]:
    return entries_of(ledger, _events_of(ledger, run), viewer, results=True)


def _events_of(ledger: Ledger, run: Run) -> list[Event]:
    """In order of starting: a node's row is written when it ends, but belongs before what happened in it."""
    events = ledger.events.of_run(*(each.id for each in ledger.runs.family(run)))
    return sorted(events, key=lambda event: event.at)


def json_lines(ledger: Ledger, run: Run, viewer: Person) -> Iterator[str]:
    """The trace, one entry a line. A model call's line stands alone: it has the whole prompt and reply."""
    events = _events_of(ledger, run)
    for event, entry in zip(events, entries_of(ledger, events, viewer, results=True), strict=True):
        call = {"text": "", "data": model_call(ledger, event, viewer)} if event.kind == "model" else {}
        yield to_json(entry.model_copy(update=call)).decode() + "\n"


def model_call(ledger: Ledger, event: Event, viewer: Person) -> dict[str, Any]:
    """What a `model` event's call was sent and what came back."""
    from nodes.model.conversation import exact_prompt
    from provider.messages import Reply

    event = _as_seen(ledger, event, viewer)
    offered = next(iter(ledger.contents.texts([event.data.get("tools", "")]).values()), "")
    call = {
        "model": event.name,
        "ms": event.ms,
        "usage": event.data.get("usage", {}),
        "prompt": exact_prompt(ledger, event) if "prompt" in event.data else [],
        "tools": json.loads(offered or "[]"),
    }
    with suppress(ValidationError):  # A call that failed has its error there instead.
        reply = Reply.model_validate_json(event.text)
        return call | {"reply": reply.message, "reasoning": reply.reasoning, "problem": reply.problem, "raw": reply.raw}
    return call | {"reply": None, "reasoning": "", "problem": event.text, "raw": {}}


def entries_of(ledger: Ledger, events: Sequence[Event], viewer: Person, results: bool = False) -> list[TraceEntry]:
    actions = ledger.actions.by_id({event.action for event in events if event.action})
    shown = {name: as_seen_by(ledger, action, viewer) for name, action in actions.items()}
    return [_entry(_as_seen(ledger, event, viewer), shown.get(event.action or ""), results) for event in events]


def as_seen_by(ledger: Ledger, action: Action, viewer: Person) -> Action:
    """Without what is for staff: why a conversation was handed over, and which system is down."""
    if not viewer.roles:  # The run is not read for anyone else.
        action = without_cause(viewer, ledger.runs.get(action.run), action)
    if action.call.tool != HAND_OVER or sees_staff_notes(viewer, action, ledger.runs.get(action.run)):
        return action
    return action.model_copy(update={"options": [each.model_copy(update={"args": {}}) for each in action.options]})


def _as_seen(ledger: Ledger, event: Event, viewer: Person) -> Event:
    """A failure's cause is for staff. So is a hand-over's reason, which is in the thread's prompts from then on."""
    is_failure = event.data.get("failed") or (event.kind, event.name) == ("end", RunStatus.FAILED)
    if is_failure and event.run and not sees_failures(viewer, ledger.runs.get(event.run)):
        event = event.model_copy(update={"text": SORRY})
    if event.kind != "model" or viewer.is_owner or event.run is None:
        return event
    handovers = ledger.actions.calls_of(HAND_OVER, ledger.runs.get(event.run).thread)
    if not any(each.created_at <= event.at or (each.run, each.step) == (event.run, event.step) for each in handovers):
        return event
    return event.model_copy(update={"text": WITHHELD, "data": {"usage": event.data.get("usage", {})}})


def _entry(event: Event, action: Action | None, results: bool) -> TraceEntry:
    fields = dict(event) | {"at": moment(event.at)}
    if action:
        call = action.options[0] if event.kind == "verdict" else action.call
        result = action.result if event.kind == "call" else None
        is_closing = event.text and event.kind != "decision" and event.data.get("status") == action.status
        remark = action.remark if is_closing else event.text
        text = action.why if event.kind == "verdict" else result.summary if result else remark
        fields |= event.data | {"data": {}, "args": call.args, "text": text, "result": result if results else None}
    return TraceEntry.model_validate(fields)
