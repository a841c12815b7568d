"""Writes out a JSON Schema in full and in today's dialect, since many endpoints follow no `$ref`."""

import re
from itertools import count
from typing import Any
from urllib.parse import unquote

from jsonpointer import JsonPointerException, resolve_pointer

from state.errors import UsageError
from state.i18n import msg
from tools.schemas import NULL, Schema, map_children

MOST_PARTS = 5000


def resolve_ref(node: Any, document: Schema) -> Any:
    """What a reference points at, with the keys that stand beside the reference."""
    seen = []
    while isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
        if not reference.startswith("#"):
            raise UsageError(
                msg("{reference} points outside the document. Bundle the document into one file.", reference=reference)
            )
        try:
            target = resolve_pointer(document, unquote(reference[1:]))
        except JsonPointerException:
            target = None
        if not isinstance(target, dict) or reference in seen:
            raise UsageError(msg("{reference} points at nothing. Fix the reference.", reference=reference))
        seen.append(reference)
        node = target | {key: value for key, value in node.items() if key != "$ref"}
    return node


def inline_refs(schema: Schema, document: Schema | None = None) -> Schema:
    """Where a schema contains itself, the inner one takes any value."""
    root, parts = document or schema, count()

    def expand(node: Schema, within: tuple[str, ...]) -> Schema:
        if next(parts) > MOST_PARTS:
            raise UsageError(
                msg("its parameters have more than {limit} parts, too many for a model. Trim them.", limit=MOST_PARTS)
            )
        if "$ref" in node:
            if node["$ref"] in within:
                return {}
            node, within = resolve_ref(node, root), (*within, node["$ref"])
        own = {key: value for key, value in node.items() if key not in ("$defs", "definitions", "$schema", "$id")}
        if isinstance(own.get("items"), list):  # A tuple, up to draft 7.
            own["prefixItems"] = own.pop("items")
        return _modern(map_children(_with_required_listed(own), lambda child: expand(child, within)))

    return expand(schema, ())


def _modern(schema: Schema) -> Schema:
    """From older dialects, such as OpenAPI 3.0's, and from generators that write null for what is unset."""
    schema = {key: value for key, value in schema.items() if value is not None or key in ("const", "default")}
    if not isinstance(schema.get("examples", []), list):
        del schema["examples"]
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    try:
        re.compile(schema.get("pattern", ""))
    except (re.error, TypeError):
        del schema["pattern"]  # Python lacks some of ECMAScript's syntax, such as \p{L}. The other side checks it.
    is_nullable = schema.pop("nullable", None) is True
    schema = _merged(schema)
    return with_null(schema) if is_nullable else schema


def with_null(schema: Schema) -> Schema:
    """The schema that also takes null."""
    if schema.keys() & {"allOf", "const", "not"} or schema.keys() >= {"anyOf", "oneOf"}:
        return {"anyOf": [schema, NULL]}
    changed = dict(schema)
    if kinds := schema.get("type"):
        changed["type"] = list(dict.fromkeys([*(kinds if isinstance(kinds, list) else [kinds]), "null"]))
    if isinstance(schema.get("enum"), list) and None not in schema["enum"]:
        changed["enum"] = [*schema["enum"], None]
    for key in ("anyOf", "oneOf"):
        # As anyOf, since null also fits each choice that names no type, and oneOf would then refuse it.
        if isinstance(schema.get(key), list):
            changed["anyOf"] = [*changed.pop(key), NULL]
    return changed


def _with_required_listed(schema: Schema) -> Schema:
    """Draft 3, and many a hand-written schema, says `required: true` in the property itself."""
    if isinstance(schema.get("required"), bool):
        del schema["required"]
    fields = schema.get("properties")
    if isinstance(fields, dict) and isinstance(required := schema.get("required") or [], list):
        marked = [name for name, each in fields.items() if isinstance(each, dict) and each.get("required") is True]
        return schema | {"required": list(dict.fromkeys([*required, *marked]))} if marked else schema
    return schema


def _merged(schema: Schema) -> Schema:
    """`allOf` as one schema, unless its parts say different things about one key."""
    parts = schema.get("allOf")
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        return schema
    merged: Schema = {}
    for part in [*parts, {key: value for key, value in schema.items() if key != "allOf"}]:
        for key, value in part.items():
            if key == "properties" and isinstance(value, dict):
                known = merged.get(key, {})
                both = {name: _merged({"allOf": [known[name], value[name]]}) for name in value if name in known}
                value = known | value | both
            elif key == "required" and isinstance(value, list):
                value = list(dict.fromkeys([*merged.get(key, []), *value]))
            elif merged.get(key, value) != value and key not in ("title", "description", "example"):
                return schema
            merged[key] = value
    return merged
