"""Where a value came from. A write may name only what the user or a tool has named."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from state.actions import Action, Arguments
from state.errors import DeskhandError
from tools.builtin.read_result import text_of
from tools.contract import Context
from tools.execution.result_filter import as_text

LONGEST_SOUGHT = 200  # SQLite refuses a long pattern.
IDENTIFIER_NAME = re.compile(r"(?:^|_)(?i:ids?|uuid|sku)$|_(?i:number|no)$|[a-z](?:Ids?|ID|Number)$")
_ESCAPE = re.compile(r"\\[nrt]")


def mentions(text: str, value: str) -> bool:
    """As a whole word, in any case, with or without a leading #. Chinese needs no space around it."""
    word = re.escape(value.lstrip("#"))
    return re.search(rf"(?<![A-Za-z0-9]){word}(?![A-Za-z0-9])", _ESCAPE.sub(" ", text), re.IGNORECASE) is not None


def is_evidence(action: Action) -> bool:
    """The loop's other tools hand back what a model wrote."""
    return not action.internal or action.kind in ("question", "handover")


class Known:
    """What the user has said, what the desk's tools have returned, and what the desk itself states."""

    def __init__(self, context: Context, stated: Iterable[str] = ()) -> None:
        self._context = context
        self._stated = [context.run.user, context.settings.desk(context.run.desk).instructions, *stated]

    def __contains__(self, value: str) -> bool:
        if any(mentions(text, value) for text in (*self._stated, *self._results)):
            return True
        said = self._context.ledger.contents.said_with(self._context.run.user, value.lstrip("#")[:LONGEST_SOUGHT])
        return any(mentions(text, value) for text in said)

    @cached_property
    def _results(self) -> list[str]:
        ledger = self._context.ledger
        return [
            text_of(each)
            for each in ledger.actions.done_on(ledger.runs.top(self._context.run).thread)
            if is_evidence(each)
        ]


def check_identifiers(context: Context, args: Arguments, names: list[str] | None, schema: Callable[[], Any]) -> None:
    """`names` lists the arguments that identify something. None picks them by name, such as order_id."""
    identifiers = list(_identifiers(args, "", names))
    if not identifiers:
        return
    known = Known(context, [as_text(list(_fixed_values(schema())))])
    for name, value in identifiers:
        if value not in known:
            raise DeskhandError(f"{name} {value} came from neither the user nor a result. Look it up, or ask the user.")


def _identifiers(value: Any, name: str, names: list[str] | None) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        yield from (found for key, each in value.items() for found in _identifiers(each, key, names))
    elif isinstance(value, list):
        yield from (found for each in value for found in _identifiers(each, name, names))
    elif (
        type(value) in (str, int) and value != "" and (IDENTIFIER_NAME.search(name) if names is None else name in names)
    ):
        yield name, str(value)


def _fixed_values(schema: Any) -> Iterator[Any]:
    """A schema's choices and defaults. Its examples do not count: weak models copy them."""
    if isinstance(schema, dict):
        yield from (schema[key] for key in ("enum", "const", "default") if key in schema)
        schema = list(schema.values())
    if isinstance(schema, list):
        yield from (value for each in schema for value in _fixed_values(each))
