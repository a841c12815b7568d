"""Reads the edit that a person types when they approve a call with other arguments."""

import json
from typing import Any

from state.errors import UsageError
from state.i18n import msg


def parse_edit(text: str) -> dict[str, Any]:
    try:
        edit = json.loads(text)
    except ValueError as error:
        raise UsageError(
            msg('The edit is not JSON ({error}). Write it like {{"topic": "cooking"}}.', error=error)
        ) from error
    if not isinstance(edit, dict) or not edit:
        raise UsageError(msg('The edit must be a JSON object with the keys to change, like {{"topic": "cooking"}}.'))
    return edit
