"""Uvicorn, as `deskhand serve` and `deskhand cluster` run it."""

import asyncio
import socket

import uvicorn
from starlette.applications import Starlette

from deskhand.server.launch import STOP_SECONDS, raise_file_limit
from deskhand.server.queue import TurnQueue

LAST_ANSWERS_SECONDS = 1


class HttpServer(uvicorn.Server):
    """A Uvicorn server that stops in bounded time. The app keeps its queue in `state.queue`."""

    def __init__(self, app: Starlette) -> None:
        grace = 2 * LAST_ANSWERS_SECONDS
        super().__init__(
            uvicorn.Config(app, log_level="warning", access_log=False, lifespan="on", timeout_graceful_shutdown=grace)
        )
        self._queue: TurnQueue = app.state.queue
        raise_file_limit()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await asyncio.to_thread(self._queue.close, STOP_SECONDS)
        asyncio.get_running_loop().call_later(LAST_ANSWERS_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
