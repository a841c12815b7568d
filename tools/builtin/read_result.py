"""The `read_result` tool. Every result is stored whole, though the model may be shown only a part."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pydantic import Field

from provider.messages import estimate_tokens
from provider.model_info import with_server_window
from state.actions import Action, Result
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Args, Attempt, Context, TypedTool
from tools.execution.result_filter import as_text

LONGEST_SHOWN = 16_000
SHARE_OF_WINDOW = 0.2
MOST_HITS = 8
AROUND_HIT = 150


def length_shown(text: str, window: int) -> int:
    """How many characters of a text one result may show."""
    start = text[:LONGEST_SHOWN]
    return min(len(start), int(len(start) * window * SHARE_OF_WINDOW / max(estimate_tokens(start), 1)))


def text_of(action: Action) -> str:
    return as_text(action.result.data) if action.result and action.result.status == "ok" else ""


class ReadResultArgs(Args):
    """The arguments of `read_result`."""

    id: str | None = Field(default=None, description="Leave out to search all.")
    search: str | None = Field(default=None, description="A phrase, or else any of its words, in any case.")
    offset: int = Field(default=0, ge=0, description="In characters.")


class ReadResult(TypedTool[ReadResultArgs]):
    """Pages through or searches stored tool results."""

    name = "read_result"
    description = "Read on in an earlier result that was shortened, or search this conversation for words."
    args = ReadResultArgs
    internal = True
    timed = False

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, change: Any, attempt: Attempt) -> Result:
        lookup = ReadResultArgs.model_validate(change)
        texts = self._one(lookup.id) if lookup.id else self._all()
        if lookup.search and lookup.search.strip():
            return _search(texts, lookup.search)
        if not lookup.id:
            raise DeskhandError(msg("Give an id to read, or words to search for."))
        text = texts[lookup.id]
        model = None if self._context.run.client else self._context.settings.model_for(self._context.run.desk)
        # A little less than may be shown, so that the page is not itself cut.
        room = length_shown(text[lookup.offset :], with_server_window(model).context_window) if model else LONGEST_SHOWN
        end = len(text) if lookup.offset + room >= len(text) else lookup.offset + int(room * 0.9)
        hint = f"This is up to {end} of {len(text)} characters. Go on with offset {end}." if end < len(text) else None
        summary = msg("{result} from {start} to {end}", result=lookup.id, start=lookup.offset, end=end)
        return Result(data=text[lookup.offset : end], hint=hint, summary=summary)

    def _one(self, result: str) -> dict[str, str]:
        ledger = self._context.ledger
        action = ledger.actions.by_id([result]).get(result)
        if action is None and result in (attached := self._attached()):
            return {result: attached[result]}
        if action is None or action.result is None or ledger.runs.get(action.run).thread != self._context.run.thread:
            raise DeskhandError(
                msg("This conversation has no result {result}. Leave out the id to search all of them.", result=result)
            )
        return {result: text_of(action)}

    def _all(self) -> dict[str, str]:
        ledger, thread = self._context.ledger, self._context.run.thread
        texts = {each.id: text_of(each) for each in ledger.actions.done_on(thread) if each.call.tool != self.name}
        for turn in ledger.turns.of_thread(thread):
            if turn.kind in ("goal", "answer"):
                texts[f"{turn.kind} {turn.id}"] = json.loads(turn.messages)[0].get("content", "")
        return texts | self._attached()

    def _attached(self) -> dict[str, str]:
        ledger = self._context.ledger
        return {each.id: each.text for each in ledger.attachments.on_thread(ledger.runs.top(self._context.run).thread)}


class _Hit(NamedTuple):
    id: str
    offset: int
    text: str


def _search(texts: dict[str, str], query: str) -> Result:
    """The whole phrase, or else each of its words, rarest first."""
    hits = list(islice(_hits(texts, query.strip()), MOST_HITS + 1))
    if not hits:
        by_word = (list(islice(_hits(texts, word), MOST_HITS + 1)) for word in query.split())
        for hit in (hit for found in sorted(by_word, key=len) for hit in found):
            if not any(each.id == hit.id and abs(each.offset - hit.offset) < AROUND_HIT for each in hits):
                hits.append(hit)
    hint = "There are more. Use rarer words, or an id." if len(hits) > MOST_HITS else None
    return Result(data=[hit._asdict() for hit in hits[:MOST_HITS]], hint=hint if hits else "No match. Try other words.")


def _hits(texts: dict[str, str], phrase: str) -> Iterator[_Hit]:
    pattern = re.compile(re.escape(phrase), re.IGNORECASE)
    for source, text in texts.items():
        end = 0
        while found := pattern.search(text, end):
            start, end = max(found.start() - AROUND_HIT, 0), found.end() + AROUND_HIT
            yield _Hit(source, start, text[start:end])
