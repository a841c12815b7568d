"""A thread's runs as the ledger has them, with placeholders for what differs each time that a case is run."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from ledger.ledger import Ledger
from nodes.model.outcomes import Outcome, outcomes_of
from state.actions import Action
from state.runs import Event, Run
from tools.builtin.delegate import child_id
from tools.execution.model_trace import REUSED


class ThreadRecord:
    """A thread's runs, events and calls."""

    def __init__(self, ledger: Ledger, runs: Sequence[Run]) -> None:
        self.ledger = ledger
        self.asked = sorted((run for run in runs if not run.parent_run), key=lambda run: run.started_at)
        self._runs = {run.id: run for run in runs}
        self.labels: dict[str, str] = {}  # Such as 2, or 2.1.3 for the sub-agent of its step 1, call 3.
        for number, run in enumerate(self.asked, 1):
            self._label(run.id, str(number))
        self.runs = [self._runs[run] for run in self.labels]

    def _label(self, run: str, label: str) -> None:
        self.labels[run] = label
        if any(each.parent_run == run for each in self._runs.values()):
            for action in self.ledger.actions.of_run(run):
                if child_id(action) in self._runs:
                    self._label(child_id(action), f"{label}.{action.step}.{action.position}")

    @classmethod
    def whole(cls, ledger: Ledger) -> "ThreadRecord":
        """All that a sandbox's ledger holds."""
        return cls(ledger, ledger.runs.latest())

    @cached_property
    def events(self) -> list[Event]:
        """In order, but for sub-agents that ran side by side, whose events are put one after the other."""
        order = {run: at for at, run in enumerate(self.labels)}

        def may_race(event: Event) -> bool:
            return event.kind != "decision" and bool(self.run_of(event).parent_run or event.kind in ("call", "node"))

        def place(event: Event) -> int:
            return order[str(event.run)] if self.run_of(event).parent_run else len(order)

        stretches = groupby(self.ledger.events.of_run(*self.labels), key=may_race)
        return [event for _, stretch in stretches for event in sorted(stretch, key=place)]

    @cached_property
    def actions(self) -> dict[str, Action]:
        found = {action.id: action for run in self.runs for action in self.ledger.actions.of_run(run.id)}
        return {str(event.action): found[str(event.action)] for event in self.events if event.kind == "verdict"}

    @cached_property
    def calls(self) -> list[Outcome]:
        """What the planners proposed, each with what came of it in the end."""
        return outcomes_of(self.actions.values(), self.runs[0].user) if self.runs else []

    @cached_property
    def model_calls(self) -> list[Event]:
        return [event for event in self.events if event.kind == "model"]

    @cached_property
    def reuses(self) -> list[Event]:
        """Each lists answers about notes that a run took from the cache."""
        return [event for event in self.events if (event.kind, event.name) == ("recall", REUSED)]

    def run_of(self, event: Event) -> Run:
        return self._runs[str(event.run)]

    @cached_property
    def _names(self) -> dict[str, str]:
        names = {run: f"{{run{label}}}" for run, label in self.labels.items()}
        for run in self.runs:
            names |= {str(path): name for path, name in ((run.inbox, "{inbox}"), (run.library, "{library}")) if path}
        return names

    def portable(self, value: Any) -> Any:
        """With names in place of run ids and folders."""
        return swapped(value, self._names)

    def filled(self, value: Any) -> Any:
        return swapped(value, {name: real for real, name in self._names.items()})


def swapped(value: Any, swaps: dict[str, str]) -> Any:
    """In every string of a JSON value. The longest goes first, since an inbox may lie in its library."""
    if not swaps:
        return value
    quoted = {json.dumps(old, ensure_ascii=False)[1:-1]: json.dumps(new)[1:-1] for old, new in swaps.items()}
    pattern = "|".join(map(re.escape, sorted(quoted, key=len, reverse=True)))
    return json.loads(re.sub(pattern, lambda found: quoted[found[0]], json.dumps(value, ensure_ascii=False)))
