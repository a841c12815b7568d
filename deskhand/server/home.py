"""A server whose home is deleted still has the old files open. It must not go on as if they were kept."""

import logging

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from deskhand.server.refusals import UnavailableError, refusal
from ledger.database import LEDGER, PAIRING
from state.settings import Settings

GONE = "This server's home or ledger has been deleted, moved or replaced. Put it back, and restart the server."


class Home:
    """The home as it was when the server started."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._at_start = self._identity()
        self._is_logged = False

    def is_there(self) -> bool:
        if self._identity() == self._at_start:
            return True
        if not self._is_logged:
            self._is_logged = True
            logging.getLogger(__name__).error("%s It was in %s.", GONE, self._settings.home)
        return False

    def _identity(self) -> str | int | None:
        home = self._settings.home
        try:
            # The ledger's file is never opened here: closing it would drop SQLite's locks.
            return (home / PAIRING).read_text() if self._settings.addresses.database else (home / LEDGER).stat().st_ino
        except OSError:
            return None


class HomeCheck:
    """Answers 503 on every route, health checks too, while the home is gone."""

    def __init__(self, app: ASGIApp, home: Home) -> None:
        self._app = app
        self._home = home

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not await run_in_threadpool(self._home.is_there):
            return await refusal(UnavailableError(GONE))(scope, receive, send)
        return await self._app(scope, receive, send)
