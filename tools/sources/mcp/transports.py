"""The two ways to reach an MCP server."""

import os
import re
import shlex
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from state.config.sources import McpSource
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import TryAgainError
from tools.net.http import LONGEST_CONNECT, MOST_BYTES, tls_context
from tools.sources.auth import SourceAuth, source_url
from tools.sources.base import cause_of, one_line
from tools.sources.config_location import ConfigLocation

LAST_LINES = 30
_NAMES_A_CAUSE = re.compile(
    r"[\w.]*(error|exception)( \[\w+\])?: |npm error (code|404) |\W*cause(d by)?: ", re.IGNORECASE
)


class StdioTransport:
    """Reaches an MCP server that runs as a child process."""

    def __init__(self, source: McpSource, place: ConfigLocation) -> None:
        if source.has_credentials or source.ca_file:
            raise place.wrong(msg("headers, logins and ca_file are for a URL. Give a command its secrets in env."))
        command, *args = _command_line(source.mcp, place.at("mcp"))
        args += [_filled(each, place.at("args")) for each in source.args]
        env = {name: _filled(value, place.at(f"env.{name}")) for name, value in source.env.items()}
        self._parameters = StdioServerParameters(command=command, args=args, env=env, cwd=place.config.parent)
        self._last_words = ""

    def refresh(self, anew: bool = False) -> None:
        """A child has no credentials to renew."""

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        # Its stderr may hold secrets or escape sequences, so it goes to a file and not to the terminal.
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            try:
                yield stdio_client(self._parameters, errlog=log)
            finally:
                log.seek(0)
                self._last_words = _cause_in(log.read())

    def failure(self, error: Exception) -> DeskhandError:
        cause = self._last_words or cause_of(error)
        advice = msg("Check its command, and that `env` has the variables that it needs.")
        return TryAgainError(
            msg(
                "The MCP server {command} did not start ({cause}). {advice}",
                command=self._parameters.command,
                cause=cause,
                advice=advice,
            )
        )


def _cause_in(log: str) -> str:
    """Python ends on the error. Node goes on to a stack and its version, npm to a log's name, and uv to a hint."""
    lines = log.strip().splitlines()[-LAST_LINES:] or [""]
    return one_line(next(filter(_NAMES_A_CAUSE.match, reversed(lines)), lines[-1]))


def words_of(command: str, folder: Path, place: ConfigLocation) -> list[str]:
    """The name of a file in `folder` is one word, even with spaces."""
    if os.path.isfile(folder / os.path.expanduser(command)):  # noqa: PTH111, PTH113 (pathlib raises on a long line)
        return [command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # A backslash and an apostrophe belong to the path there.
        words.escape, words.quotes = "", '"'
    try:
        first, *rest = words
    except ValueError as error:
        raise place.wrong(
            msg("this is not a command line ({error}). Put its arguments under args.", error=error)
        ) from error
    return [first, *rest]


def _command_line(written: str, place: ConfigLocation) -> list[str]:
    first, *rest = words_of(written, place.config.parent, place)
    first = place.expand(first, secret=False)
    program = [sys.executable, str(place.file(first))] if first.endswith(".py") else [first]
    return [*program, *(_filled(each, place) for each in rest)]


def _filled(written: str, place: ConfigLocation) -> str:
    """A path such as ${HOME}/notes is no secret, and redacting it would spoil the paths in results."""
    is_path = os.path.exists(place.expand(written, secret=False))  # noqa: PTH110 (Path.exists raises on a long token)
    return place.expand(written, secret=not is_path)


class HttpTransport:
    """Reaches an MCP server over HTTP."""

    def __init__(self, source: McpSource, place: ConfigLocation) -> None:
        if source.args or source.env:
            raise place.wrong(msg("args and env are for a command. Give a URL its secrets as headers or bearer."))
        self._url = source_url(source.mcp, place.at("mcp"))
        self._access = SourceAuth(source, place)
        self._seconds = source.start_timeout
        self._headers = httpx2.Headers()
        self._status = 0

    def refresh(self, anew: bool = False) -> None:
        if anew:
            self._access.forget_token()
            self._status = 0
        self._headers = self._access.headers(time.monotonic() + self._seconds)

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        """The transport follows redirects only within the origin."""

        async def sign(request: httpx2.Request) -> None:
            request.headers.update(self._headers)

        async def note(response: httpx2.Response) -> None:
            self._status = response.status_code

        async with httpx2.AsyncClient(
            verify=tls_context(self._access.ca_file),
            timeout=httpx2.Timeout(None, connect=LONGEST_CONNECT),
            event_hooks={"request": [sign], "response": [note]},
        ) as http:
            yield streamable_http_client(
                str(self._url), http_client=http, max_sse_event_size=MOST_BYTES, keep_open_on_network_error=True
            )

    def failure(self, error: Exception) -> DeskhandError:
        server = msg("The MCP server at {host}", host=self._url.netloc.decode())
        if self._status in (401, 403):
            return DeskhandError(
                msg(
                    "{server} answered HTTP {status}. Check the source's credentials.",
                    server=server,
                    status=self._status,
                )
            )
        cause = f"HTTP {self._status}" if self._status >= 300 else cause_of(error)
        return TryAgainError(
            msg("{server} cannot be reached ({cause}). Check that it is running.", server=server, cause=cause)
        )
