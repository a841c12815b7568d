"""One MCP server's session: opened on first use, opened again when it has died, and closed with the process."""

import atexit
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import cast

import anyio
from anyio.abc import TaskStatus
from mcp import Client
from mcp.types import Tool

from state.config.sources import McpSource
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import TryAgainError
from tools.net.event_loop import event_loop
from tools.sources.base import cause_of
from tools.sources.config_location import ConfigLocation
from tools.sources.mcp.transports import HttpTransport, StdioTransport

CLOSE_SECONDS = 8
MOST_PAGES = 100

logging.getLogger("mcp").addHandler(logging.NullHandler())  # It logs with stack traces what is reported here anyway.


class McpSession:
    """The connection to one MCP server."""

    def __init__(self, source: McpSource, place: ConfigLocation) -> None:
        self._link = (
            HttpTransport(source, place) if place.at("mcp").is_url(source.mcp) else StdioTransport(source, place)
        )
        self._start_timeout = source.start_timeout
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._in_flight: set[int] = set()
        self._ended = threading.Event()
        self._holder: Future[None] | None = None
        atexit.register(self.close)

    @contextmanager
    def session(self) -> Iterator[Client]:
        """One that has just answered. A call to a dead one could not be told from a call that was cut off."""
        with self._lock:
            client = self._client = self._answering() or self._open()
            self._in_flight.add(threading.get_ident())
        try:
            yield client
        finally:
            self._in_flight.discard(threading.get_ident())

    def tools(self) -> list[Tool]:
        with self.session() as client:
            try:
                return event_loop().call(self._list, client)
            except Exception as error:
                raise DeskhandError(
                    msg("The MCP server did not list its tools ({cause}).", cause=cause_of(error))
                ) from error

    def server_name(self) -> str:
        with self.session() as client:
            return client.server_info.name if client.server_info else ""

    def _answering(self) -> Client | None:
        if self._client is None:
            return None
        self._link.refresh()
        try:
            event_loop().call(self._probe, self._client)
        except Exception as error:
            if self._in_flight:  # It may only be busy, and a restart would cut that call off.
                raise TryAgainError(msg("The MCP server is busy with another call.")) from error
            self.close()
        return self._client

    def _open(self) -> Client:
        self._link.refresh(anew=True)
        self._ended = threading.Event()
        try:
            self._holder, client = event_loop().start_task(self._hold, self._ended)
        except Exception as error:
            raise self._link.failure(error) from error
        return cast(Client, client)

    async def _hold(self, ended: threading.Event, *, task_status: TaskStatus[Client]) -> None:
        try:
            with anyio.fail_after(self._start_timeout) as starting:
                async with self._link.transport() as transport, Client(transport, cache=None) as client:
                    starting.deadline = float("inf")
                    task_status.started(client)
                    await anyio.sleep_forever()
        finally:
            ended.set()

    async def _probe(self, client: Client) -> None:
        with anyio.fail_after(self._start_timeout):
            await client.list_tools()  # The protocol no longer has a ping.

    async def _list(self, client: Client) -> list[Tool]:
        tools, cursor = [], None
        with anyio.fail_after(self._start_timeout):
            for _ in range(MOST_PAGES):
                page = await client.list_tools(cursor=cursor)
                tools += page.tools
                if not (cursor := page.next_cursor):
                    break
        return tools

    def close(self) -> None:
        """The transport closes a child's stdin, then ends it and its own children."""
        if self._holder:
            self._holder.cancel()
            self._ended.wait(CLOSE_SECONDS)
        self._holder = self._client = None
