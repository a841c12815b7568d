"""A first desk for an API, from its OpenAPI document. No request is made."""

from collections.abc import Sequence
from pathlib import Path

import httpx2

from state.actions import Level
from state.config.sources import OpenApiSource
from state.errors import UsageError
from state.i18n import msg
from tools.schemas import Schema
from tools.sources.auth import SAFE_METHODS
from tools.sources.draft import DeskDraft
from tools.sources.openapi.cache import CachedDocument
from tools.sources.openapi.request import RequestForm
from tools.sources.openapi.servers import other_host
from tools.sources.openapi.uploads import Uploads


def draft_desk(path: Path, name: str | None, only: Sequence[str], login: dict[str, str], home: Path) -> DeskDraft:
    path = path.expanduser().resolve()
    try:
        document = CachedDocument(path.read_bytes(), str(path), home)
    except OSError as error:
        raise UsageError(msg("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from error
    except UsageError as error:
        raise UsageError(f"{path}: " + str(error)) from error
    draft = DeskDraft.named(name, document.parsed.title)
    # The address is the user's to give: a document often names a production server, or none.
    address = draft.reference("url", document.outline.servers[0])
    draft.source |= {"openapi": str(path), "base_url": address} | login
    for scheme_name, scheme in () if login else document.parsed.security().items():
        _add_login(scheme_name, scheme, draft)
    _add_tools(document, only, draft)
    return draft


def _add_login(name: str, scheme: Schema, draft: DeskDraft) -> None:
    kind, flows, source = scheme.get("type"), scheme.get("flows"), draft.source
    if kind == "apiKey" and scheme.get("in") == "header":
        source.setdefault("headers", {})[str(scheme.get("name"))] = draft.reference(str(scheme.get("name")))
    elif kind == "apiKey" or source.keys() & {"bearer", "basic", "oauth"}:
        draft.left_out[msg("the login {name}", name=name)] = msg("add it by hand, under headers or in base_url.")
    elif kind == "http" and str(scheme.get("scheme")).lower() == "basic":
        source["basic"] = {part: draft.reference(part) for part in ("username", "password")}
    elif isinstance(flows, dict) and "clientCredentials" in flows:
        source["oauth"] = {part: draft.reference(part) for part in ("token_url", "client_id", "client_secret")}
    else:
        source["bearer"] = draft.reference("token")


def _add_tools(document: CachedDocument, only: Sequence[str], draft: DeskDraft) -> None:
    source = OpenApiSource.model_validate(draft.source)
    for name, listed in draft.choose(document.outline.summaries, only).items():
        try:
            operation = document.operation(name)
            RequestForm(operation, httpx2.URL(), source, (), Uploads())
        except UsageError as error:
            draft.left_out[name] = str(error)
            continue
        if server := other_host(operation.servers, document.outline.servers):
            address = draft.reference(f"{server.rpartition('://')[2]}_url", server)
            draft.source.setdefault("servers", {})[server] = address
        if operation.method in SAFE_METHODS:
            draft.add(listed, Level.READ)
        else:
            draft.add(listed, Level.IRREVERSIBLE if operation.method == "DELETE" else Level.BUSINESS_WRITE)
