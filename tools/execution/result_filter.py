"""Reduces a tool's result to what is stored: the listed fields, no secret, and a one-line digest."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pprint import pformat
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from ledger.tables.contents import storable
from state.actions import Result
from state.config.desks import ToolPolicy
from state.config.secrets import redact
from state.i18n import unless_changed
from state.i18n.codes import codes_in, with_codes
from state.text.plain_json import DEEPEST, map_strings

LEAD = 90
MOST_FIGURES = 6
LONGEST_DIGEST = 300
LONGEST_ERROR = 600
MOST_BITS = 14_000  # Python writes no more than 4,300 decimal digits.
_FIGURE = re.compile(r"[#$€¥£]?[A-Za-z_-]{0,12}\d[A-Za-z0-9_.:/-]{0,40}(?<![._:/-])%?")
_DIGIT = re.compile(r"\d")
_BEFORE_DIGIT = 13  # The most that a figure has before its first digit.
_PLACEHOLDER = re.compile(r"\{([\w.-]+)\}")


def filter_result(result: Result, policy: ToolPolicy) -> Result:
    data = _redacted(plain(result.data))
    summary = result.summary
    if result.status == "ok" and policy.result_fields is not None:
        # The tool's own summary may quote a field that is not listed.
        data, summary = _redacted(_keep(structured(data), policy.result_fields)), ""
    if result.status == "ok" and policy.digest:
        summary = fill(policy.digest, structured(data)) or summary
    error, summary = _redacted(result.error), _redacted(summary or digest(as_text(data)))
    return Result(
        status=result.status,
        data=data,
        error=error and unless_changed(error, error[:LONGEST_ERROR]),
        unavailable=result.unavailable,
        hint=_redacted(result.hint),
        summary=unless_changed(summary, " ".join(summary.split())[:LONGEST_DIGEST]),
    )


def error_in(data: Any, policy: ToolPolicy) -> str:
    """An answer that is a failure, without the fields that the desk withholds."""
    if policy.result_fields is not None and isinstance(data, dict):
        data = _keep(data, [*policy.result_fields, "error", "errors", "message", "msg", "detail", "code"])
    return as_text(data)


def as_text(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def digest(text: str, lead: int = LEAD) -> str:
    """How a text starts, then the first ids and figures of the rest."""
    text = unless_changed(text, " ".join(text.split()))
    if len(text) <= lead * 1.5:
        return text
    start = text[:lead].rstrip("0123456789")  # Half a figure would read as another figure.
    figures: dict[str, None] = {}
    for figure in _figures_in(text, len(start)):
        if len(figure) > 2:
            figures[figure] = None
        if len(figures) == MOST_FIGURES:
            break
    return f"{start}… {' '.join(figures)}".rstrip()


def _figures_in(text: str, position: int) -> Iterator[str]:
    """Each is looked for just before the next digit. Trying the pattern at every letter of a long text is slow."""
    while digit := _DIGIT.search(text, position):
        if not (figure := _FIGURE.search(text, max(position, digit.start() - _BEFORE_DIGIT))):
            return
        yield figure[0]
        position = figure.end()


def plain(data: Any) -> Any:
    """Whatever a tool returned, as JSON that can be stored. The call has had its effect, so this must not fail."""
    try:
        return _storable(with_codes(to_jsonable_python(data, fallback=str, bytes_mode="base64"), codes_in(data)))
    except (ValueError, PydanticSerializationError):  # It holds itself, or a key that is no text.
        return storable(pformat(data, depth=DEEPEST))


def _storable(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict | list) and depth == DEEPEST:
        return "(nested too deeply)"
    if isinstance(value, dict):
        return {_storable(key): _storable(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_storable(each, depth + 1) for each in value]
    if isinstance(value, int) and value.bit_length() > MOST_BITS:
        return hex(value)
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _redacted(value: Any) -> Any:
    return map_strings(lambda text: redact(storable(text)), value)


def structured(data: Any) -> Any:
    """Many tools return their JSON as a string."""
    try:
        return _storable(json.loads(data)) if isinstance(data, str) else data
    except (ValueError, RecursionError):
        return data


def _keep(data: Any, paths: list[str]) -> Any:
    """Paths are dotted and pass through lists. What has no fields to choose from is withheld."""
    if "" in paths:
        return data
    if isinstance(data, list):
        return [_keep(each, paths) for each in data]
    if not isinstance(data, dict):
        return None
    below = defaultdict(list)
    for path in paths:
        key, _, rest = path.partition(".")
        below[key].append(rest)
    return {key: _keep(value, below[key]) for key, value in data.items() if key in below}


def fill(template: str, data: Any) -> str | None:
    """None if the result lacks a field. `str.format` is not used, since it can reach attributes."""

    def value(placeholder: re.Match[str]) -> str:
        found = data
        for key in placeholder[1].split("."):
            found = found[int(key)] if isinstance(found, list) else found[key]
        return as_text(found)

    try:
        return _PLACEHOLDER.sub(value, template)
    except (LookupError, TypeError, ValueError):
        return None
