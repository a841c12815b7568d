"""Where each of a call's arguments came from, for the person who decides it."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from ledger.ledger import Ledger
from ledger.queries.listings import Listings
from state.actions import Action, Arguments
from state.runs import Run
from tools.approvals.edits import edits_of
from tools.policy.provenance import ANSWERED_BY_A_PERSON, LONGEST_SOUGHT, find_value, leaves

LONGEST_QUOTED = 2000
AROUND = 50
_FIRMEST_FIRST = ("user", "staff", "tool", "nowhere")


class ArgumentSource(BaseModel):
    """Who or what gave one argument its value, with the words around it."""

    model_config = ConfigDict(defer_build=True)

    source: Literal["user", "staff", "tool", "nowhere", "edit", "choice", "playbook"]
    by: str | None = None  # Who edited, chose or, as staff, said it.
    before: Any = None  # What an edit replaced.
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
        attached = (each for run in asked for each in ledger.attachments.of_run(run.id))
        self._files = [(ArgumentSource(source="tool", tool=each.name), each.text) for each in attached]
        self._read: dict[str, tuple[ArgumentSource, str]] = {}
        self._edits = {edit.name: edit for edit in edits_of(ledger, action)}
        chain = [action, *ledger.actions.predecessors(action)]
        self._choice = next((each for each in chain if each.chosen and each.decided_by), None)
        self._is_from_playbook = run.job is not None or action.series is not None

    def of(self, args: Arguments) -> dict[str, ArgumentSource]:
        return {name: self._of_argument(name, value) for name, value in args.items()}

    def _of_argument(self, name: str, value: Any) -> ArgumentSource:
        """A list or an object is only as well founded as its weakest part."""
        if (edit := self._edits.get(name)) and edit.after == value:
            return ArgumentSource(source="edit", by=edit.by, before=edit.before)
        if (choice := self._choice) and choice.call.args.get(name) == value != choice.options[0].args.get(name):
            return ArgumentSource(source="choice", by=choice.decided_by)
        if self._is_from_playbook:
            return ArgumentSource(source="playbook")
        found = [self._find(text) for text in map(str.strip, _texts(value)) if text] or [
            ArgumentSource(source="nowhere")
        ]
        return max(found, key=lambda origin: _FIRMEST_FIRST.index(origin.source))

    def _find(self, value: str) -> ArgumentSource:
        for origin, text in self._texts_that_may_hold(value):
            if len(value) > LONGEST_QUOTED:
                if value in text:
                    return origin
            elif value.lower() in text.lower() and (hit := find_value(text, value, in_full=True)):
                start = max(hit.start() - AROUND, text.rfind("\n", 0, hit.start()) + 1)
                quote = text[start : hit.end()] + text[hit.end() : hit.end() + AROUND].partition("\n")[0]
                return origin.model_copy(update={"quote": quote})
        return ArgumentSource(source="nowhere")

    def _texts_that_may_hold(self, value: str) -> Iterator[tuple[ArgumentSource, str]]:
        """The user's words first, then results, newest first, then attached files."""
        yield from self._goals
        as_stored = json.dumps(value[:LONGEST_SOUGHT], ensure_ascii=False)[1:-1]
        for found in Listings(self._ledger).results_holding(self._thread, as_stored, self._before):
            if found not in self._read:
                self._read[found] = _text_of(self._ledger.actions.get(found))
            yield self._read[found]
        yield from self._files


def _text_of(action: Action) -> tuple[ArgumentSource, str]:
    if action.kind in ANSWERED_BY_A_PERSON:
        source: Literal["staff", "user"] = "staff" if action.kind == "handover" else "user"
        return ArgumentSource(source=source, by=action.decided_by, action=action.id), action.remark
    origin = ArgumentSource(source="tool", tool=action.call.tool, action=action.id)
    return origin, "\n".join(_texts(action.result and action.result.data, keys=True))


def _texts(value: Any, keys: bool = False) -> list[str]:
    plain = (leaf for _, leaf in leaves(value, keys=keys))
    return [str(int(leaf) if isinstance(leaf, float) and leaf.is_integer() else leaf) for leaf in plain]
