"""The backend's routes, which every server mounts. A handler checks the request and returns the work that is left."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from deskhand.backend.conversation import Conversation
from deskhand.backend.stream import streamed
from deskhand.backend.turns import Turn
from deskhand.console.calls import HEADERS, Form, json_response, parsed, read_body
from deskhand.console.work import BackgroundRuns
from deskhand.server.requests.guard import BACKEND, BACKEND_PATH
from deskhand.server.requests.http_errors import BusyError, asked_language, refusal
from graphs.service import RunService
from state.actions import Decision
from state.errors import DeskhandError
from state.i18n import msg

_THREAD = BACKEND_PATH + "customers/{customer}/threads/{thread}"
_STREAM = "text/event-stream"


class _RemainingWork(NamedTuple):
    work: Callable[[], Turn]
    decided_run: str | None = None  # Its decision is on record, so it must go on even if the queue is full.
    keep: Callable[[], None] | None = None  # Puts it on record, for a server that stops before it starts.


Handler = Callable[[Conversation, str, bytes], _RemainingWork]


class MessageForm(Form):
    """The body of a customer's message."""

    text: str
    desk: str | None = None
    key: str | None = Field(default=None, min_length=1)


class DecisionForm(Form):
    """The body of a customer's decision."""

    text: str = ""
    keep_both: bool = False


def _send(conversation: Conversation, _: str, body: bytes) -> _RemainingWork:
    message = parsed(MessageForm, body)
    request = conversation.request(message.text, message.desk)
    keep = partial(conversation.keep_for_later, request, message.key)
    return _RemainingWork(partial(conversation.send, request, message.key), keep=keep)


def _decide(approve: bool, conversation: Conversation, action: str, body: bytes) -> _RemainingWork:
    form = parsed(DecisionForm, body)
    decision = Decision(action=action, approve=approve, message=form.text, keep_both=form.keep_both)
    run = conversation.record(decision)
    return _RemainingWork(partial(conversation.carry_on, run), decided_run=run)


def _resume(conversation: Conversation, run: str, _: bytes) -> _RemainingWork:
    return _RemainingWork(partial(conversation.resume, conversation.own_turn(run)))


_POSTS: dict[str, Handler] = {
    "/messages": _send,
    "/requests/{id}/confirm": partial(_decide, True),
    "/requests/{id}/withdraw": partial(_decide, False),
    "/turns/{id}/resume": _resume,
}


def backend_routes(service: RunService, work: BackgroundRuns) -> list[Route]:
    async def answer(handler: Handler | None, request: Request) -> Response:
        path = request.path_params
        conversation = await run_in_threadpool(
            Conversation, service, request.scope[BACKEND], path["customer"], path["thread"]
        )
        if handler is None:
            return json_response(await run_in_threadpool(conversation.page, request.query_params.get("before")))
        rest = await run_in_threadpool(handler, conversation, path.get("id", ""), await read_body(request))
        submit = partial(work.queue.submit, conversation.customer.name, conversation.thread)
        try:
            if _STREAM in request.headers.get("accept", ""):
                # A stream says 200 before its turn starts, and its caller may then hang up.
                events = streamed(rest.work, partial(submit, keep=rest.keep))
                return StreamingResponse(events, 200, HEADERS | {"X-Accel-Buffering": "no"}, _STREAM)
            return json_response(await asyncio.wrap_future(submit(rest.work)))
        except BusyError as error:
            if not rest.decided_run:
                raise
            await run_in_threadpool(work.wake, rest.decided_run)
            raise BusyError(
                msg("The decision is recorded and will be carried out. Fetch the thread. {error}", error=error)
            ) from None

    def route(method: str, path: str, handler: Handler | None) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                return await answer(handler, request)
            except DeskhandError as error:
                return refusal(error, asked_language(request.scope))

        return Route(_THREAD + path, endpoint, methods=[method], include_in_schema=False)

    return [route("GET", "", None), *(route("POST", path, handler) for path, handler in _POSTS.items())]
