"""What a thread's tools returned, to the model and to policy, as a case's `results`."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce

from evals.harness.case_files import merged
from evals.harness.thread import ThreadRecord
from evals.record.case_parts import Written, without_blanks
from state.actions import Level
from state.config.desks import ToolPolicy
from state.config.settings import Settings
from state.runs import Event
from tools.execution.result_filter import as_text, digest
from tools.policy.cel import values_of


class ToolResults:
    """Collects a thread's tool results from the ledger."""

    def __init__(self, thread: ThreadRecord, settings: Settings, files: Mapping[str, object]) -> None:
        """`files` has, by action, what a call wrote."""
        self._thread, self._settings, self._files = thread, settings, files

    def of_all_but(self, real_tools: set[str]) -> list[Written]:
        """Each call's results in the order in which a replay asks for them."""
        by_call: dict[str, list[tuple[Event, Written]]] = defaultdict(list)
        last_write, before = None, dict[str, str | None]()
        for event in (each for each in self._thread.events if each.name not in real_tools):
            if result := self._of_lookup(event) if event.kind == "lookup" else self._of_call(event):
                same = by_call[call := json.dumps([result["tool"], result.get("args")], sort_keys=True)]
                if self._policy(event).level != Level.READ:
                    last_write = event.name if "data" in result else last_write
                elif before.setdefault(call, last_write) != last_write:
                    result["after"] = last_write
                if not (same and event.ms == 0):  # A result from the cache takes no time, and no call.
                    same.append((event, result))
        return [result for same in by_call.values() for result in _without_repeats(_joined(same))]

    def _policy(self, event: Event) -> ToolPolicy:
        return self._settings.desk(self._thread.run_of(event).desk).tools.get(event.name, ToolPolicy())

    def _of_call(self, event: Event) -> Written | None:
        action = self._thread.actions[str(event.action)] if event.kind == "call" else None
        if action is None or action.internal:
            return None
        change, result, policy = action.call.change, action.result, self._policy(event)
        # A source's tool is called with its arguments repaired and bound.
        args = change["args"] if isinstance(change, dict) and "target" in change else action.call.args
        written = without_blanks({"tool": event.name, "args": args, "files": self._files.get(action.id)})
        if result is None or (event.ms is None and policy.settle):
            cause = action.remark.partition(" It is not known")[0]
            return written | without_blanks({"unknown": True, "error": result is None and cause})
        if result.status == "error":
            error = {"error": result.error or result.summary, "hint": result.hint, "unavailable": result.unavailable}
            return written | without_blanks(error)
        is_own = not policy.digest and result.summary != digest(as_text(result.data))
        return (
            written
            | {"data": result.data}
            | without_blanks({"hint": result.hint, "summary": is_own and result.summary})
        )

    def _of_lookup(self, event: Event) -> Written:
        ledger = self._thread.ledger
        person = ledger.people.named(self._thread.run_of(event).user)
        bound = values_of(self._policy(event).bind, {"user": person.name, "roles": sorted(person.roles)})
        found = json.loads(ledger.contents.texts([event.data["found"]]).get(event.data["found"], "null"))
        written = without_blanks({"tool": event.name, "args": json.loads(event.text) | bound})
        return written | {"data" if event.data["status"] == "done" else "error": found}


def _joined(same: list[tuple[Event, Written]]) -> list[Written]:
    """The model and policy each keep other fields of one result, so each is given the other's too."""
    if all(event.kind == "call" for event, _ in same):
        return [result for _, result in same]
    models_first = (result.get("data") for _, result in sorted(same, key=lambda pair: pair[0].kind != "call"))
    whole: Written = reduce(merged, (data for data in models_first if isinstance(data, dict)), {})
    return [each | {"data": merged(whole, each["data"])} if "data" in each else each for _, each in same]


def _without_repeats(same: list[Written]) -> list[Written]:
    """The last is given again anyway."""
    while len(same) > 1 and same[-1] | {"after": None} == same[-2] | {"after": None}:
        same = same[:-1]
    return same
