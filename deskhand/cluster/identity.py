"""Tells Aegra whom a request acts as. Only a thread's creator may use it there, so on a thread that is its owner."""

from urllib.parse import quote, unquote

from langgraph_sdk import Auth
from starlette.datastructures import MutableHeaders
from starlette.types import Scope

from state.i18n import msg

_HEADER = "x-deskhand-acts-as"  # Aegra's hook is shown nothing but headers.
auth = Auth()


def act_as(scope: Scope, user: str | None) -> None:
    headers = MutableHeaders(scope=scope)
    del headers[_HEADER]
    if user:
        headers[_HEADER] = quote(user)


@auth.authenticate
async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    if _HEADER not in headers:
        raise Auth.exceptions.HTTPException(401, msg("Start this server with: deskhand cluster"))
    return {"identity": unquote(headers[_HEADER])}
