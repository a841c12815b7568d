"""Turns Pydantic's validation errors into sentences that say what to change."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from state.i18n import join, msg
from state.text.lists import any_of

MOST_PROBLEMS = 5


def suggest(wrong: str, known: Iterable[str]) -> str:
    close = get_close_matches(wrong, list(known), n=1)
    return msg(" Did you mean {name}?", name=close[0]) if close else ""


def explain(error: ValidationError, known_keys: Iterable[str] = ()) -> str:
    """Values are left out, since one may be a secret."""
    known = set(known_keys)
    return join(" ", (_sentence(problem, known) for problem in error.errors()[:MOST_PROBLEMS]))


def unknown_key(key: str, advice: str) -> str:
    return msg("{key} is not a known key.", key=key) + (advice or msg(" Remove it."))


def _sentence(problem: ErrorDetails, known: set[str]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        last = str(problem["loc"][-1])
        return unknown_key(key, suggest(last, known - {last}))
    if problem["type"] == "missing":
        return msg("{key} is missing. Add it.", key=key)
    if problem["type"] in ("model_type", "dict_type"):
        return msg("{key} should be a mapping of keys to values.", key=key or msg("The whole"))
    if problem["type"] == "list_type":
        return msg("{key} should be a list, as in [first, second].", key=key)
    message = message_of(problem)
    sentence = message if message.endswith((".", "?")) else msg("{problem}.", problem=message)
    return msg("{key}: {problem}", key=key, problem=sentence) if key else sentence


def message_of(problem: ErrorDetails) -> str:
    """A validator's own message, or Pydantic's. One of Pydantic's has a code if it is worded as expected."""
    values = problem.get("ctx", {})
    if problem["type"] == "value_error" and "error" in values:
        return str(values["error"])
    return next((each for each in _common_messages(values) if each == problem["msg"]), problem["msg"])


def _common_messages(values: dict[str, Any]) -> Iterator[str]:
    yield msg("Field required")
    yield msg("Input should be a valid string")
    yield msg("Input should be a valid integer")
    yield msg("Input should be a valid integer, unable to parse string as an integer")
    yield msg("Input should be a valid integer, got a number with a fractional part")
    yield msg("Input should be a valid number")
    yield msg("Input should be a valid number, unable to parse string as a number")
    yield msg("Input should be a finite number")
    yield msg("Input should be a valid boolean")
    yield msg("Input should be a valid boolean, unable to interpret input")
    yield msg("Input should be a valid tuple")
    yield msg("String should have at least 1 character")
    for value in values.values():
        limit = int(value) if isinstance(value, float) and value.is_integer() else value
        yield msg("Input should be greater than {limit}", limit=limit)
        yield msg("Input should be greater than or equal to {limit}", limit=limit)
        yield msg("Input should be less than {limit}", limit=limit)
        yield msg("Input should be less than or equal to {limit}", limit=limit)
        yield msg("String should have at least {limit} characters", limit=limit)
        yield msg("String should have at most {limit} characters", limit=limit)
        yield msg("String should match pattern '{pattern}'", pattern=value)
    if "expected" in values:
        yield msg("Input should be {choices}", choices=any_of(str(values["expected"]).rsplit(" or ", 1)))
