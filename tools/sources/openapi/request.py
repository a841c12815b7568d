"""An operation's parameters and body as one flat set of arguments, and those arguments as a request."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import httpx2

from state.actions import Arguments
from state.config.sources import OpenApiSource
from state.errors import UsageError
from state.i18n import msg
from tools.contract import InvalidCallError
from tools.schemas import Schema
from tools.sources.auth import SAFE_METHODS, fits_a_header
from tools.sources.openapi.bodies import body_schema, encode
from tools.sources.openapi.operation import Operation, Parameter
from tools.sources.openapi.paths import PathTemplate
from tools.sources.openapi.styles import expanded, in_query
from tools.sources.openapi.uploads import Uploads

IDEMPOTENCY_KEY = "Idempotency-Key"
_NEVER_THE_MODELS = {"authorization", "accept", "content-type", "content-length", "host", IDEMPOTENCY_KEY.lower()}
_MORE_THAN_FIELDS = ("anyOf", "oneOf", "allOf", "additionalProperties", "patternProperties")


@dataclass(frozen=True)
class Request:
    """What one call sends, apart from the credentials."""

    url: httpx2.URL
    headers: dict[str, str]
    content: bytes | None


class RequestForm:
    """Maps a tool's flat arguments to an operation's path, query, headers and body."""

    def __init__(
        self, operation: Operation, base: httpx2.URL, source: OpenApiSource, paths: Sequence[str], uploads: Uploads
    ) -> None:
        self.operation = operation
        self.base = base
        self.uploads = uploads
        self._path = PathTemplate(operation.path, paths, operation.method in SAFE_METHODS)
        self._fixed_query = [base.query.decode(), operation.path.partition("#")[0].partition("?")[2]]
        headers = {each.name.lower() for each in operation.parameters if each.location == "header"}
        self.declares_idempotency_key = IDEMPOTENCY_KEY.lower() in headers
        taken = _NEVER_THE_MODELS | {name.lower() for name in source.headers}
        self.parameters: dict[str, Parameter] = {}
        for each in operation.parameters:
            if not self._is_configured(each, taken):
                name = f"{each.location}_{each.name}" if each.name in self.parameters else each.name
                self.parameters[name] = replace(each, slashes=source.slashes.get(each.name, each.slashes))
        self._body = body_schema(operation.body, uploads) if operation.body else {}
        self._is_flat = self._can_flatten()
        self.schema = self._schema()

    def _is_configured(self, parameter: Parameter, headers: Collection[str]) -> bool:
        if parameter.location == "query":
            return parameter.name in httpx2.QueryParams("&".join(self._fixed_query))
        return {"header": parameter.name.lower(), "cookie": "cookie"}.get(parameter.location) in headers

    def _can_flatten(self) -> bool:
        body, fields = self.operation.body, self._body.get("properties")
        return (
            bool(body and (body.is_json or body.is_form) and fields)
            and self.parameters.keys().isdisjoint(fields or ())
            and not any(map(self._body.get, _MORE_THAN_FIELDS))
        )

    def _schema(self) -> Schema:
        properties = {name: each.schema for name, each in self.parameters.items()}
        required = [name for name, each in self.parameters.items() if each.required]
        if self._is_flat:
            properties |= self._body["properties"]
            required += self._body.get("required", [])
        elif body := self.operation.body:
            if "body" in properties:
                raise UsageError(msg("the parameter body has the name that the request's body needs. Rename it."))
            properties["body"] = self._body
            required += ["body"] if body.required else []
        return {"properties": properties, "required": required}

    def fill(self, args: Arguments) -> Request:
        headers = {"Accept": "application/json, */*;q=0.5"}
        in_path, query, cookies = {}, list(filter(None, self._fixed_query)), []
        for name, parameter in self.parameters.items():
            value = args.get(name)
            if parameter.location == "path":
                in_path[name] = parameter, value
            elif value is None:
                continue
            elif parameter.location == "query":
                query += in_query(parameter.name, value, parameter.style)
            elif parameter.location == "cookie":
                cookies += in_query(parameter.name, value, parameter.style)
            elif fits_a_header(text := expanded(parameter.name, value, parameter.style)):
                headers[parameter.name] = text
            else:
                raise InvalidCallError(msg("{name} is sent as a header, so it must be printable ASCII.", name=name))
        if cookies:
            headers["Cookie"] = "; ".join(cookies)
        root, path = str(self.base.copy_with(query=None, fragment=None)).rstrip("/"), self._path.fill(in_path)
        try:
            url = httpx2.URL(f"{root}/{path.lstrip('/')}" + (f"?{'&'.join(query)}" if query else ""))
        except httpx2.InvalidURL as error:
            raise InvalidCallError(msg("The arguments do not fit in a URL: {error}.", error=error)) from error
        body = self.operation.body
        fields = {name: value for name, value in args.items() if name not in self.parameters}
        if body is None or not (fields or body.required):
            return Request(url, headers, None)
        headers["Content-Type"], content = encode(body, fields if self._is_flat else fields["body"], self.uploads)
        return Request(url, headers, content)
