"""The console's routes. `deskhand serve` runs them alone, and the LangGraph server mounts the same ones."""

import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from deskhand.backend.routes import backend_routes
from deskhand.console.api import (
    approvals,
    audit,
    decisions,
    inbox,
    library,
    memories,
    outcomes,
    overview,
    rules,
    runs,
    settings,
    staff,
    threads,
    traces,
    viewer,
)
from deskhand.console.calls import Console, Handler, api_route
from deskhand.console.work import BackgroundRuns
from deskhand.mcp.http import McpEndpoint
from deskhand.server.home import Home, HomeCheck
from deskhand.server.requests.guard import BACKEND_PATH, Guard
from deskhand.server.requests.mcp_tokens import McpTokens
from deskhand.server.requests.public_access import PublicAccess
from deskhand.server.requests.tokens import Tokens
from graphs.service import RunService
from tools.notifications.notifier import notifying_in_background

API: list[tuple[str, str, Handler]] = [
    ("GET", "/me", viewer.me),
    ("GET", "/pulse", viewer.pulse),
    ("GET", "/approvals", approvals.listing),
    ("GET", "/approvals/{action}", approvals.detail),
    ("GET", "/approvals/{action}/folders", approvals.folders),
    ("GET", "/decisions", decisions.recent),
    ("POST", "/decisions", decisions.decide),
    ("POST", "/decisions/outcomes", decisions.outcomes),
    ("GET", "/runs", runs.listing),
    ("POST", "/runs", runs.start),
    ("GET", "/runs/{run}", runs.head),
    ("GET", "/runs/{run}/outcome", outcomes.outcome),
    ("GET", "/runs/{run}/report", runs.whole_report),
    ("POST", "/runs/{run}/resume", runs.resume),
    ("POST", "/runs/{run}/stop", runs.stop),
    ("POST", "/runs/{run}/undo/preview", runs.undo_preview),
    ("POST", "/runs/{run}/undo", runs.undo),
    ("POST", "/runs/{run}/case", runs.make_case),
    ("GET", "/runs/{run}/trace", traces.page),
    ("GET", "/runs/{run}/trace.jsonl", traces.export),
    ("GET", "/runs/{run}/path", traces.path),
    ("GET", "/runs/{run}/why", traces.why),
    ("GET", "/threads", threads.listing),
    ("GET", "/threads/{thread}", threads.conversation),
    ("GET", "/staff/threads", staff.listing),
    ("GET", "/staff/threads/{thread}", staff.conversation),
    ("POST", "/staff/threads/{thread}/take-over", staff.take_over),
    ("POST", "/staff/threads/{thread}/say", staff.say),
    ("POST", "/staff/threads/{thread}/hand-back", staff.hand_back),
    ("GET", "/library", library.search),
    ("GET", "/library/note", library.note),
    ("GET", "/library/picture", library.picture),
    ("GET", "/library/inbox", inbox.listing),
    ("POST", "/library/inbox/text", inbox.paste),
    ("GET", "/library/rules", rules.listing),
    ("POST", "/library/rules", rules.add),
    ("POST", "/library/rules/remove", rules.remove),
    ("GET", "/settings", settings.current),
    ("GET", "/settings/subfolders", settings.subfolders),
    ("POST", "/settings/folders", settings.set_folders),
    ("POST", "/settings/model/names", settings.model_names),
    ("POST", "/settings/model", settings.set_model),
    ("POST", "/settings/watching", settings.set_watching),
    ("GET", "/overview", overview.figures),
    ("GET", "/audit", audit.page),
    ("GET", "/audit/export", audit.export),
    ("GET", "/memory", memories.listing),
    ("GET", "/memory/why", memories.why),
    ("POST", "/memory/add", memories.add),
    ("POST", "/memory/confirm", memories.confirm),
    ("POST", "/memory/correct", memories.correct),
    ("POST", "/memory/forget/preview", memories.forget_preview),
    ("POST", "/memory/forget", memories.forget),
]

ASSETS = Path(__file__).with_name("assets")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"  # No text can become markup, even by mistake.
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_page(path: str) -> bool:
    """The page's own files, which hold no data and so need no token."""
    return path == "/" or path.startswith("/assets/")


def is_console(path: str) -> bool:
    """With the backend's API, which goes wherever the console does."""
    return is_page(path) or path.startswith(("/api/", BACKEND_PATH))


def console_routes(console: Console) -> list[BaseRoute]:
    upload = api_route(console, "POST", "/library/inbox/file", inbox.upload, inbox.largest_file)
    api = [api_route(console, *route) for route in API]
    return [*_page_routes(), *api, upload, *backend_routes(console.service, console.work)]


@contextmanager
def console_in_background(console: Console, url: str | None) -> Iterator[None]:
    """For as long as a server runs: notify, watch the inbox if that is on, and have the figures and the index ready."""

    def get_ready() -> None:
        console.stats.by_day(1)
        console.text_index.catch_up()

    threading.Thread(target=get_ready, daemon=True).start()
    with notifying_in_background(console.service.settings, console.ledger, url), console.watching.running():
        yield


def console_app(service: RunService, url: str | None = None) -> Starlette:
    """With the MCP endpoint. `url` is where it is served, for the links in notifications."""

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with console_in_background(console, url):
            async with mcp.running():
                yield

    work = BackgroundRuns(service)
    console = Console(service, work)
    tokens, mcp = Tokens(service.settings.home, service.ledger), McpEndpoint(service, work.queue, url)
    middleware = [
        Middleware(HomeCheck, Home(service.settings)),
        Middleware(
            Guard, tokens, PublicAccess(service.settings), is_page, mcp_tokens=McpTokens(tokens, service.ledger)
        ),
    ]
    app = Starlette(routes=[*console_routes(console), mcp.route], middleware=middleware, lifespan=lifespan)
    app.state.queue = work.queue
    return app


def _page_routes() -> list[Route]:
    """Read once, so that no request's path is ever looked up on the disk."""
    found = (path for path in ASSETS.rglob("*") if path.suffix in _TYPES)
    files = {path.relative_to(ASSETS).as_posix(): (path.read_bytes(), _TYPES[path.suffix]) for path in found}

    async def asset(request: Request) -> Response:
        if file := files.get(request.path_params.get("name", "index.html")):
            return Response(file[0], 200, _PAGE_HEADERS, file[1])
        return Response(status_code=404)

    return [Route(path, asset, include_in_schema=False) for path in ("/", "/assets/{name:path}")]
