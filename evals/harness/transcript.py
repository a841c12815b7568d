"""Writes what a thread's runs were shown and decided, as text that is the same whenever they behave the same."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from evals.harness.thread import ThreadRecord
from nodes.model.conversation import exact_prompt
from provider.messages import Message, compact_json
from state.actions import Action, ActionStatus
from state.runs import Event

_MOMENT = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?(?!\d)")
_MEMORY = re.compile(r"\bfact-[0-9a-f]{8}\b")
_TODAY = re.compile(r"\n\nToday is \w+ \d{4}-\d\d-\d\d\.")
_ENDPOINT = re.compile(r"http://127\.0\.0\.1:\d+/v1")


@dataclass(frozen=True)
class TranscriptLine:
    """One entry of a transcript."""

    run: str
    step: int
    kind: str  # request, instructions, tools, prompt, verdict, decision, result or end.
    text: str


def transcript_of(thread: ThreadRecord) -> list[TranscriptLine]:
    lines: list[TranscriptLine] = []
    prompts = _Prompts(thread)
    for event in _in_order(thread):
        run = thread.labels[str(event.run)]
        said = prompts.added_by(event) if event.kind == "model" else _about(event, thread)
        # An ending comes after its run's last prompt, which the ledger counts as one step more.
        step = max(line.step for line in lines if line.run == run) if event.kind == "end" else event.step or 0
        lines += [TranscriptLine(run, step, kind, text) for kind, text in said]
    texts = thread.portable([line.text for line in lines])
    return [replace(line, text=_normalised(text)) for line, text in zip(lines, texts, strict=True)]


def _normalised(text: str) -> str:
    text = _TODAY.sub("", text)
    text = _ENDPOINT.sub("{endpoint}", _MOMENT.sub("{time}", _MEMORY.sub("{fact}", text)))
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def _in_order(thread: ThreadRecord) -> Iterator[Event]:
    """Reads that run side by side end in any order."""
    order = {action: at for at, action in enumerate(thread.actions)}
    for ran, events in groupby(
        (each for each in thread.events if each.kind not in ("node", "lookup")), key=lambda event: event.kind == "call"
    ):
        yield from sorted(events, key=lambda event: order[str(event.action)] if ran else 0)


def _about(event: Event, thread: ThreadRecord) -> Iterator[tuple[str, str]]:
    action, status = thread.actions.get(event.action or ""), event.data.get("status")
    if event.kind == "request":
        yield "request", f"{event.user} to {event.name}: {event.text}"
    elif event.kind == "end":
        yield "end", f"{event.name} {event.data['reason'] or ''}\n{event.text}"
    elif action and event.kind == "verdict":
        yield "verdict", _verdict(action, str(status))
    elif action and event.kind == "call":
        yield "result", f"{event.name} {status}: {action.result.summary if action.result else event.text}"
    elif action and event.kind in ("decision", "closed", "undo"):
        yield "decision", f"{event.name} {status} ({event.user}) {event.text}"


def _verdict(action: Action, status: str) -> str:
    lines = [f"{status} {action.level or ''} {action.why}"]
    lines += [f"{option.tool} {compact_json(option.args)}" for option in action.options]
    if status == ActionStatus.WAITING and action.scope:  # Any other preview only repeats the arguments.
        lines.append(action.options[0].preview)
    return "\n".join(lines)


def shown(message: Message) -> str:
    made = (f"{call.name} {compact_json(call.arguments)}" for call in message.calls)
    return f"{message.role}: " + "\n".join(filter(None, [message.content, *made]))


class _Prompts:
    """Tells each prompt as what is new since the run's last one, so that a transcript stays linear."""

    def __init__(self, thread: ThreadRecord) -> None:
        self._thread = thread
        self._last: dict[tuple[str, str], str] = {}
        self._turns: dict[str, list[str]] = {}

    def added_by(self, event: Event) -> Iterator[tuple[str, str]]:
        ledger, run = self._thread.ledger, self._thread.run_of(event)
        messages = exact_prompt(ledger, event)
        specs = json.loads(ledger.contents.texts([event.data["tools"]]).get(event.data["tools"], "[]"))
        fixed = {
            "instructions": "\n".join(each.content for each in messages if each.role == "system"),
            "tools": "\n".join(f"{s['name']}: {s['description']}\n  {compact_json(s['parameters'])}" for s in specs),
        }
        for kind, text in fixed.items():
            if self._last.get((run.thread, kind), "") != text:
                self._last[run.thread, kind] = text
                yield kind, text
        turns, before = [shown(each) for each in messages if each.role != "system"], self._turns.get(run.thread, [])
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(before, turns, strict=False))))
        self._turns[run.thread] = turns
        yield "prompt", "\n".join([f"(after {kept} earlier messages)"] * bool(kept) + turns[kept:])
