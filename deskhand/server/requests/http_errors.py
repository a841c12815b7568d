"""Deskhand's errors as HTTP answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import Scope

from ledger.maintenance.storage_errors import StorageError
from state.config.secrets import redact
from state.errors import DeskhandError, NotAllowedError, NotFoundError, UsageError
from state.i18n import Language, language_of, localized


class NoTokenError(NotAllowedError):
    """Nobody is known by this request."""


class BusyError(DeskhandError):
    """The server has as much work waiting as it takes."""


class UnavailableError(DeskhandError):
    """The server is stopping, or has lost its home."""


_STATUSES = (
    (NoTokenError, 401),
    (NotAllowedError, 403),
    (NotFoundError, 404),
    (UsageError, 422),
    (BusyError, 429),
    (UnavailableError, 503),
    (StorageError, 503),
)
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}


def _status(error: DeskhandError) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 409)


def asked_language(scope: Scope) -> Language:
    return language_of(Headers(scope=scope).get("accept-language", ""))


def refusal(error: DeskhandError, language: Language = "en") -> JSONResponse:
    status = _status(error)
    return JSONResponse({"detail": _wording(error, language)}, status, _HEADERS.get(status))


@contextmanager
def as_http_errors() -> Iterator[None]:
    """The LangGraph server hides the message of any exception type that it does not know."""
    try:
        yield
    except DeskhandError as error:
        raise HTTPException(_status(error), _wording(error)) from None


def _wording(error: DeskhandError, language: Language = "en") -> str:
    return redact(localized(str(error), language)).encode(errors="replace").decode()
