"""Refuses JSON from outside that parses but could not be stored or sent again."""

import json

DEEPEST = 64


def check_plain(value: object) -> None:
    """Raises ValueError for NaN, half an emoji, or nesting that a serialiser would refuse."""
    level = [value]
    for _ in range(DEEPEST):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [member for holder in holders for member in holder]
    if level:
        raise ValueError("the JSON is nested too deeply")
    json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
