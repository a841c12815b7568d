"""The operations of an HTTP API as tools."""

import hashlib
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx2

from state.actions import Arguments, Result
from state.config.sources import OpenApiSource
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from tools.contract import Attempt, InvalidCallError, Prepared
from tools.net.http import MOST_BYTES, same_origin
from tools.sources.auth import SAFE_METHODS, SourceAuth, source_url
from tools.sources.base import SchemaTool, SourceError, SourceTools
from tools.sources.config_location import ConfigLocation
from tools.sources.openapi.answers import failure_of, result_of
from tools.sources.openapi.cache import CachedDocument
from tools.sources.openapi.request import IDEMPOTENCY_KEY, Request, RequestForm
from tools.sources.openapi.servers import Servers
from tools.sources.openapi.uploads import Uploads

LOAD_SECONDS = 20
_FILE_CHANGED = msg("the file to upload has changed")


def load(source: OpenApiSource, place: ConfigLocation) -> SourceTools:
    access, here = SourceAuth(source, place), place.at("openapi")
    base = source_url(source.base_url, place.at("base_url")) if source.base_url else None
    origin = source_url(source.openapi, here) if here.is_url(source.openapi) else None
    if origin is None:
        content = here.file(source.openapi).read_bytes()
    else:
        anonymous = SourceAuth(OpenApiSource(openapi=source.openapi, ca_file=source.ca_file), place)
        content = _download(origin, access if base is None or same_origin(base, origin) else anonymous, here)
    try:
        document = CachedDocument(content, source.openapi, place.home)
    except UsageError as error:
        raise here.wrong(str(error)) from error
    outline = document.outline
    servers = Servers(source, place, outline.servers, origin)
    uploads = Uploads(_upload_folder(source.uploads, place.at("uploads")) if source.uploads else None)

    def make(name: str) -> SchemaTool:
        operation = document.operation(name)
        form = RequestForm(operation, servers.of(operation.servers), source, outline.paths, uploads)
        return ApiTool(name, form, access)

    return SourceTools(
        {name: partial(make, name) for name in outline.summaries},
        lambda: access.send("HEAD", servers.base, time.monotonic() + LOAD_SECONDS, {}),
        summaries=outline.summaries,
    )


def _download(url: httpx2.URL, access: SourceAuth, place: ConfigLocation) -> bytes:
    try:
        reply = access.send("GET", url, time.monotonic() + LOAD_SECONDS, {})
    except DeskhandError as error:
        raise SourceError(f"{place}: " + str(error)) from error
    if reply.status != 200:
        raise SourceError(
            msg(
                "{place}: {host} answered {status}. Check the address and credentials.",
                place=place,
                host=url.host,
                status=reply.status_line,
            )
        )
    if not reply.whole:
        raise place.wrong(
            msg(
                "the document is larger than {megabytes} MB. Save it, and name the file.", megabytes=MOST_BYTES // 10**6
            )
        )
    return reply.body


def _upload_folder(written: str, place: ConfigLocation) -> Path:
    folder = place.path(written)
    if not folder.is_dir():
        raise place.wrong(
            msg("there is no folder {folder}. A relative path starts at the config's folder.", folder=folder)
        )
    if place.home.is_relative_to(folder):
        raise place.wrong(
            msg(
                "{folder} holds Deskhand's own records and keys. Name a folder that has only files to send.",
                folder=folder,
            )
        )
    return folder


class ApiTool(SchemaTool):
    """A tool that calls one operation of an HTTP API."""

    def __init__(self, name: str, form: RequestForm, access: SourceAuth) -> None:
        operation = form.operation
        description = operation.description or f"{operation.method} {operation.path}"
        super().__init__(name, description, form.schema, is_checked=True)
        self._form = form
        self._access = access
        self._is_safe = operation.method in SAFE_METHODS
        self.target = f"{operation.method} {form.base.netloc.decode()} {operation.path}"
        self.idempotent = self._is_safe or form.declares_idempotency_key
        self.null_may_clear = not self._is_safe

    def validate(self, args: Arguments) -> Arguments:
        valid = super().validate(args)
        self._form.fill(valid)  # What cannot be sent is refused before anyone is asked.
        return valid

    def prepare(self, args: Arguments) -> Prepared:
        """An approval binds the bytes of a file, and not only its name."""
        prepared = super().prepare(args)
        if self._form.uploads.folder is None:
            return prepared
        return replace(prepared, change=prepared.change | {"content": _hash(self._form.fill(args))})

    def conflict(self, change: Any) -> str | None:
        try:
            is_changed = "content" in change and change["content"] != _hash(self._form.fill(change["args"]))
        except InvalidCallError:
            is_changed = True
        return super().conflict(change) or (_FILE_CHANGED if is_changed else None)

    def run(self, change: Any, attempt: Attempt) -> Result:
        request = self._form.fill(change["args"])
        if "content" in change and change["content"] != _hash(request):
            raise DeskhandError(msg("{name} was not sent: {cause}.", name=self.name, cause=_FILE_CHANGED))
        return self._send(request, attempt)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        return self._send(self._form.fill(args), attempt)

    def _send(self, request: Request, attempt: Attempt) -> Result:
        method = self._form.operation.method
        if not self._is_safe or self._form.declares_idempotency_key:
            request.headers[IDEMPOTENCY_KEY] = attempt.key
        deadline = time.monotonic() + attempt.timeout
        reply = self._access.send(method, request.url, deadline, request.headers, request.content)
        # A 303 to a write says "done: see the outcome there", and a 304 to a read says "as it was".
        is_download = reply.status == 302 and self._is_safe and self._form.operation.redirects
        if reply.status >= 300 and reply.status != (304 if self._is_safe else 303) and not is_download:
            raise failure_of(reply, self.name, self._is_safe)
        return result_of(reply, self._form, request.url)


def _hash(request: Request) -> str:
    return hashlib.sha256(request.content or b"").hexdigest()
