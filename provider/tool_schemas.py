"""A tool as a request lists it. OpenAI and Anthropic take no alternatives at the top of its schema."""

from typing import Any

from provider.messages import Json, ToolSpec

_ALTERNATIVES = ("anyOf", "oneOf")
_REFUSED_AT_TOP = frozenset({*_ALTERNATIVES, "allOf", "not", "enum"})


def function_of(tool: ToolSpec) -> Json:
    """The arguments of all alternatives become plain properties. The gate still checks a call against the original."""
    if _REFUSED_AT_TOP.isdisjoint(tool.parameters):
        return vars(tool)
    schema = _flattened(tool.parameters)
    choices = (choice for key in _ALTERNATIVES for choice in _parts(tool.parameters, key))
    groups = dict.fromkeys(" and ".join(choice.get("required", ())) for choice in choices)
    advice = f" Give {', or '.join(groups)}." if len(groups) > 1 and all(groups) else ""
    return {"name": tool.name, "description": f"{tool.description}{advice}".strip(), "parameters": schema}


def _flattened(schema: Json) -> Json:
    shared = [schema, *_parts(schema, "allOf")]
    alternatives = [_parts(schema, key) for key in _ALTERNATIVES]
    required = [name for part in shared for name in part.get("required", ())]
    variants: dict[str, list[Any]] = {}
    for choices in filter(None, alternatives):
        required += [name for name in choices[0]["required"] if all(name in each["required"] for each in choices)]
        for name, variant in (item for choice in choices for item in choice["properties"].items()):
            if variant not in variants.setdefault(name, []):
                variants[name].append(variant)
    properties = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in variants.items()}
    for part in reversed(shared):
        properties |= part.get("properties", {})
    kept = {key: value for key, value in schema.items() if key not in _REFUSED_AT_TOP}
    return kept | {"type": "object", "properties": properties, "required": list(dict.fromkeys(required))}


def _parts(schema: Json, key: str) -> list[Json]:
    return [_flattened(part) for part in schema.get(key, ()) if isinstance(part, dict)]
