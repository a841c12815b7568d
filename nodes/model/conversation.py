"""Reads and writes a thread's turns, and builds the prompt from them."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter

from ledger.ledger import Ledger
from ledger.tables.contents import Source
from ledger.tables.turns import Turn
from nodes.model.outcomes import Outcome, outcomes_of
from provider.messages import Json, Message, compact_json, estimate_tokens
from state.runs import Event, Run

_MESSAGES = TypeAdapter(list[Message])
_SOURCES: dict[str, Source] = {"prefetch": "tool", "calls": "tool", "answer": "model"}
_NEVER_RAN: Json = {"status": "not_run", "error": "The run was interrupted before this call."}


def messages_of(turn: Turn) -> list[Message]:
    return _MESSAGES.validate_json(turn.messages)


def encode(messages: Sequence[Message]) -> str:
    return _MESSAGES.dump_json(list(messages), exclude_defaults=True).decode()


def assemble(stored: Iterable[str]) -> list[Message]:
    """The prompt from its stored parts. User turns in a row are joined, as some chat templates insist."""
    prompt: list[Message] = []
    for message in (message for part in stored for message in _MESSAGES.validate_json(part)):
        if prompt and prompt[-1].role == message.role == "user":
            prompt[-1].content += f"\n\n{message.content}"
        else:
            prompt.append(message)
    return prompt


def exact_prompt(ledger: Ledger, event: Event) -> list[Message]:
    """What a `model` event's call was sent."""
    texts = ledger.contents.texts(event.data["prompt"])
    return assemble(texts[reference] for reference in event.data["prompt"] if reference in texts)


def with_results(call_turn: Message, results: Sequence[Json]) -> list[Message]:
    results = results or [_NEVER_RAN] * len(call_turn.calls)
    pairs = zip(call_turn.calls, results, strict=True)
    return [call_turn, *(Message(role="tool", call_id=call.id, content=compact_json(result)) for call, result in pairs)]


class Conversation:
    def __init__(self, ledger: Ledger, run: Run, context_window: int) -> None:
        self._ledger = ledger
        self.run = run
        self.context_window = context_window

    @property
    def window(self) -> list[Turn]:
        return self._ledger.turns.window(self.run.thread)

    @property
    def summaries(self) -> list[Turn]:
        return sorted((turn for turn in self.window if turn.kind == "summary"), key=lambda turn: turn.first or 0)

    @property
    def turns(self) -> list[Turn]:
        return [turn for turn in self.window if turn.kind != "summary"]

    @property
    def own(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.run == self.run.id]

    @property
    def tokens(self) -> int:
        return sum(turn.tokens for turn in self.window)

    def outcomes(self, turn: Turn) -> list[Outcome]:
        return outcomes_of(self._ledger.actions.of_step(turn.run, turn.step), self.run.user)

    def add(self, kind: str, messages: Sequence[Message], **fields: Any) -> None:
        with self._ledger.transaction():
            place = {"thread": self.run.thread, "run": self.run.id, "step": self.run.step, "kind": kind}
            self._ledger.turns.add(Turn.model_validate(place | self._stored(kind, messages) | fields))

    def rewrite(self, turn: Turn, messages: Sequence[Message], **fields: Any) -> None:
        """The old text stays, since earlier prompts refer to it."""
        with self._ledger.transaction():
            self._ledger.turns.update(turn, **self._stored(turn.kind, messages), **fields)

    def fold(self, turns: Sequence[Turn]) -> None:
        self._ledger.turns.fold(self.run.thread, [turn.id for turn in turns])

    def parts(self) -> list[tuple[str, str]]:
        """Each turn's reference and text, summaries first."""
        return [self._part(turn) for turn in self.summaries + self.turns]

    def store(self, text: str) -> tuple[str, str]:
        """A part of the prompt that is no turn, stored once however often it is sent."""
        return self._ledger.contents.add_once(text, self.run.user), text

    def _part(self, turn: Turn) -> tuple[str, str]:
        if turn.shape != "pending":
            return turn.messages_ref, turn.messages
        results = [outcome.in_full(self.context_window) for outcome in self.outcomes(turn)]
        return self.store(encode(with_results(messages_of(turn)[0], results)))

    def _stored(self, kind: str, messages: Sequence[Message]) -> dict[str, Any]:
        source = self.run.goal_source if kind == "goal" and self.run.step == 0 else _SOURCES.get(kind, "system")
        text = encode(messages)
        reference = self._ledger.contents.add(text, self.run.user, source, self.run.id)
        return {"messages": text, "messages_ref": reference, "tokens": estimate_tokens(messages)}
