"""Repair a call's punctuation, name and types, but never guess at a value."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from provider.messages import Json, ToolSpec, compact_json
from state.text.plain_json import check_plain

_DECODER = json.JSONDecoder(strict=False)
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
_PUNCTUATION = re.compile(r"""\\[nrt]|[\s{}\[\]:,"'\\]""")
_NAMESPACE = re.compile(r"^(functions?|tools?|default_api)[.:]")
_LONGEST_REPAIRED = 50_000
_TYPES = {"integer": (int,), "number": (int, float), "boolean": (bool,), "array": (list,), "object": (dict,)}


def repaired_json(text: str) -> Any:
    """Raises ValueError where the text may be cut off, or a repair would change more than punctuation."""
    text = text.strip()
    try:
        value = _leading_value(text)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    check_plain(value)
    return value


def _leading_value(text: str) -> Any:
    with suppress(json.JSONDecodeError):
        value, end = _DECODER.raw_decode(text)
        if not text[end:].replace(text[:end], "").strip("} \r\n"):
            return value
    if len(text) > _LONGEST_REPAIRED or _may_be_cut_off(text):
        raise ValueError("the JSON is incomplete")
    import json_repair

    value = json_repair.loads(text)
    if _without_punctuation(compact_json(value)) != _without_punctuation(text):
        raise ValueError("the JSON is not valid")
    return value


def _may_be_cut_off(text: str) -> bool:
    """Only the last brace may be missing, and only after a value that is visibly closed."""
    outline = _STRING.sub("§", text)
    return (
        not outline.endswith(("}", "]", "§"))
        or bool(re.search(r"""["']|:\s*[,}]""", outline))
        or outline.count("[") > outline.count("]")
        or outline.count("{") > outline.count("}") + 1
    )


def _without_punctuation(text: str) -> str:
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return _PUNCTUATION.sub("", text).lower().replace("none", "null")


def repaired_arguments(given: object) -> Json:
    """Arguments come as JSON text, as that text encoded once more, or as an object."""
    value = compact_json(given) if isinstance(given, dict) else given
    for _ in range(2):
        if isinstance(value, str):
            value = repaired_json(value) if value.strip() else None
    if value is not None and not isinstance(value, dict):
        raise ValueError("they are not a JSON object")
    return value or {}


def find_tool(name: str, tools: Sequence[ToolSpec]) -> ToolSpec | None:
    bare = _NAMESPACE.sub("", name.strip()).lower()
    found = [tool for tool in tools if tool.name == name] or [tool for tool in tools if tool.name.lower() == bare]
    return found[0] if len(found) == 1 else None


def with_declared_types(arguments: Json, tool: ToolSpec) -> Json:
    """Read "8" as 8 where the schema wants a number and takes no string."""
    schemas = tool.parameters.get("properties", {})
    return {name: _typed(value, schemas.get(name)) for name, value in arguments.items()}


def _typed(value: object, schema: object) -> object:
    if not isinstance(value, str) or not isinstance(schema, dict):
        return value
    declared = [option.get("type") for option in schema.get("anyOf", [schema]) if isinstance(option, dict)]
    kinds = [kind for entry in declared for kind in (entry if isinstance(entry, list) else [entry])]
    if "string" not in kinds:
        with suppress(ValueError):
            parsed = repaired_json(value.lower() if "boolean" in kinds else value)
            if any(type(parsed) in _TYPES.get(str(kind), ()) for kind in kinds):
                return parsed
    return value
