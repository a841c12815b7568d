"""Reads an OpenAPI document's outline, and each operation by itself."""

import json
import re
from typing import Any

from pydantic_core import to_jsonable_python
from yaml import YAMLError

from state.errors import UsageError
from state.i18n import msg
from state.yaml_files.load import load
from tools.schemas import Schema
from tools.sources.base import one_line
from tools.sources.json_refs import resolve_ref
from tools.sources.openapi.inputs import METHODS, as_mapping, read_inputs
from tools.sources.openapi.operation import Operation, Outline

_HTML_TAG = re.compile(r"</?(?:p|a|code|em|strong|b|i|ul|ol|li|br)\b[^<>]*>")


def is_json_text(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def parse(content: bytes) -> Any:
    try:
        return json.loads(content) if is_json_text(content) else to_jsonable_python(load(content))
    except (ValueError, YAMLError) as error:
        raise UsageError(msg("this is neither JSON nor YAML: {cause}", cause=one_line(str(error)))) from error


class Document:
    """A parsed OpenAPI document. Its methods raise UsageError with what to change."""

    def __init__(self, whole: Any) -> None:
        if not isinstance(whole, dict) or not str(whole.get("openapi")).startswith("3."):
            raise UsageError(msg("this is not an OpenAPI 3 document. A Swagger 2 one must be converted first."))
        self._whole = whole
        paths = {path: item for path, item in as_mapping(whole.get("paths")).items() if not path.startswith("x-")}
        self._paths = {path: as_mapping(resolve_ref(item, whole)) for path, item in paths.items()}
        self._routes: dict[str, list[tuple[str, str]]] = {}
        for path, item in self._paths.items():
            for method in filter(METHODS.__contains__, item):
                name = as_mapping(item[method]).get("operationId") or "_".join([method, *re.findall(r"\w+", path)])
                self._routes.setdefault(str(name), []).append((path, method))

    @property
    def title(self) -> str:
        return one_line(str(as_mapping(self._whole.get("info")).get("title") or ""))

    def outline(self) -> Outline:
        summaries = {name: self._description(*routes[0]).partition("\n")[0] for name, routes in self._routes.items()}
        return Outline(_servers(self._whole) or ["/"], list(self._paths), summaries)

    def security(self) -> dict[str, Schema]:
        """The schemes of one way to log in that the document requires or else defines: a token, or the first."""
        defined = as_mapping(as_mapping(self._whole.get("components")).get("securitySchemes"))
        schemes = {name: as_mapping(resolve_ref(scheme, self._whole)) for name, scheme in defined.items()}
        required = self._whole.get("security")
        ways = list(filter(None, map(as_mapping, required if isinstance(required, list) else [])))
        logins = [{name: schemes[name] for name in way if name in schemes} for way in ways or ([n] for n in schemes)]
        tokens = (each for each in logins if [str(one.get("scheme")).lower() for one in each.values()] == ["bearer"])
        return next(tokens, logins[0] if logins else {})

    def operation(self, name: str) -> Operation:
        """Each is parsed by itself, so that a fault in a part that no listed tool uses does no harm."""
        (path, method), *others = self._routes[name]
        if others:
            raise UsageError(
                msg("{path} and {other} both have this operationId. Rename one.", path=path, other=others[0][0])
            )
        item = self._paths[path]
        parameters, body = read_inputs(self._whole, path, item, method)
        servers = _servers(as_mapping(item[method])) or _servers(item)
        redirects = "302" in as_mapping(as_mapping(item[method]).get("responses"))
        return Operation(method.upper(), path, self._description(path, method), parameters, body, servers, redirects)

    def _description(self, path: str, method: str) -> str:
        written = (as_mapping(self._paths[path][method]).get(key) for key in ("summary", "description"))
        return "\n".join(dict.fromkeys(_HTML_TAG.sub("", str(each)).strip() for each in written if each))


def _servers(holder: Schema) -> list[str]:
    """With each variable at its default."""
    urls, servers = [], holder.get("servers")
    for server in map(as_mapping, servers if isinstance(servers, list) else ()):
        url = str(server.get("url") or "/")
        for name, variable in as_mapping(server.get("variables")).items():
            url = url.replace(f"{{{name}}}", str(as_mapping(variable).get("default", "")))
        urls.append(url)
    return urls
