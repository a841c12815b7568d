"""Reads the edit that a person types when they approve a call with other arguments."""

import json
from typing import Any

from state.errors import UsageError


def parse_edit(text: str) -> dict[str, Any]:
    try:
        edit = json.loads(text)
    except ValueError as error:
        raise UsageError(f'The edit is not JSON ({error}). Write it like {{"topic": "cooking"}}.') from error
    if not isinstance(edit, dict) or not edit:
        raise UsageError('The edit must be a JSON object with the keys to change, like {"topic": "cooking"}.')
    return edit
