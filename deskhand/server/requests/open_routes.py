"""The allow-list of the LangGraph server's routes. Any other is closed, so one added by an upgrade is too."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol
from uuid import UUID

from langgraph.constants import END
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskhand.server.graph import NO_STATE_WRITES
from deskhand.server.requests.guard import PERSON
from deskhand.server.requests.http_errors import asked_language, refusal
from deskhand.server.requests.inputs import owner_of
from deskhand.server.service import service
from graphs.threads import resolve_thread
from state.errors import DeskhandError, NotAllowedError, UsageError
from state.i18n import msg
from state.runs import Person

MOST_LISTED = 200
_THREAD = "/threads/[^/]+"
_OPEN = {
    "GET": [
        "/(ok|info|openapi.json)",
        "/assistants/[^/]+(/graph|/schemas|/subgraphs)?",
        f"{_THREAD}(/state(/[^/]+)?|/history|/stream|/runs(/[^/]+(/join|/stream)?)?)?",
    ],
    "POST": [
        "/assistants/(search|count|[^/]+/versions)",
        "/threads(/search|/count)?",
        f"{_THREAD}/(state/checkpoint|history|runs(/stream|/wait|/[^/]+/cancel)?)",
    ],
    "PATCH": [_THREAD],
    "DELETE": [f"{_THREAD}(/runs/[^/]+)?"],
}
_WHY_CLOSED = {
    ".*/crons.*": msg("Deskhand has no crons. Schedule the deskhand command instead."),
    "/runs.*": msg("A run needs a thread, where it can wait for a decision. Create one first."),
    "/threads/.*/(state|copy)": NO_STATE_WRITES,
    "/assistants.*": msg('There is one assistant, "agent". Choose a desk in the input.'),
    ".*": msg("Deskhand keeps this route closed. docs/server.md lists the open ones."),
}


class ThreadRows(Protocol):
    """A server's own list of threads, which follows the ledger."""

    async def restore(self, thread: str, for_run: bool) -> None: ...

    async def restore_listing(self, person: Person) -> None: ...


class OpenRoutes:
    """The ASGI middleware that lets only listed routes through."""

    def __init__(self, app: ASGIApp, is_ours: Callable[[str], bool], rows: ThreadRows) -> None:
        self._app = app
        self._rows = rows
        self._is_ours = is_ours

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] != "OPTIONS" and not self._is_ours(scope["path"]):
            try:
                request = Request(scope, receive)
                if await _marks_as_resolved(request):
                    resolved = await run_in_threadpool(_resolve, scope[PERSON], scope["path"].split("/")[2])
                    return await JSONResponse({"checkpoint": resolved})(scope, receive, send)
                receive = await _prepare(request, self._rows)
            except DeskhandError as error:
                return await refusal(error, asked_language(scope))(scope, receive, send)
        return await self._app(scope, receive, send)


async def _marks_as_resolved(request: Request) -> bool:
    """Agent Inbox does so by writing no state, as the graph's end. Any other write of state stays closed."""
    if request.method != "POST" or not re.fullmatch(f"{_THREAD}/state", request.scope["path"]):
        return False
    with suppress(ValueError, AttributeError, RecursionError):
        return {key: value for key, value in (await request.json()).items() if value} == {"as_node": END}
    return False


def _resolve(person: Person, named: str) -> dict[str, Any]:
    thread = canonical_uuid(named)
    owner_of(service(), person, thread)
    resolve_thread(service(), person, thread)
    return service().graph.get_state({"configurable": {"thread_id": thread}}).config["configurable"]


async def _prepare(request: Request, rows: ThreadRows) -> Receive:
    method, path = request.method, request.scope["path"]
    if not any(re.fullmatch(route, path) for route in _OPEN.get("GET" if method == "HEAD" else method, ())):
        raise NotAllowedError(next(why for route, why in _WHY_CLOSED.items() if re.fullmatch(route, path, re.DOTALL)))
    if path == "/threads":
        return await _without_supersteps(request)
    if path in ("/threads/search", "/threads/count"):
        await rows.restore_listing(request.scope[PERSON])
    elif re.match(_THREAD, path):
        thread, for_run = canonical_uuid(path.split("/")[2]), method == "POST" and "/runs" in path
        if not for_run:  # A stream would send 200 before the auth hook is asked.
            await run_in_threadpool(owner_of, service(), request.scope[PERSON], thread)
        await rows.restore(thread, for_run)
    return request.receive


def canonical_uuid(text: str) -> str:
    try:
        return str(UUID(text))
    except ValueError:
        raise UsageError(msg("A thread's id must be a UUID, which {text} is not.", text=text)) from None


async def _without_supersteps(request: Request) -> Receive:
    """The graph factory would refuse them too, but the server reports that with status 201."""
    body = await request.body()
    with suppress(ValueError, AttributeError, RecursionError):
        if json.loads(body).get("supersteps"):
            raise NotAllowedError(NO_STATE_WRITES)
    return replaying(body, request.receive)


def replaying(body: bytes, afterwards: Receive) -> Receive:
    """For a request whose body has been read."""
    unread = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await afterwards()

    return receive
