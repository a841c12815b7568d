"""Takes the codes out of data that is about to become JSON, and puts them back. The JSON itself stays English."""

from collections.abc import Iterator
from typing import Any

from state.i18n.message import Code, Localizable

Place = list[str | int]
Codes = list[tuple[Place, Code]]


def codes_in(value: object) -> Codes:
    """Each message's place in plain dicts and lists, with its code."""
    return list(_found(value, []))


def _found(value: object, place: Place) -> Iterator[tuple[Place, Code]]:
    if isinstance(value, Localizable):
        yield place, value.code
    elif isinstance(value, dict | list | tuple):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(each, Localizable | dict | list | tuple) and isinstance(key, str | int):
                yield from _found(each, [*place, key if isinstance(value, list | tuple) else str(key)])


def with_codes(value: Any, codes: Codes) -> Any:
    """Changes the dicts and lists of `value` in place."""
    whole = [value]
    for place, code in codes:
        holder: Any = whole
        *above, last = [0, *place]
        for key in above:
            holder = holder[key]
        holder[last] = Localizable(holder[last], code)
    return whole[0]
