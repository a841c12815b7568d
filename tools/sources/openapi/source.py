"""The operations of an HTTP API as tools."""

import json
import time
from functools import partial
from typing import Any

import httpx2

from state.actions import Arguments, Result
from state.config.sources import OpenApiSource
from state.errors import DeskhandError, UsageError
from tools.contract import Attempt, OutcomeUnknownError, TryAgainError, UnclearAnswerError
from tools.net.http import MOST_BYTES, NOT_TAKEN_UP, Reply, same_origin, web_address
from tools.sources.auth import SAFE_METHODS, SourceAuth, source_url
from tools.sources.base import SchemaTool, SourceError, SourceTools, one_line
from tools.sources.config_location import ConfigLocation
from tools.sources.openapi.document import Document
from tools.sources.openapi.request import IDEMPOTENCY_KEY, RequestForm

LOAD_SECONDS = 20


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
        document = Document(content)
    except UsageError as error:
        raise here.wrong(str(error)) from error
    if base is None:
        base = web_address(document.server(), origin)
        if base is None:
            raise place.wrong("the document names no server. Add base_url.")
        if origin and source.has_credentials and not same_origin(base, origin):
            raise place.wrong(f"the document would send your credentials to {base}. If that is right, add base_url.")

    def make(name: str) -> SchemaTool:
        return ApiTool(name, RequestForm(document.operation(name), base, source.headers), access)

    return SourceTools(
        {name: partial(make, name) for name in document.routes},
        lambda: access.send("HEAD", base, time.monotonic() + LOAD_SECONDS, {}),
    )


def _download(url: httpx2.URL, access: SourceAuth, place: ConfigLocation) -> bytes:
    try:
        reply = access.send("GET", url, time.monotonic() + LOAD_SECONDS, {})
    except DeskhandError as error:
        raise SourceError(f"{place}: {error}") from error
    if reply.status != 200:
        raise SourceError(f"{place}: {url.host} answered {reply.status_line}. Check the address and credentials.")
    if not reply.whole:
        raise place.wrong(f"the document is larger than {MOST_BYTES // 10**6} MB. Save it, and name the file.")
    return reply.body


class ApiTool(SchemaTool):
    """A tool that calls one operation of an HTTP API."""

    def __init__(self, name: str, form: RequestForm, access: SourceAuth) -> None:
        operation = form.operation
        super().__init__(name, operation.description or f"{operation.method} {operation.path}", form.schema)
        self._form = form
        self._access = access
        self._is_safe = operation.method in SAFE_METHODS
        self.target = f"{operation.method} {form.base.netloc.decode()} {operation.path}"
        self.idempotent = self._is_safe or form.declares_idempotency_key

    def validate(self, args: Arguments) -> Arguments:
        valid = super().validate(args)
        self._form.fill(valid)  # What cannot be sent is refused before anyone is asked.
        return valid

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        url, headers, body = self._form.fill(args)
        if not self._is_safe or self._form.declares_idempotency_key:
            headers[IDEMPOTENCY_KEY] = attempt.key
        reply = self._access.send(self._form.operation.method, url, time.monotonic() + attempt.timeout, headers, **body)
        if reply.status == 303 and not self._is_safe:  # "Done: see the outcome there."
            return Result(data={"status": reply.status, "location": reply.location})
        if reply.status >= 300:
            raise self._failure(reply)
        if reply.whole:
            return Result(data=_data(reply))
        too_large = f"The answer is larger than {MOST_BYTES // 10**6} MB."
        if self._is_safe:
            raise DeskhandError(f"{too_large} Ask for less.")
        return Result(data={"status": reply.status}, hint=too_large)

    def _failure(self, reply: Reply) -> DeskhandError:
        if reply.location:
            moved = f"{self.name} was redirected to {reply.location}, which is not followed. Check base_url."
            return DeskhandError(moved) if self._is_safe or reply.status != 302 else OutcomeUnknownError(moved)
        message = f"{self.name} got {reply.status_line}. {one_line(reply.text)}".strip()
        if reply.status in NOT_TAKEN_UP:
            return TryAgainError(message)
        if reply.status >= 500 and reply.status != 501:
            if self._is_safe:
                return TryAgainError(message)
            # Even a 503 may come from a proxy that has passed the request on to a server that is still at work.
            return UnclearAnswerError(message) if reply.status == 500 else OutcomeUnknownError(message)
        return DeskhandError(message)


def _data(reply: Reply) -> Any:
    if not reply.body:
        return {"status": reply.status}
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        return f"<{len(reply.body)} bytes>" if b"\0" in reply.body else reply.text
