"""Stops a server from taking work while its home is deleted, full or damaged."""

import logging

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskhand.server.requests.http_errors import UnavailableError, asked_language, refusal
from ledger.database import LEDGER, PAIRING
from ledger.maintenance.sqlite_files import flush_wal
from ledger.maintenance.storage_errors import storage_error
from state.config.settings import Settings
from state.i18n import msg

GONE = msg("This server's home or ledger has been deleted, moved or replaced. Put it back, and restart the server.")


class Home:
    """The home as it was when the server started."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.path = settings.home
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
            return (
                (home / PAIRING).read_text() if self._settings.service_urls.database else (home / LEDGER).stat().st_ino
            )
        except OSError:
            return None


class HomeCheck:
    """Answers 503 on every route, health checks too, while the home is gone, and where it fails a request."""

    def __init__(self, app: ASGIApp, home: Home) -> None:
        self._app = app
        self._home = home
        self._writers = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if not await run_in_threadpool(self._home.is_there):
            return await refusal(UnavailableError(GONE), asked_language(scope))(scope, receive, send)
        writes = scope["method"] != "GET"
        self._writers += writes
        try:
            await self._answer(scope, receive, send)
        finally:
            self._writers -= writes
        if writes and not self._writers:  # The server may be killed before it next has anything to do.
            await run_in_threadpool(flush_wal, self._home.path)
        return None

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def sending(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except Exception as error:
            if has_begun or not (fault := await run_in_threadpool(storage_error, error, self._home.path)):
                raise
            logging.getLogger(__name__).error("%s", fault)
            await refusal(fault, asked_language(scope))(scope, receive, send)
