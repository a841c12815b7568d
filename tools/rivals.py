"""Rivals are open writes from different requests that may be about the same thing. A person chooses between them."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.book import Ledger
from state.actions import Action, Level
from state.runs import Run
from tools.provenance import IDENTIFIER_NAME

_TARGET_NAME = re.compile(
    r"to|recipients?|e?mail|customer|user|account|order|invoice|ticket|issue|channel|name|path|file|url", re.IGNORECASE
)
_CODE = re.compile(r"#?[a-z][a-z_-]*\d[\w-]*|\S+@\S+", re.ASCII)  # Such as a10002, or an e-mail address.
_FIGURE = re.compile(r"\W?[\d.,]+ ?\w{0,4}")  # Such as 300, ¥300 or 300 元.


def rivals_of(ledger: Ledger, run: Run, action: Action) -> list[tuple[Action, Run]]:
    """Another user's call is a rival only if policy gives both the same `about`."""
    if not action.writes or action.series:
        return []
    found = []
    for other in ledger.actions.unstarted_like(action, run.user):
        if other.run == action.run or not other.writes:
            continue
        other_run = ledger.runs.get(other.run)
        if _same_thing(ledger, (action, run), (other, other_run)) and not _both_kept(ledger, action, other):
            found.append((other, other_run))
    return found


def own_rivals_of(ledger: Ledger, run: Run, action: Action) -> list[Action]:
    """Those that the same user asked for. A yes to the action withdraws them."""
    return [rival for rival, its_run in rivals_of(ledger, run, action) if its_run.user == run.user]


def _same_thing(ledger: Ledger, one: tuple[Action, Run], other: tuple[Action, Run]) -> bool:
    """Where policy and the tool do not say, the arguments decide, and doubt makes rivals."""
    (a, run_a), (b, run_b) = one, other
    if a.call.tool != b.call.tool:  # Found by their `about`.
        return min(a.level or Level.READ, b.level or Level.READ) >= Level.BUSINESS_WRITE
    if a.about and b.about:
        return a.about == b.about
    if a.subject and b.subject:
        return a.subject == b.subject
    if a.signature == b.signature:
        return True
    values_a, values_b = set(_values(a.call.args)), set(_values(b.call.args))
    if any(_names_a_thing(name, text) or _is_long_number(text) for name, text in values_a & values_b):
        return True
    names_a, names_b = ({name for name, text in each if _names_a_thing(name, text)} for each in (values_a, values_b))
    if names_a & names_b:
        return False
    has_figure = any(_FIGURE.fullmatch(text) for _, text in values_a | values_b)
    return has_figure or ledger.runs.top(run_a).thread == ledger.runs.top(run_b).thread


def _names_a_thing(name: str, text: str) -> bool:
    return bool(IDENTIFIER_NAME.search(name) or _TARGET_NAME.fullmatch(name) or _CODE.fullmatch(text))


def _is_long_number(text: str) -> bool:
    return text.isdigit() and len(text) >= 6


def _values(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each argument's name and its value as comparable text, at any depth."""
    if isinstance(value, dict):
        yield from (found for key, each in value.items() for found in _values(each, key))
    elif isinstance(value, list):
        yield from (found for each in value for found in _values(each, name))
    elif value is not None and not isinstance(value, bool) and (text := str(value).strip().lstrip("#").casefold()):
        yield name, text.removesuffix(".0")


def _both_kept(ledger: Ledger, one: Action, other: Action) -> bool:
    a, b = ([each, *ledger.actions.predecessors(each)] for each in (one, other))
    return any(y.id in x.kept_with or x.id in y.kept_with for x in a for y in b)
