"""Refuses JSON from outside that parses but could not be stored or sent again."""

import json
from collections.abc import Callable
from typing import Any

from state.i18n import msg

DEEPEST = 64


def check_plain(value: object) -> None:
    """Raises ValueError for NaN, half an emoji, or nesting that a serialiser would refuse."""
    level = [value]
    for _ in range(DEEPEST):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [member for holder in holders for member in holder]
        if not level:
            break
    else:
        raise ValueError(msg("the JSON is nested too deeply"))
    json.dumps(value, allow_nan=False, ensure_ascii=False).encode()


def map_strings(change: Callable[[str], str], value: Any) -> Any:
    """A copy in which every string, keys included, has gone through `change`."""
    if isinstance(value, dict):
        return {map_strings(change, key): map_strings(change, each) for key, each in value.items()}
    if isinstance(value, list):
        return [map_strings(change, each) for each in value]
    return change(value) if isinstance(value, str) else value
