"""Where each argument's value came from: the user, a tool's result, or nowhere on record."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from ledger.ledger import Ledger
from ledger.queries.listings import Listings
from state.actions import Action, Arguments
from state.runs import Run

LONGEST_SOUGHT = 2000
AROUND = 50


class ArgumentSource(BaseModel):
    source: Literal["user", "staff", "tool", "nowhere"]
    tool: str | None = None
    action: str | None = None
    quote: str = ""


class ArgumentSources:
    """Looks for the value itself in what the thread held before the action was proposed."""

    def __init__(self, ledger: Ledger, run: Run, action: Action) -> None:
        self._ledger, self._thread, self._before = ledger, run.thread, action.created_at
        asked = [
            each
            for each in ledger.runs.latest(thread=ledger.runs.top(run).thread)
            if each.started_at <= action.created_at
        ]
        self._goals = [(ArgumentSource(source="user"), each.goal) for each in asked if each.goal_source != "model"]
        self._read: dict[str, tuple[ArgumentSource, str]] = {}
        replaced = next((each for each in ledger.actions.predecessors(action) if each.edited_away), None)
        self._before_edit = [option.args for option in replaced.options] if replaced else None
        self._is_users_edit = replaced is not None and replaced.decided_by == run.user

    def of(self, args: Arguments) -> dict[str, ArgumentSource]:
        return {name: self._of_argument(name, value) for name, value in args.items()}

    def _of_argument(self, name: str, value: Any) -> ArgumentSource:
        """A list or an object is only as well founded as its weakest part."""
        if self._before_edit and all(args.get(name) != value for args in self._before_edit):
            return ArgumentSource(source="user" if self._is_users_edit else "staff")
        found = [self._find(leaf.strip()) for leaf in _leaves(value) if leaf.strip()] or [
            ArgumentSource(source="nowhere")
        ]
        return max(found, key=lambda origin: ("user", "tool", "nowhere").index(origin.source))

    def _find(self, value: str) -> ArgumentSource:
        # 50 is not in 150, 50.5 or 50,000, and ann@a.co is not in jo.ann@a.co. Chinese has no word boundaries.
        alone = r"(?<![a-z0-9])(?<![a-z0-9][.@])(?<!\d,){}(?![a-z0-9]|[.@][a-z0-9]|,\d{{3}})"
        pattern = re.compile(alone.format(re.escape(value)), re.IGNORECASE) if len(value) <= LONGEST_SOUGHT else None
        for origin, text in self._texts_that_may_hold(value):
            if pattern and value.lower() in text.lower() and (hit := pattern.search(text)):
                start = max(hit.start() - AROUND, text.rfind("\n", 0, hit.start()) + 1)
                quote = text[start : hit.end()] + text[hit.end() : hit.end() + AROUND].partition("\n")[0]
                return origin.model_copy(update={"quote": quote})
            if not pattern and value in text:
                return origin
        return ArgumentSource(source="nowhere")

    def _texts_that_may_hold(self, value: str) -> Iterator[tuple[ArgumentSource, str]]:
        """The user's words first, then results, newest first."""
        yield from self._goals
        as_stored = json.dumps(value[:LONGEST_SOUGHT], ensure_ascii=False)[1:-1]
        for found in Listings(self._ledger).results_holding(self._thread, as_stored, self._before):
            if found not in self._read:
                self._read[found] = _text_of(self._ledger.actions.get(found))
            yield self._read[found]


def _text_of(action: Action) -> tuple[ArgumentSource, str]:
    if action.kind in ("question", "handover"):
        return ArgumentSource(source="user", action=action.id), action.remark
    origin = ArgumentSource(source="tool", tool=action.call.tool, action=action.id)
    return origin, "\n".join(_leaves(action.result and action.result.data, keys=True))


def _leaves(value: Any, keys: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _leaves([*value.values(), *(value if keys else ())], keys)
    elif isinstance(value, list):
        yield from (leaf for each in value for leaf in _leaves(each, keys))
    elif isinstance(value, float) and value.is_integer():
        yield str(int(value))
    elif value is not None and not isinstance(value, bool):
        yield str(value)
