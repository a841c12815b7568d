"""Reads an OpenAPI document. Only this module knows langchain-community's OpenAPISpec."""

import json
import re
import warnings
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python
from yaml import YAMLError

from state.errors import UsageError
from state.yaml_files.load import load
from tools.schemas import Schema, map_children
from tools.sources.base import one_line
from tools.sources.json_refs import inline_refs, resolve_ref

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from langchain_community.utilities.openapi import HTTPVerb, OpenAPISpec

FORM = "application/x-www-form-urlencoded"
_STYLES = {"path": ["simple"], "query": ["form", "spaceDelimited", "pipeDelimited", "deepObject"]}


@dataclass(frozen=True)
class Parameter:
    """One parameter of an operation."""

    name: str
    location: str
    required: bool
    schema: Schema
    style: str
    explode: bool


@dataclass(frozen=True)
class Body:
    """An operation's request body."""

    media_type: str
    required: bool
    schema: Schema


@dataclass(frozen=True)
class Operation:
    """One method on one path of the API."""

    method: str
    path: str
    description: str
    parameters: list[Parameter]
    body: Body | None


class Document:
    """A parsed OpenAPI document. Its methods raise UsageError with what to change."""

    def __init__(self, content: bytes) -> None:
        try:
            is_json = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
            self._whole = json.loads(content) if is_json else to_jsonable_python(load(content))
        except (ValueError, YAMLError) as error:
            raise UsageError(f"this is neither JSON nor YAML: {one_line(str(error))}") from error
        if not isinstance(self._whole, dict) or not str(self._whole.get("openapi")).startswith("3."):
            raise UsageError("this is not an OpenAPI 3 document. A Swagger 2 one must be converted first.")
        self.routes: dict[str, list[tuple[str, str]]] = {}
        for path, item in _mapping(self._whole.get("paths")).items():
            for method, operation in _mapping(resolve_ref(item, self._whole)).items():
                if method in list(HTTPVerb):
                    name = _mapping(operation).get("operationId") or "_".join([method, *re.findall(r"\w+", path)])
                    self.routes.setdefault(str(name), []).append((path, method))

    @property
    def title(self) -> str:
        return one_line(str(_mapping(self._whole.get("info")).get("title") or ""))

    def security(self) -> dict[str, Schema]:
        """The schemes of the first way to log in that the document requires, or else the first that it defines."""
        defined = _mapping(_mapping(self._whole.get("components")).get("securitySchemes"))
        ways = self._whole.get("security")
        names = next(filter(None, map(_mapping, ways if isinstance(ways, list) else [])), list(defined)[:1])
        return {name: _mapping(resolve_ref(defined[name], self._whole)) for name in names if name in defined}

    def server(self) -> str:
        """The first server's URL, which may be relative."""
        servers = self._whole.get("servers")
        first = _mapping(servers[0] if isinstance(servers, list) and servers else None)
        url = str(first.get("url") or "/")
        for name, variable in _mapping(first.get("variables")).items():
            url = url.replace(f"{{{name}}}", str(_mapping(variable).get("default", "")))
        return url

    def operation(self, name: str) -> Operation:
        """Each is parsed by itself, so that a fault in a part that no listed tool uses does no harm."""
        (path, method), *others = self.routes[name]
        if others:
            raise UsageError(f"{path} and {others[0][0]} both have this operationId. Rename one.")
        item = resolve_ref(self._whole["paths"][path], self._whole)
        written = {key: _mapping(item[method]).get(key) for key in ("summary", "description", "requestBody")}
        written["parameters"] = declared = self._parameters(item, _mapping(item[method]))
        media_type, content = self._content(resolve_ref(written["requestBody"], self._whole))
        written["requestBody"] = content
        parsed = _parse(path, method, written)
        parameters = list(map(_parameter, parsed.parameters, declared))
        for missing in sorted({*re.findall(r"\{(.*?)\}", path)} - {p.name for p in parameters if p.location == "path"}):
            raise UsageError(f"the parameter {missing} is in the path but is not declared. Declare it.")
        body = content and Body(media_type, parsed.requestBody.required, content["content"][media_type]["schema"])
        description = "\n".join(dict.fromkeys(filter(None, [parsed.summary, parsed.description])))
        return Operation(method.upper(), path, description, parameters, body or None)

    def _parameters(self, item: Schema, operation: Schema) -> list[Schema]:
        """The operation's own replace those of its path."""
        found = {}
        for listed in (item.get("parameters") or [], operation.get("parameters") or []):
            if not isinstance(listed, list):
                raise UsageError("its parameters must be a list.")
            for each in (_mapping(resolve_ref(parameter, self._whole)) for parameter in listed):
                if not isinstance(each.get("schema"), dict):
                    raise UsageError(f"the parameter {each.get('name')} has no schema. Give it one.")
                schema = inline_refs(each["schema"], self._whole)
                found[str(each.get("name")), str(each.get("in"))] = each | {"schema": schema, "examples": None}
        return list(found.values())

    def _content(self, body: Any) -> tuple[str, Schema | None]:
        if body is None:
            return "", None
        content = _mapping(_mapping(body).get("content"))
        usable = [kind for kind in content if "json" in kind] or [kind for kind in content if kind == FORM]
        if not usable:
            raise UsageError(f"its body is {' or '.join(content) or 'empty'}. Only JSON and forms can be sent.")
        schema = _writable(inline_refs(_mapping(_mapping(content[usable[0]]).get("schema")), self._whole))
        return usable[0], {"required": body.get("required", False), "content": {usable[0]: {"schema": schema}}}


def _parse(path: str, method: str, operation: Schema) -> Any:
    """Strictly. OpenAPISpec's own loaders would silently drop each part that this reports."""
    document = {"info": {"title": "", "version": ""}, "paths": {path: {method: operation}}}
    try:
        return OpenAPISpec.model_validate(document).get_operation(path, method)
    except ValidationError as error:
        problem = max(error.errors(), key=lambda each: len(each["loc"]))
        keys = [key for key in problem["loc"][3:] if not re.fullmatch(r"Reference|Schema|Parameter|.*\[.*", str(key))]
        if keys[0] == "parameters":
            keys[:2] = [f"the parameter {operation['parameters'][keys[1]].get('name')}"]
        where = ".".join(map(str, keys))
        raise UsageError(f"{where} is not valid, and would be dropped: {problem['msg']}. Fix the document.") from error


def _parameter(parsed: Any, written: Schema) -> Parameter:
    location = parsed.param_in.value
    styles = _STYLES.get(location, ["simple" if location == "header" else "form"])
    if (style := parsed.style or styles[0]) not in styles:
        raise UsageError(f"the parameter {parsed.name} has the style {style}. Use {' or '.join(styles)}.")
    schema = written["schema"] | ({"description": parsed.description} if parsed.description else {})
    explode = bool(written.get("explode", style == "form"))
    return Parameter(parsed.name, location, parsed.required or location == "path", schema, style, explode)


def _writable(schema: Schema) -> Schema:
    """Without the fields that only the server sets."""
    schema = map_children(schema, _writable)
    fixed = [name for name, each in _mapping(schema.get("properties")).items() if _mapping(each).get("readOnly")]
    for name in fixed:
        del schema["properties"][name]
    if isinstance(schema.get("required"), list):
        schema["required"] = [name for name in schema["required"] if name not in fixed]
    return schema


def _mapping(value: Any) -> Schema:
    return value if isinstance(value, dict) else {}
