"""One request to the console's API: who asks, with what, and how the answer is sent."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from deskhand.api.agent import Agent
from deskhand.console.library_cache import LibraryCache
from deskhand.console.work import BackgroundRuns
from deskhand.server.requests.guard import PERSON
from deskhand.server.requests.http_errors import UnavailableError, asked_language, refusal
from deskhand.services.apologies import UNAVAILABLE
from deskhand.services.watching import Watching
from graphs.service import RunService
from ledger.queries.listings import Listings, Span
from ledger.queries.stats import Stats
from ledger.queries.text_index import TextIndex
from state.errors import DeskhandError, DeskSetupError, NotAllowedError, UsageError
from state.i18n import Language, localized, msg
from state.runs import Person, Run
from state.text.validation_errors import explain

LONGEST_BODY = 2_000_000
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
M = TypeVar("M", bound=BaseModel)


class Form(BaseModel):
    """Base class of a request's body or query. An unknown key is refused, so a request cannot claim to be someone."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Dates(Form):
    """A query's first moment, and the one before which it ends. The page knows where the reader's days begin."""

    since: float | None = None
    until: float | None = None

    @property
    def span(self) -> Span:
        return self.since, self.until


class Console:
    """The services that all of the console's requests share."""

    def __init__(self, service: RunService, work: BackgroundRuns) -> None:
        self.service = service
        self.ledger = service.ledger
        self.listings = Listings(service.ledger)
        self.stats = Stats(service.ledger.database)
        self.text_index = TextIndex(service.ledger.database)
        self.library = LibraryCache(service)
        self.watching = Watching(service)
        self.work = work


@dataclass(frozen=True)
class ApiCall:
    """One authenticated request, with its path, query and body."""

    person: Person
    path: dict[str, Any]
    parameters: dict[str, str]
    content: bytes
    language: Language

    @property
    def user(self) -> str:
        """Whose records are asked for. Empty means everyone's, which only the owner gets."""
        return self.parameters.get("user") or ("" if self.person.is_owner else self.person.name)

    def agent(self, console: Console) -> Agent:
        return Agent(console.service, self.person.name)

    def run(self, console: Console) -> Run:
        return console.service.run(self.person, self.path["run"])

    def query(self, form: type[M]) -> M:
        given = {name: value for name, value in self.parameters.items() if value and name != "user"}
        return _checked(form, lambda: form.model_validate(given))

    def body(self, form: type[M]) -> M:
        return parsed(form, self.content)


@dataclass(frozen=True)
class QueuedResponse:
    """A handler's work that may wait for a conversation, and so must not keep one of the handlers' threads."""

    outcome: Future[Any]
    answer: Callable[[Any], object] = lambda result: result


Handler = Callable[[Console, ApiCall], object]


def parsed(form: type[M], content: bytes) -> M:
    return _checked(form, lambda: form.model_validate_json(content or b"{}"))


def _checked(form: type[M], read: Callable[[], M]) -> M:
    try:
        return read()
    except ValidationError as error:
        raise UsageError(msg("The request is wrong: {problem}", problem=explain(error, form.model_fields))) from error


def json_response(value: object, language: Language = "en") -> Response:
    return Response(to_json(localized(value, language)), 200, HEADERS, "application/json")


def download(name: str, media_type: str, pieces: Iterable[str]) -> Response:
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(pieces, media_type=media_type, headers=headers)


def api_route(
    console: Console,
    method: str,
    path: str,
    handler: Handler,
    longest_body: Callable[[Console, Person], int] | None = None,
) -> Route:
    """Handlers are synchronous, like the ledger, and run off the event loop."""

    def answer(call: ApiCall) -> Response | QueuedResponse:
        if call.user and not call.person.may_see(call.user):
            raise NotAllowedError(msg("{name} may not read {user}'s records.", name=call.person.name, user=call.user))
        found = handler(console, call)
        return found if isinstance(found, Response | QueuedResponse) else json_response(found, call.language)

    async def endpoint(request: Request) -> Response:
        person, language = request.scope[PERSON], asked_language(request.scope)
        try:
            content = await read_body(request, longest_body(console, person) if longest_body else LONGEST_BODY)
            call = ApiCall(person, request.path_params, dict(request.query_params), content, language)
            found = await run_in_threadpool(answer, call)
            if isinstance(found, Response):
                return found
            ended = await asyncio.wrap_future(found.outcome)
            return json_response(await run_in_threadpool(found.answer, ended), language)
        except DeskSetupError as error:
            return refusal(error if person.is_owner else UnavailableError(UNAVAILABLE), language)
        except DeskhandError as error:
            return refusal(error, language)

    return Route(f"/api{path}", endpoint, methods=[method], include_in_schema=False)


async def read_body(request: Request, longest: int = LONGEST_BODY) -> bytes:
    content, stated = bytearray(), request.headers.get("content-length", "")
    too_long = UsageError(msg("The request is longer than the limit of {limit:,} bytes.", limit=longest))
    if stated.isdecimal() and int(stated) > longest:
        raise too_long
    try:
        async for piece in request.stream():
            content += piece
            if len(content) > longest:
                raise too_long
    except ClientDisconnect:
        raise UsageError(msg("The request broke off.")) from None
    return bytes(content)
