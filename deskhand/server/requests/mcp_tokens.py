"""Tokens for MCP clients. One opens a single desk's tools, and not the API through which actions are approved."""

import hmac
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from deskhand.server.requests.tokens import Tokens
from ledger.ledger import Ledger
from state.config.secrets import protect
from state.errors import UsageError
from state.i18n import msg
from state.runs import OWNER, Person

PREFIX = "dhm_"
MCP_PATH = "/mcp/"
MCP_GRANT = "deskhand.mcp"  # The scope's key for what the request may do there.


class Grant(NamedTuple):
    """As whom a client calls, at which desk, and whether it may put decisions to them."""

    user: str
    desk: str
    may_elicit: bool = True


class McpTokens:
    """A token is its grant, signed. Nothing is stored: it stops working when its user's or the owner's token does."""

    def __init__(self, tokens: Tokens, ledger: Ledger) -> None:
        self._tokens = tokens
        self._people = ledger.people

    def issue(self, grant: Grant) -> str:
        claims = urlsafe_b64encode(json.dumps(grant, separators=(",", ":")).encode()).decode().rstrip("=")
        if (signature := self._signature(grant.user, claims)) is None:
            raise UsageError(msg("There is no user {name}. Add them with: deskhand users add {name}", name=grant.user))
        return f"{PREFIX}{claims}.{signature}"

    def holder(self, token: str) -> tuple[Person, Grant] | None:
        claims, _, sent = token.removeprefix(PREFIX).partition(".")
        try:
            grant = Grant(*json.loads(urlsafe_b64decode(claims + "==")))
        except (ValueError, TypeError, RecursionError):
            return None
        is_name = isinstance(grant.user, str) and grant.user.isprintable()
        signature = self._signature(grant.user, claims) if is_name else None
        if signature is None or not hmac.compare_digest(signature.encode(), sent.encode()):
            return None
        protect(token)
        return self._people.named(grant.user), grant

    def _signature(self, user: str, claims: str) -> str | None:
        users_own = OWNER if user == OWNER else self._people.token_hash(user)
        if users_own is None:
            return None
        return hmac.new(self._tokens.owners().encode(), f"mcp\0{users_own}\0{claims}".encode(), "sha256").hexdigest()
