"""Shortens JSON Schemas for a model. Every byte is sent on every turn, so what tells it nothing is left out."""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]

_NOISE = {"title", "$schema", "$id", "$comment", "discriminator", "xml", "externalDocs"}
_HOLDS_ONE = ("items", "additionalProperties", "not", "contains", "propertyNames", "if", "then", "else")
_HOLDS_LIST = ("anyOf", "oneOf", "allOf", "prefixItems")
_HOLDS_NAMED = ("properties", "patternProperties", "$defs", "definitions")
_NULL = {"type": "null"}
HIDDEN: Schema = {"x-deskhand-hidden": True}
"""Marks an optional parameter that a model is not shown. A playbook or a person's edit may still give it."""


def map_children(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Change each subschema. Names and values are left alone: a parameter may well be called `title`."""

    def each(child: Any) -> Any:
        return change(child) if isinstance(child, dict) else child

    changed = dict(schema)
    for key, value in schema.items():
        if key in _HOLDS_ONE:
            changed[key] = each(value)
        elif key in _HOLDS_LIST and isinstance(value, list):
            changed[key] = [each(child) for child in value]
        elif key in _HOLDS_NAMED and isinstance(value, dict):
            changed[key] = {name: each(child) for name, child in value.items()}
    return changed


def compact(parameters: Schema) -> Schema:
    schema = _compact(parameters)
    for name, parameter in parameters.get("properties", {}).items():
        if isinstance(parameter, dict) and HIDDEN.items() <= parameter.items():
            del schema["properties"][name]
    schema.pop("description", None)  # The tool's own description says it.
    return {"type": "object", "properties": {}} | schema


def _compact(schema: Schema) -> Schema:
    kept = {key: value for key, value in map_children(schema, _compact).items() if not _is_noise(key, value)}
    for name, parameter in kept.get("properties", {}).items():
        if name not in kept.get("required", ()) and isinstance(parameter, dict):
            kept["properties"][name] = _without_null(parameter)
    return kept


def _is_noise(key: str, value: Any) -> bool:
    if key in ("default", "description", "required"):
        return value in (None, "", [], {})
    return key in _NOISE or key.startswith("x-") or (key == "additionalProperties" and value is False)


def _without_null(optional: Schema) -> Schema:
    """Where null only stands for "not given", leaving the parameter out says the same."""
    choices = optional.get("anyOf", [])
    if len(choices) != 2 or _NULL not in choices:
        return optional
    other = choices[1 - choices.index(_NULL)]
    rest = {key: value for key, value in optional.items() if key != "anyOf"}
    return other | rest if isinstance(other, dict) else optional
