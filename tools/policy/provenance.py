"""Whether a value came from the user or a tool's result. The gate lets a write name nothing else."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from state.actions import Action, Arguments
from tools.builtin.read_result import text_of
from tools.contract import Context
from tools.execution.result_filter import as_text

LONGEST_SOUGHT = 200  # SQLite refuses a long pattern.
IDENTIFIER_NAME = re.compile(r"(?:^|_)(?i:ids?|uuid|sku)$|_(?i:number|no)$|[a-z](?:Ids?|ID|Number)$")
_ESCAPE = re.compile(r"\\[nrt]")
ANSWERED_BY_A_PERSON = ("question", "handover")


def find_value(text: str, value: str, *, in_full: bool = False) -> re.Match[str] | None:
    """As a whole word, in any case. Chinese needs no space around it.

    With `in_full`, 50 is also not in 50.5 or 50,000, nor ann@a.co in jo.ann@a.co. That would hide the ids in "101,102".
    """
    before, after = (r"(?<![a-z0-9][.@])(?<!\d,)", r"(?![.@][a-z0-9]|,\d{3})") if in_full else ("", "")
    return re.search(rf"(?<![a-z0-9]){before}{re.escape(value)}(?![a-z0-9]){after}", text, re.IGNORECASE)


def _mentions(text: str, value: str) -> bool:
    return find_value(_ESCAPE.sub(" ", text), value.lstrip("#")) is not None


def is_evidence(action: Action) -> bool:
    """The loop's other tools hand back what a model wrote."""
    return not action.internal or action.kind in ANSWERED_BY_A_PERSON


class KnownValues:
    """What the user has said, what the desk's tools have returned, and what the desk itself states."""

    def __init__(self, context: Context, stated: Iterable[str] = ()) -> None:
        self._context = context
        self._stated = [context.run.user, context.settings.desk(context.run.desk).instructions, *stated]

    def __contains__(self, value: str) -> bool:
        if any(_mentions(text, value) for text in (*self._stated, *self._results)):
            return True
        said = self._context.ledger.contents.said_with(self._context.run.user, value.lstrip("#")[:LONGEST_SOUGHT])
        return any(_mentions(text, value) for text in said)

    def has_part(self, text: str) -> bool:
        """Even inside a longer value."""
        return any(text in each for each in (*self._stated, *self._results))

    @cached_property
    def _results(self) -> list[str]:
        ledger = self._context.ledger
        thread = ledger.runs.top(self._context.run).thread
        results = [text_of(each) for each in ledger.actions.done_on(thread) if is_evidence(each)]
        return results + [each.text for each in ledger.attachments.on_thread(thread)]


def unknown_identifiers(
    context: Context, args: Arguments, names: list[str] | None, schema: Callable[[], Any]
) -> list[str]:
    """Each as "order_id 7". `names` lists the arguments that identify something. None picks them by name."""
    identifiers = [
        (name, str(value))
        for name, value in leaves(args)
        if type(value) in (str, int)
        and value != ""
        and (IDENTIFIER_NAME.search(name) if names is None else name in names)
    ]
    if not identifiers:
        return []
    known = KnownValues(context, [as_text(list(_fixed_values(schema())))])
    return [f"{name} {value}" for name, value in identifiers if value not in known]


def _fixed_values(schema: Any) -> Iterator[Any]:
    """A schema's choices and defaults. Its examples do not count: weak models copy them."""
    if isinstance(schema, dict):
        yield from (schema[key] for key in ("enum", "const", "default") if key in schema)
        schema = list(schema.values())
    if isinstance(schema, list):
        yield from (value for each in schema for value in _fixed_values(each))


def leaves(value: Any, name: str = "", keys: bool = False) -> Iterator[tuple[str, Any]]:
    """Each plain value, with the key that it stands under. With `keys`, the keys count as values too."""
    if isinstance(value, dict):
        yield from (leaf for key, each in value.items() for leaf in leaves(each, key, keys))
        yield from ((name, key) for key in value if keys)
    elif isinstance(value, list):
        yield from (leaf for each in value for leaf in leaves(each, name, keys))
    elif value is not None and not isinstance(value, bool):
        yield name, value
