"""Checks every request to either server for a known Host, no foreign Origin, and a token."""

import os
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from deskhand.server.requests.http_errors import NoTokenError, asked_language, refusal
from deskhand.server.requests.mcp_tokens import MCP_GRANT, MCP_PATH, McpTokens
from deskhand.server.requests.public_access import PublicAccess
from deskhand.server.requests.tokens import Tokens
from state.errors import DeskhandError, NotAllowedError
from state.i18n import join, msg
from state.runs import Person

PERSON = "deskhand.person"  # The scope's key for whoever the token names.
BACKEND = "deskhand.backend"  # Under BACKEND_PATH a token names a backend, and never a person.
BACKEND_PATH = "/backend/"
STUDIO_ORIGIN = "https://smith.langchain.com"
STUDIO_SETTING = "DESKHAND_STUDIO"
STUDIO_USER = "studio@localhost"  # Any local program can claim Studio's origin, so it is never the owner.
LOOPBACK = ("127.0.0.1", "localhost", "::1")
HOW_TO_GET_IN = msg(
    "Send a Deskhand token as `Authorization: Bearer TOKEN`, or as api_key= in the LangGraph SDK. "
    "The server printed the owner's when it started, and `deskhand users token owner` shows it."
)
_TOKEN_HEADERS = (b"authorization", b"x-api-key")


def _listed(setting: str) -> set[str]:
    return {each.strip().rstrip("/").lower() for each in os.environ.get(setting, "").split(",")} - {""}


def studio_is_admitted() -> bool:
    return not _listed(STUDIO_SETTING).isdisjoint({"yes", "true", "1"})


class Guard:
    """The ASGI middleware that authenticates requests.

    `is_public` names the paths that hold no data. `is_for_studio` names those that hosted Studio may be let into.
    """

    def __init__(
        self,
        app: ASGIApp,
        tokens: Tokens,
        public_access: PublicAccess,
        is_public: Callable[[str], bool],
        is_for_studio: Callable[[str], bool] = lambda path: False,
        mcp_tokens: McpTokens | None = None,
    ) -> None:
        self._app = app
        self._tokens = tokens
        self._mcp_tokens = mcp_tokens
        self._public_access = public_access
        self._is_public = is_public
        self._is_for_studio = is_for_studio
        self._hosts = {*LOOPBACK, *public_access.hosts, *_listed("DESKHAND_HOSTS")}
        self._origins = _listed("DESKHAND_ORIGINS") | public_access.origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] == "http":
            try:
                scope[PERSON] = await self._admit(scope)
            except DeskhandError as error:
                return await refusal(error, asked_language(scope))(scope, receive, send)
            # What the routes never see, they cannot log or store.
            scope["headers"] = [header for header in scope["headers"] if header[0] not in _TOKEN_HEADERS]
        return await self._app(scope, receive, send)

    async def _admit(self, scope: Scope) -> Person | None:
        headers, path = Headers(scope=scope), scope["path"]
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if _name_in(host) not in self._hosts:
            raise NotAllowedError(
                msg("This server is not {host}. Use 127.0.0.1, or add the name to DESKHAND_HOSTS.", host=host)
            )
        from_studio = origin == STUDIO_ORIGIN and studio_is_admitted() and self._is_for_studio(path)
        own = (
            set()
            if _name_in(host) in self._public_access.hosts - set(LOOPBACK)
            else {f"http://{host}", f"https://{host}"}
        )
        if origin and not from_studio and origin not in own | self._origins:
            way_in = (
                msg("set {variable}=yes", variable=STUDIO_SETTING)
                if origin == STUDIO_ORIGIN
                else msg("add it to DESKHAND_ORIGINS")
            )
            raise NotAllowedError(
                msg(
                    "Pages from {origin} may not call this server. To admit them, {way_in} and restart.",
                    origin=origin,
                    way_in=way_in,
                )
            )
        if self._is_public(path) or (origin and scope["method"] == "OPTIONS"):  # A preflight carries no token.
            return None
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        token = (bearer if scheme.lower() == "bearer" else headers.get("x-api-key", "")).strip()
        if path.startswith(BACKEND_PATH):
            scope[BACKEND] = self._public_access.backend_holding(token)
            if scope[BACKEND] is None:
                raise NoTokenError(
                    msg("Send the token of one of the config's backends as `Authorization: Bearer TOKEN`.")
                )
            return None
        if token and (person := await run_in_threadpool(self._tokens.holder, token)):
            return person
        issuer = self._mcp_tokens if path.startswith(MCP_PATH) else None
        if issuer and (held := await run_in_threadpool(issuer.holder, token)):
            person, scope[MCP_GRANT] = held
            return person
        if from_studio and (scope.get("client") or [""])[0] in LOOPBACK:
            return await run_in_threadpool(self._tokens.guest, STUDIO_USER)
        cause = msg("That token is not known here.") if token else msg("No token was sent.")
        raise NoTokenError(join(" ", [cause, HOW_TO_GET_IN]))


def _name_in(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None
