"""A first desk for an API, from its OpenAPI document. No request is made."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx2

from state.actions import Level
from state.errors import UsageError
from state.runs import OWNER
from tools.schemas import Schema
from tools.sources import tool_name
from tools.sources.auth import SAFE_METHODS
from tools.sources.openapi.document import Document
from tools.sources.openapi.request import RequestForm

_NAME = re.compile(r"\w[\w-]{0,63}")


@dataclass
class DeskDraft:
    """A desk's generated config, with the variables that it needs and the operations that were left out."""

    name: str
    desk: dict[str, Any] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    def reference(self, purpose: str) -> str:
        """The desk's name leads, so that a document cannot ask for a variable that holds another secret."""
        name = self.name.encode("punycode").decode()  # Two Chinese names must not give one variable.
        stem = re.sub(r"[^A-Z0-9]+", "_", f"DESK_{name}_{purpose}".upper())
        self.variables.append(stem)
        return f"${{{stem}}}"


def draft_desk(path: Path, name: str | None) -> DeskDraft:
    path = path.expanduser().resolve()
    try:
        document = Document(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
    draft = DeskDraft(name or "_".join(re.findall(r"\w+", document.title.lower()))[:40] or "api")
    if not _NAME.fullmatch(draft.name):
        raise UsageError(f"{draft.name!r} cannot be a desk's name. Use up to 64 letters, digits, _ and -.")
    # The address is the user's to give: a document often names a production server, or none.
    source = {"openapi": str(path), "base_url": draft.reference("url")}
    for scheme_name, scheme in document.security().items():
        _add_login(source, scheme_name, scheme, draft)
    if not (tools := _tools(document, draft)):
        causes = "".join(f" {operation}: {cause}" for operation, cause in draft.left_out.items())
        raise UsageError(f"{path} has no operation that can be a tool.{causes}")
    draft.desk = {
        "description": f"Works with {document.title or draft.name}.",
        "roles": [OWNER],  # Until its tools are bound to the caller, they reach every record that the key can.
        "sources": [source],
        "tools": tools,
    }
    return draft


def _add_login(source: dict[str, Any], name: str, scheme: Schema, draft: DeskDraft) -> None:
    kind, flows = scheme.get("type"), scheme.get("flows")
    if kind == "apiKey" and scheme.get("in") == "header":
        source.setdefault("headers", {})[str(scheme.get("name"))] = draft.reference(str(scheme.get("name")))
    elif kind == "apiKey" or source.keys() & {"bearer", "basic", "oauth"}:
        draft.left_out[f"the login {name}"] = "add it by hand, under headers or in base_url."
    elif kind == "http" and str(scheme.get("scheme")).lower() == "basic":
        source["basic"] = {part: draft.reference(part) for part in ("username", "password")}
    elif isinstance(flows, dict) and "clientCredentials" in flows:
        source["oauth"] = {part: draft.reference(part) for part in ("token_url", "client_id", "client_secret")}
    else:
        source["bearer"] = draft.reference("token")


def _tools(document: Document, draft: DeskDraft) -> dict[str, Any]:
    tools: dict[str, Any] = {}
    names = [tool_name(name) for name in document.routes]
    for name, listed in zip(document.routes, names, strict=True):
        try:
            if names.count(listed) > 1:
                raise UsageError(f"another operation would also be named {listed}. Give each an ASCII operationId.")
            operation = document.operation(name)
            RequestForm(operation, httpx2.URL(), ())
        except UsageError as error:
            draft.left_out[name] = str(error)
            continue
        if operation.method == "DELETE":
            tools[listed] = {"level": Level.IRREVERSIBLE.value, "enabled": False}
        else:
            tools[listed] = {"level": (Level.READ if operation.method in SAFE_METHODS else Level.BUSINESS_WRITE).value}
    return tools
