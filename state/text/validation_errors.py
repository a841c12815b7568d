"""Turns Pydantic's validation errors into sentences that say what to change."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from state.i18n import msg

MOST_PROBLEMS = 5


def suggest(wrong: str, known: Iterable[str]) -> str:
    close = get_close_matches(wrong, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def explain(error: ValidationError, known_keys: Iterable[str] = ()) -> str:
    """Values are left out, since one may be a secret."""
    known = set(known_keys)
    return " ".join(_sentence(problem, known) for problem in error.errors()[:MOST_PROBLEMS])


def _sentence(problem: ErrorDetails, known: set[str]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        last = str(problem["loc"][-1])
        return f"{key} is not a known key.{suggest(last, known - {last}) or ' Remove it.'}"
    if problem["type"] == "missing":
        return msg("{key} is missing. Add it.", key=key)
    if problem["type"] in ("model_type", "dict_type"):
        return f"{key or 'The whole'} should be a mapping of keys to values."
    if problem["type"] == "list_type":
        return f"{key} should be a list, as in [first, second]."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    sentence = message if message.endswith("?") else f"{message}."
    return f"{key}: {sentence}" if key else sentence
