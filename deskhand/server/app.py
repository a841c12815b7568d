"""The app that the LangGraph server builds itself around, so that this middleware stands before every route."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware

from deskhand.console.app import console_in_background, console_routes, is_console, is_page
from deskhand.console.calls import Console
from deskhand.console.work import BackgroundRuns
from deskhand.server import thread_rows
from deskhand.server.dev_queue import skip_busy_threads
from deskhand.server.home import Home, HomeCheck
from deskhand.server.launch import raise_file_limit
from deskhand.server.requests.guard import Guard
from deskhand.server.requests.open_routes import OpenRoutes
from deskhand.server.requests.public_access import PublicAccess
from deskhand.server.requests.shown import NoteShown
from deskhand.server.requests.tokens import Tokens
from deskhand.server.service import service
from deskhand.server.welcome import welcome
from deskhand.services.indexing import upkeep_in_background
from state.i18n import localized, system_language

console = Console(service(), BackgroundRuns(service()))
tokens = Tokens(service().settings.home, service().ledger)
greeting = welcome(os.environ["LANGGRAPH_API_URL"], tokens.owners())
service().graph  # noqa: B018  # Built now: it opens files, which the server forbids once it runs.
thread_rows.keep_in_memory_only()
skip_busy_threads()
raise_file_limit()
logging.getLogger().setLevel(os.environ.get("LOG_LEVEL", "WARNING").upper())  # INFO would bury the welcome.


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    print(localized(greeting, system_language()), flush=True)
    with upkeep_in_background(service().services), console_in_background(console, os.environ["LANGGRAPH_API_URL"]):
        yield


app = Starlette(
    routes=console_routes(console),
    middleware=[
        Middleware(HomeCheck, Home(service().settings)),
        Middleware(
            Guard,
            tokens,
            PublicAccess(service().settings),
            is_public=lambda path: path == "/ok" or is_page(path),
            is_for_studio=lambda path: not is_console(path),
        ),
        Middleware(OpenRoutes, is_console, thread_rows),
        Middleware(NoteShown, service().ledger),
    ],
    lifespan=lifespan,
)
