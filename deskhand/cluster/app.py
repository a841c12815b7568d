"""One instance's app. Deskhand's checks stand outside Aegra, whose hooks cannot change a run's input."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager

from aegra_api.core.auth_middleware import get_auth_instance
from aegra_api.main import app as aegra
from aegra_api.settings import settings as aegra_settings
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from deskhand.cluster import rows
from deskhand.cluster.admission import AdmissionMiddleware
from deskhand.cluster.identity import auth
from deskhand.cluster.ordering import run_each_thread_in_order
from deskhand.cluster.work import QueuedRuns
from deskhand.console.app import console_in_background, console_routes, is_console, is_page
from deskhand.console.calls import Console
from deskhand.server.home import Home, HomeCheck
from deskhand.server.requests.guard import Guard
from deskhand.server.requests.open_routes import OpenRoutes
from deskhand.server.requests.public_access import PublicAccess
from deskhand.server.requests.shown import NoteShown
from deskhand.server.requests.tokens import Tokens
from deskhand.server.service import service
from deskhand.server.welcome import console_link
from deskhand.services.indexing import upkeep_in_background
from state.errors import DeskhandError
from state.i18n import localized, msg, system_language

SPARE_THREADS = 8


def instance(url: str) -> Starlette:
    if get_auth_instance() is not auth:  # It would take everyone for one anonymous user.
        raise DeskhandError(
            msg("Aegra could not load Deskhand's auth hook. Reinstall Deskhand with its `cluster` extra.")
        )
    tokens = Tokens(service().settings.home, service().ledger)
    link = console_link(url, tokens.owners())
    greeting = msg("This instance is ready.\n\n  API:     {url}\n  Console: {link}", url=url, link=link)
    service().graph  # noqa: B018  # Built now, since it takes the lock that the lifespan holds.
    run_each_thread_in_order()
    console = Console(service(), QueuedRuns(service()))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        jobs = aegra_settings.worker.WORKER_COUNT * aegra_settings.worker.N_JOBS_PER_WORKER
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(jobs + SPARE_THREADS))  # Nodes run there.
        async with AsyncExitStack() as started:
            with service().ledger.locks.hold("migration"):  # Two instances cannot both make Aegra's tables.
                await started.enter_async_context(aegra.router.lifespan_context(aegra))
            started.enter_context(upkeep_in_background(service().services))
            started.enter_context(console_in_background(console, url))
            print(localized("\n" + greeting + "\n", system_language()), flush=True)
            yield

    app = Starlette(
        routes=[
            Route("/ok", lambda _: JSONResponse({"ok": True})),
            *console_routes(console),
            Mount("/", AdmissionMiddleware(aegra)),
        ],
        middleware=[
            Middleware(HomeCheck, Home(service().settings)),
            Middleware(
                Guard, tokens, PublicAccess(service().settings), is_public=lambda path: path == "/ok" or is_page(path)
            ),
            Middleware(OpenRoutes, is_console, rows),
            Middleware(NoteShown, service().ledger),
        ],
        lifespan=lifespan,
    )
    app.state.queue = console.work.queue
    return app
