"""Serves each desk at /mcp/DESK, behind the console's guard. The SDK is loaded when a client first comes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import anyio
from anyio.abc import TaskStatus
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from deskhand.server.queue import TurnQueue
from deskhand.server.requests.guard import PERSON
from deskhand.server.requests.http_errors import refusal
from deskhand.server.requests.mcp_tokens import MCP_GRANT, MCP_PATH, Grant
from graphs.service import RunService
from state.errors import DeskhandError, NotAllowedError, NotFoundError
from state.i18n import msg
from tools.policy.desk_access import check_may_use

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


class McpEndpoint:
    """An ASGI app for `route`. It works only inside `running`."""

    def __init__(self, service: RunService, queue: TurnQueue, console: str | None) -> None:
        self._service, self._queue, self._console = service, queue, console
        self._managers: dict[str, StreamableHTTPSessionManager] = {}
        self._starting = asyncio.Lock()
        self.route = Route(MCP_PATH + "{desk}", self, methods=["GET", "POST", "DELETE"], include_in_schema=False)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            grant = scope[MCP_GRANT] = self._grant(scope)
        except DeskhandError as error:
            return await refusal(error)(scope, receive, send)
        async with self._starting:
            if grant.desk not in self._managers:
                await run_in_threadpool(import_module, "deskhand.mcp.server")
                self._managers[grant.desk] = await self._tasks.start(self._manage, grant.desk)
        from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
        from mcp.server.auth.provider import AccessToken

        # The SDK then keeps a session, and so the forms that are open in it, from anyone else.
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=repr(grant), scopes=[]))
        return await self._managers[grant.desk].handle_request(scope, receive, send)

    def _grant(self, scope: Scope) -> Grant:
        desk, person, config = scope["path_params"]["desk"], scope[PERSON], self._service.settings.config
        grant: Grant = scope.get(MCP_GRANT) or Grant(person.name, desk)
        if grant.desk != desk:
            raise NotAllowedError(msg("This token is for {path}{desk} alone.", path=MCP_PATH, desk=grant.desk))
        if desk not in config.desks:
            raise NotFoundError(msg("There is no desk {desk}.", desk=desk))
        check_may_use(config, person, desk, None, None)  # Even the greeting holds the desk's instructions.
        return grant

    async def _manage(self, desk: str, task_status: "TaskStatus[StreamableHTTPSessionManager]") -> None:
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from deskhand.mcp.server import Context, DeskServer

        def grant_of(context: Context) -> Grant:
            assert context.request
            grant: Grant = context.request.scope[MCP_GRANT]
            return grant

        manager = StreamableHTTPSessionManager(
            DeskServer(self._service, desk, self._queue, grant_of, self._console).server
        )
        async with manager.run():
            task_status.started(manager)
            await anyio.sleep_forever()
