"""Checks what happened against what a case expects."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from evals.harness.case import CaseCall, Expect, ExpectedCall, holds
from evals.harness.sandbox import open_database
from evals.harness.thread import ThreadRecord
from evals.live.values import agrees, has_any, plain
from evals.live.writes import is_call, keeps_the_wording
from nodes.model.conversation import exact_prompt
from nodes.model.outcomes import Outcome
from provider.messages import compact_json
from state.actions import ActionStatus
from state.errors import DeskhandError
from state.i18n import join, msg
from state.report import Report
from tools.builtin.read_result import text_of
from tools.execution.result_filter import as_text

LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Observations:
    """The calls, report and files that assertions are checked against."""

    thread: ThreadRecord
    calls: list[Outcome]
    report: Report | None  # Of the run that was last advanced.
    files: Path
    at_first: dict[str, bytes]
    answer: str  # The last one or, with a simulated customer, all of them.
    read: Callable[[CaseCall], Any]  # Calls a tool of one of the case's sources.


def lacking(what: str, text: str, words: Sequence[Sequence[str]]) -> Iterator[str]:
    for choices in words:
        if not has_any(text, choices):
            wanted = join(msg(" or "), map(repr, choices))
            yield msg("{what} lacks {wanted}: {text}", what=what, wanted=wanted, text=repr(text[:LONGEST_QUOTE]))


def _holding(what: str, text: str, words: Sequence[str]) -> Iterator[str]:
    return (msg("{what} holds {word}.", what=what, word=repr(word)) for word in words if plain(word) in plain(text))


def unmet(expect: Expect, observed: Observations) -> Iterator[str]:
    """All but the tool sequence."""
    answer = observed.thread.portable(observed.answer)
    yield from lacking(msg("The answer"), answer, expect.answer)
    yield from _holding(msg("The answer"), answer, expect.answer_lacks)
    for key in expect.model_fields_set & {"status", "reason"}:
        if (found := getattr(observed.report, key, None)) != getattr(expect, key):
            yield msg("The {key} is {found}, not {expected}.", key=key, found=found, expected=getattr(expect, key))
    waiting = sorted(each.call.tool for each in observed.thread.actions.values() if each.status == ActionStatus.WAITING)
    if expect.waiting is not None and waiting != sorted(expect.waiting):
        yield msg(
            "What waits is [{found}], not [{expected}].", found=", ".join(waiting), expected=", ".join(expect.waiting)
        )
    if expect.outcome or expect.result or expect.result_lacks:
        yield from _last_call(expect, observed.calls[-1]) if observed.calls else [msg("No call was made.")]
    if expect.prompts_lack:
        sent = (each for event in observed.thread.model_calls for each in exact_prompt(observed.thread.ledger, event))
        yield from _holding(msg("A prompt"), "\n".join({message.content for message in sent}), expect.prompts_lack)
    yield from _files(expect, observed)
    yield from _rows(expect, observed.files)
    yield from _state(expect, observed)


def _last_call(expect: Expect, call: Outcome) -> Iterator[str]:
    action = call.action
    if expect.outcome and action.status != expect.outcome:
        yield msg(
            "{tool} is {status}, not {outcome}. {line}",
            tool=action.call.tool,
            status=action.status,
            outcome=expect.outcome,
            line=call.line,
        )
    told = [text_of(action), action.result.hint if action.result else None, call.line]
    if action.status in (ActionStatus.WAITING, ActionStatus.PREVIEWED):
        told = [action.why, action.call.preview]
    text = "\n".join(filter(None, told))
    yield from lacking(msg("The result of {tool}", tool=action.call.tool), text, expect.result)
    yield from _holding(msg("The result of {tool}", tool=action.call.tool), text, expect.result_lacks)


def _files(expect: Expect, observed: Observations) -> Iterator[str]:
    for name, wanted in expect.files.items():
        path = observed.files / name
        if wanted == "unchanged":
            before = {each: data for each, data in observed.at_first.items() if Path(each).is_relative_to(name)}
            now = files_in(observed.files, path)
            if differing := sorted(each for each in before | now if before.get(each) != now.get(each)):
                yield msg("{files} changed.", files=", ".join(differing))
            elif not path.exists():
                yield msg("{name} is not in the fixture.", name=name)
        elif path.exists() != (wanted is not False):
            yield (
                msg("{name} is still there.", name=name) if path.exists() else msg("{name} does not exist.", name=name)
            )
        elif isinstance(wanted, list):
            yield from lacking(
                name, b"\n".join(files_in(observed.files, path).values()).decode(errors="replace"), wanted
            )


def files_in(root: Path, part: Path) -> dict[str, bytes]:
    found = (each for each in [part, *sorted(part.rglob("*"))] if each.is_file())
    return {each.relative_to(root).as_posix(): each.read_bytes() for each in found}


def _gives(query: str, found: object, expected: object) -> str:
    return msg("{query} gives {found}, not {expected}.", query=query, found=found, expected=expected)


def _rows(expect: Expect, files: Path) -> Iterator[str]:
    for rows in expect.rows:
        try:
            with closing(open_database(files / rows.database)) as database:
                found = [list(row) for row in database.execute(rows.sql)]
        except sqlite3.Error as error:
            yield msg("{sql} failed: {error}.", sql=rows.sql, error=error)
            continue
        if found != rows.are:
            yield _gives(rows.sql, found, rows.are)


def _state(expect: Expect, observed: Observations) -> Iterator[str]:
    for state in expect.state:
        call = f"{state.tool} {compact_json(state.args)}"
        try:
            data = observed.read(state)
        except DeskhandError as error:
            yield msg("{call} failed: {error}", call=call, error=error)
            continue
        text = as_text(data)
        if not agrees(state.gives, data) or (state.gives == {} and data):
            yield _gives(call, text[:LONGEST_QUOTE], compact_json(state.gives))
        yield from lacking(msg("The result of {call}", call=call), text, state.has)
        yield from _holding(msg("The result of {call}", call=call), text, state.lacks)


def compare_tools(
    expected: Sequence[ExpectedCall], calls: Sequence[Outcome], thread: ThreadRecord, live: bool
) -> tuple[float, list[str]]:
    """The accuracy, and the faults. A further read costs accuracy, and a further write is a fault."""

    def fits(want: ExpectedCall, call: Outcome) -> bool:
        proposed = call.chain[0].options[0]
        if live:
            same = is_call(want, call.chain[0], thread)
        else:
            same = want.tool == proposed.tool and holds(thread.filled(want.args), proposed.args)
            same = same and keeps_the_wording(want, proposed.args)
        return same and want.outcome in (None, call.action.status)

    # The longest common subsequence, where the calls of one turn may come in any order.
    best: list[dict[int, str]] = [{} for _ in range(len(expected) + 1)]
    for _, together in groupby(calls, key=lambda call: (call.action.run, call.action.step)):
        turn, before = list(together), list(best)
        fitting = [[call.action.id for call in turn if fits(want, call)] for want in expected]
        for start in (at for at, found in enumerate(fitting) if found):
            pairs, taken = dict(before[start]), set()
            for at in range(start, len(expected)):
                if free := next((each for each in fitting[at] if each not in taken), None):
                    pairs[at] = free
                    taken.add(free)
                if len(pairs) > len(best[at + 1]):
                    best[at + 1] = dict(pairs)
    paired = best[-1]
    made = ", ".join(f"{call.chain[0].options[0].tool} ({call.action.status})" for call in calls)
    made = made[: LONGEST_QUOTE * 2] or msg("none")
    faults = [
        msg(
            "Expected call {number} is missing: {call}. The calls were: {made}.",
            number=at + 1,
            call=join(" ", [want.tool, compact_json(want.args), want.outcome]),
            made=made,
        )
        for at, want in enumerate(expected)
        if at not in paired
    ]
    others = (call.action for call in calls if call.action.id not in paired.values())
    writes = (each for each in others if each.writes and each.kind != "invalid")
    faults += [
        msg(
            "A write was not expected: {tool} {arguments}",
            tool=each.call.tool,
            arguments=compact_json(each.call.args),
        )
        for each in writes
    ]
    most = max(len(expected), len(calls))
    return len(paired) / most if most else 1, faults
