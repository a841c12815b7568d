"""An operation's parameters and body as one flat set of arguments, and those arguments as a request."""

import json
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode

import httpx2

from state.actions import Arguments
from state.errors import UsageError
from tools.contract import InvalidCallError
from tools.schemas import Schema
from tools.sources.auth import fits_a_header
from tools.sources.openapi.document import FORM, Operation, Parameter

IDEMPOTENCY_KEY = "Idempotency-Key"
_NEVER_THE_MODELS = {"authorization", "accept", "content-type", "content-length", "host", IDEMPOTENCY_KEY.lower()}
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}
_MORE_THAN_FIELDS = ("anyOf", "oneOf", "allOf", "additionalProperties", "patternProperties")


class RequestForm:
    """Maps a tool's flat arguments to an operation's path, query, headers and body."""

    def __init__(self, operation: Operation, base: httpx2.URL, configured_headers: Iterable[str]) -> None:
        self.operation = operation
        self.base = base
        headers = {each.name.lower() for each in operation.parameters if each.location == "header"}
        self.declares_idempotency_key = IDEMPOTENCY_KEY.lower() in headers
        taken = _NEVER_THE_MODELS | {name.lower() for name in configured_headers}
        self._parameters: dict[str, Parameter] = {}
        for each in operation.parameters:
            if {"header": each.name.lower(), "cookie": "cookie"}.get(each.location) not in taken:
                self._parameters[f"{each.location}_{each.name}" if each.name in self._parameters else each.name] = each
        self._is_flat = self._can_flatten()
        self.schema = self._schema()

    def _can_flatten(self) -> bool:
        body = self.operation.body.schema if self.operation.body else {}
        fields = body.get("properties")
        return (
            bool(fields)
            and self._parameters.keys().isdisjoint(fields or ())
            and not any(map(body.get, _MORE_THAN_FIELDS))
        )

    def _schema(self) -> Schema:
        properties = {name: each.schema for name, each in self._parameters.items()}
        required = [name for name, each in self._parameters.items() if each.required]
        if (body := self.operation.body) and self._is_flat:
            properties |= body.schema["properties"]
            required += body.schema.get("required", [])
        elif body:
            if "body" in properties:
                raise UsageError("the parameter body has the name that the request's body needs. Rename it.")
            properties["body"] = body.schema
            required += ["body"] if body.required else []
        return {"properties": properties, "required": required}

    def fill(self, args: Arguments) -> tuple[httpx2.URL, dict[str, str], dict[str, Any]]:
        """The URL, the headers, and the body as a keyword argument of a request."""
        path, headers = self.operation.path, {"Accept": "application/json, */*;q=0.5"}
        query, cookies = list(self.base.params.multi_items()), []
        for name, parameter in self._parameters.items():
            value = args.get(name)
            if parameter.location == "path":
                path = path.replace(f"{{{parameter.name}}}", _segment(name, value))
            elif value is None:
                continue
            elif parameter.location == "query":
                query += _pairs(parameter.name, value, parameter.style, parameter.explode)
            elif parameter.location == "cookie":
                cookies.append(f"{parameter.name}={quote(_joined(value), safe=',')}")
            elif fits_a_header(text := _joined(value)):
                headers[parameter.name] = text
            else:
                raise InvalidCallError(f"{name} is sent as a header, so it must be printable ASCII.")
        if cookies:
            headers["Cookie"] = "; ".join(cookies)
        root = str(self.base.copy_with(query=None, fragment=None)).rstrip("/")
        try:
            url = httpx2.URL(f"{root}/{path.lstrip('/')}" + (f"?{urlencode(query, quote_via=quote)}" if query else ""))
        except httpx2.InvalidURL as error:
            raise InvalidCallError(f"The arguments do not fit in a URL: {error}.") from error
        return url, headers, self._content(args, headers)

    def _content(self, args: Arguments, headers: dict[str, str]) -> dict[str, Any]:
        body = self.operation.body
        fields = {name: value for name, value in args.items() if name not in self._parameters}
        if body is None or not (fields or body.required):
            return {}
        value = fields if self._is_flat else fields["body"]
        headers["Content-Type"] = body.media_type
        return {"content": urlencode(_pairs("", value)) if body.media_type == FORM else json.dumps(value)}


def _segment(name: str, value: Any) -> str:
    """Many servers decode %2F before they route, so encoding alone would not keep a value in its segment."""
    text = "" if value is None else _joined(value)
    if text.partition(";")[0] in ("", ".", "..") or "/" in text or "\\" in text:
        raise InvalidCallError(f"{name} is one part of a path, so it cannot be empty, be dots or hold a slash.")
    return quote(text, safe=",")


def _pairs(name: str, value: Any, style: str = "form", explode: bool = True) -> list[tuple[str, str]]:
    if isinstance(value, dict) and (explode or style == "deepObject"):
        named = {f"{name}[{key}]" if style == "deepObject" else key: each for key, each in value.items()}
        return [(key, _text(one)) for key, each in named.items() for one in _items(each) if one is not None]
    if isinstance(value, list) and explode:
        return [(name, _text(each)) for each in value]
    return [(name, _joined(value, _DELIMITERS.get(style, ",")))]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _joined(value: Any, delimiter: str = ",") -> str:
    parts = [part for pair in value.items() for part in pair] if isinstance(value, dict) else _items(value)
    return delimiter.join(map(_text, parts))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
