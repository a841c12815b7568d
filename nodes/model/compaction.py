"""Keeps the prompt small. Old turns change rarely and in blocks, so that an endpoint can cache the prefix."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ledger.ledger import Ledger
from ledger.tables.turns import Turn
from nodes.model.conversation import Conversation
from nodes.model.summaries import summary_of
from provider.messages import compact_json

FULL_AT = 0.7  # Of the window.
ROOMY_AT = 0.5
FRESH_RESULTS = 3
RECENT_TURNS = 6
MOST_IN_FULL = 26_000  # Characters of results: a long support conversation fits.
WORTH_DIGESTING = 8_000
DIGESTS_KEPT = 4
BLOCK = 8
SUMMARIES_A_LAYER = 3

Change = Callable[[], None]


class Compaction:
    """Shortens and summarises a conversation's old turns when the context is full."""

    def __init__(self, ledger: Ledger, conversation: Conversation, room: Callable[[float], float]) -> None:
        """`room` gives the tokens left for turns when a share of the window is used."""
        self._ledger = ledger
        self._conversation = conversation
        self._room = room

    def is_due(self) -> bool:
        return self._next_change(FULL_AT) is not None

    def compact(self) -> bool:
        """False if nothing could be made smaller."""
        changed = False
        share = ROOMY_AT if self._is_over(FULL_AT) else FULL_AT
        with self._ledger.transaction():
            while change := self._next_change(share):
                change()
                changed = True
        return changed

    def _next_change(self, share: float) -> Change | None:
        return next(self._changes(share), None)

    def _changes(self, share: float) -> Iterator[Change]:
        """What could be done now, mildest first."""
        turns, summaries = self._conversation.turns, self._conversation.summaries
        full = [turn for turn in turns if turn.kind == "calls" and turn.shape == "full"]
        stale = _before_fresh(full)
        if _size(full) > MOST_IN_FULL and _size(stale) > WORTH_DIGESTING:
            yield partial(self._digest, stale)
        digests = [turn for turn in turns if turn.shape == "digest"]
        if len(digests) >= BLOCK + DIGESTS_KEPT:
            yield partial(self._fold, self._foldable([turn for turn in turns if turn.id < digests[-DIGESTS_KEPT].id]))
        for layer, group in groupby(summaries, key=lambda turn: turn.layer):
            if len(alike := list(group)) >= SUMMARIES_A_LAYER:
                yield partial(self._condense, alike[:-1], layer + 1)
        if self._is_over(share):
            if stale:
                yield partial(self._digest, stale)
            if old := self._foldable(turns[:-RECENT_TURNS]):
                yield partial(self._fold, old)
        if self._is_over(FULL_AT):
            if len(summaries) > 1 or any(turn.layer < 3 for turn in summaries):
                yield partial(self._condense, summaries, min(turn.layer for turn in summaries) + 1)
            if older := [turn for turn in full if turn is not turns[-1]]:
                yield partial(self._digest, older[:1])
            if old := self._foldable(turns[:-1]):
                yield partial(self._fold, old)
            if full:
                yield partial(self._digest, full)

    def _is_over(self, share: float) -> bool:
        return self._conversation.tokens > self._room(share)

    def _foldable(self, turns: Sequence[Turn]) -> list[Turn]:
        """The run's goal and intent stay, and so does a call that still waits."""
        latest = {turn.kind: turn.id for turn in self._conversation.own if turn.kind in ("goal", "intent")}
        return [turn for turn in turns if turn.shape != "pending" and turn.id not in latest.values()]

    def _digest(self, turns: Sequence[Turn]) -> None:
        for turn in turns:
            messages = [message.model_copy() for message in self._conversation.messages(turn)]
            for message, outcome in zip(messages[1:], self._conversation.outcomes(turn), strict=True):
                if brief := outcome.in_brief():
                    message.content = compact_json(brief)
            self._conversation.rewrite(turn, messages, shape="digest")

    def _fold(self, turns: Sequence[Turn]) -> None:
        self._conversation.fold(turns)
        self._summarise(turns, layer=1)

    def _condense(self, summaries: Sequence[Turn], layer: int) -> None:
        first, last = min(turn.first or 0 for turn in summaries), max(turn.last or 0 for turn in summaries)
        covered = self._ledger.turns.of_thread(self._conversation.run.thread, first, last)
        self._conversation.fold(summaries)
        self._summarise([turn for turn in covered if turn.shape == "folded"], layer)

    def _summarise(self, turns: Sequence[Turn], layer: int) -> None:
        summary = summary_of(self._conversation, turns, layer)
        self._conversation.add("summary", [summary], layer=layer, first=turns[0].id, last=turns[-1].id)


def _before_fresh(full: Sequence[Turn]) -> list[Turn]:
    older, results = list(full), 0
    while older and results < FRESH_RESULTS:
        results += len(older.pop().result_sizes)
    return older


def _size(turns: Sequence[Turn]) -> int:
    return sum(sum(turn.result_sizes) for turn in turns)
