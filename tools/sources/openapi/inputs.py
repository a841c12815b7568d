"""Reads an operation's parameters and body. Only this module knows langchain-community's OpenAPISpec."""

import re
import warnings
from typing import Any

from pydantic import ValidationError

from state.errors import UsageError
from state.i18n import msg
from state.text.lists import any_of
from state.text.validation_errors import message_of
from tools.schemas import Schema, map_children, non_null_choice
from tools.sources.arguments import check_schema
from tools.sources.json_refs import inline_refs, resolve_ref, with_null
from tools.sources.openapi.operation import (
    FORM,
    JSON_STYLE,
    MULTIPART,
    Body,
    Parameter,
    Slashes,
    Style,
    bare_type,
    is_json,
)
from tools.sources.openapi.paths import VARIABLE

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from langchain_community.utilities.openapi import HTTPVerb, OpenAPISpec

METHODS = [verb.value for verb in HTTPVerb]
_STYLES = {  # The first is the default.
    "path": ["simple", "label", "matrix"],
    "query": ["form", "spaceDelimited", "pipeDelimited", "deepObject"],
    "header": ["simple"],
    "cookie": ["form"],
}
_NAMES_A_PATH = re.compile(r"path$|^(ref|branch)(_?name)?$|^(base|head|basehead)$", re.IGNORECASE)
_TELLS_OF_SLASHES = re.compile(r"%2F|URL[- ]encoded (full )?(path|name)", re.IGNORECASE)


def read_inputs(whole: Schema, path: str, item: Schema, method: str) -> tuple[list[Parameter], Body | None]:
    operation = as_mapping(item[method])
    declared = _declared(whole, item, operation)
    body = _body(whole, resolve_ref(operation.get("requestBody"), whole))
    _validate(path, method, declared)
    parameters = list(map(_parameter, declared))
    for missing in sorted({*VARIABLE.findall(path)} - {each.name for each in parameters if each.location == "path"}):
        raise UsageError(
            msg("the parameter {missing} is in the path but is not declared. Declare it.", missing=missing)
        )
    check_schema({"properties": {each.name: each.schema for each in parameters}})
    if body:
        check_schema({"properties": {"body": body.schema}})
    return parameters, body


def as_mapping(value: Any) -> Schema:
    return value if isinstance(value, dict) else {}


def _declared(whole: Schema, item: Schema, operation: Schema) -> list[Schema]:
    """The operation's own parameters replace those of its path."""
    found = {}
    for listed in (item.get("parameters") or [], operation.get("parameters") or []):
        if not isinstance(listed, list):
            raise UsageError(msg("its parameters must be a list."))
        for each in (as_mapping(resolve_ref(parameter, whole)) for parameter in listed):
            media_type, holder = next(iter(as_mapping(each.get("content")).items()), ("", each))
            if not isinstance(schema := as_mapping(holder).get("schema"), dict):
                raise UsageError(msg("the parameter {name} has no schema. Give it one.", name=each.get("name")))
            read = {"schema": inline_refs(schema, whole), "content": None, "examples": None, "x-type": media_type}
            found[str(each.get("name")), str(each.get("in"))] = each | read
    return list(found.values())


def _validate(path: str, method: str, parameters: list[Schema]) -> None:
    """Strictly. OpenAPISpec's own loaders would silently drop each part that this reports."""
    document = {"info": {"title": "", "version": ""}, "paths": {path: {method: {"parameters": parameters}}}}
    try:
        OpenAPISpec.model_validate(document)
    except ValidationError as error:
        problem = max(error.errors(), key=lambda each: len(each["loc"]))
        keys = [key for key in problem["loc"][4:] if not re.fullmatch(r"Reference|Schema|Parameter|.*\[.*", str(key))]
        where = ".".join(map(str, [parameters[int(keys[0])].get("name"), *keys[1:]]))
        raise UsageError(
            msg(
                "the parameter {where} is not valid: {problem}. Fix the document.",
                where=where,
                problem=message_of(problem),
            )
        ) from error


def _parameter(written: Schema) -> Parameter:
    name, location = written["name"], written["in"]
    style = Style(JSON_STYLE) if is_json(written["x-type"]) else _style(name, written, _STYLES[location])
    schema = written["schema"] | ({"description": written["description"]} if written.get("description") else {})
    required = written.get("required") in (True, "true") or location == "path"
    return Parameter(name, location, required, schema, style, _slashes(written))


def _style(name: str, written: Schema, allowed: list[str]) -> Style:
    if (style := written.get("style") or allowed[0]) not in allowed:
        raise UsageError(
            msg(
                "the parameter {name} has the style {style}. Use {styles}.",
                name=name,
                style=style,
                styles=any_of(allowed),
            )
        )
    explode = style == "deepObject" or bool(written.get("explode", style == "form"))
    return Style(style, explode, bool(written.get("allowReserved")))


def _slashes(parameter: Schema) -> Slashes:
    """Only where the document gives a sign. In an id, a slash could reach a route that the document leaves out."""
    schema = parameter["schema"]
    if parameter.get("x-multi-segment") or parameter.get("allowReserved"):
        return "plain"
    shown = [parameter.get("example"), *map(schema.get, ("example", "examples", "default", "enum"))]
    has_sign = (
        _NAMES_A_PATH.search(parameter["name"])
        or _TELLS_OF_SLASHES.search(parameter.get("description") or "")
        or schema.get("format") in ("path", "uri", "url")
        or "/" in str(shown)
    )
    return "encoded" if has_sign else "refused"


def _body(whole: Schema, written: Any) -> Body | None:
    content = as_mapping(as_mapping(written).get("content"))
    if not content:
        return None
    kind = min(content, key=_preference)
    media = as_mapping(content[kind])
    schema = _writable(inline_refs(as_mapping(media.get("schema")), whole))
    if "*" in kind and (is_json(kind) or (kind == "*/*" and schema.get("format") != "binary")):
        kind = "application/json"
    if bare_type(kind).startswith("multipart/") and bare_type(kind) != MULTIPART:
        raise UsageError(
            msg(
                "its body is {kind}. Of the multipart types, only {multipart} can be sent.",
                kind=kind,
                multipart=MULTIPART,
            )
        )
    fields = as_mapping(schema.get("properties"))
    if not (fields or written.get("required")) and schema.get("additionalProperties") is False:
        return None  # It can hold nothing. Stripe gives each GET such a body.
    encodings = {name: as_mapping(each) for name, each in as_mapping(media.get("encoding")).items()}
    styled = (name for name, each in encodings.items() if each.keys() & {"style", "explode", "allowReserved"})
    styles = {name: _style(name, encodings[name], _STYLES["query"]) for name in styled}
    content_types = {name: str(each["contentType"]) for name, each in encodings.items() if each.get("contentType")}
    files = [name for name in fields if bare_type(kind) == MULTIPART and _is_file(name, as_mapping(fields[name]))]
    return Body(kind, bool(written.get("required")), schema, styles, content_types, files)


def _preference(media_type: str) -> int:
    kind = bare_type(media_type)
    order = [kind == "application/json", is_json(kind), kind == FORM, kind == MULTIPART, True]
    return order.index(True)


def _is_file(name: str, schema: Schema) -> bool:
    schema = as_mapping(schema.get("items", schema))
    is_binary = schema.get("format") == "binary" or ("contentMediaType" in schema and "contentEncoding" not in schema)
    return is_binary or (name in ("file", "files") and not schema.keys() & {"format", "properties", "enum"})


def _writable(schema: Schema) -> Schema:
    """Without the fields that only the server sets. A null that clears a field is put where the model is shown it."""
    schema = map_children(schema, _writable)
    fixed = [name for name, each in as_mapping(schema.get("properties")).items() if as_mapping(each).get("readOnly")]
    for name in fixed:
        del schema["properties"][name]
    if isinstance(schema.get("required"), list):
        schema["required"] = [name for name in schema["required"] if name not in fixed]
    other = non_null_choice(schema)
    return with_null(other) if other and "type" in other else schema
