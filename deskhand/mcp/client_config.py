"""The lines that tell an MCP client how to reach a desk."""

import os
import sys
from typing import Any
from urllib.parse import quote, urlsplit

from deskhand.server.requests.mcp_tokens import MCP_PATH, Grant, McpTokens
from deskhand.server.requests.tokens import Tokens
from graphs.service import RunService
from state.errors import UsageError
from state.i18n import msg
from state.runs import OWNER


def client_config(service: RunService, grant: Grant, url: str | None) -> dict[str, Any]:
    entry = _over_http(service, grant, url) if url else _over_stdio(service, grant)
    return {"mcpServers": {f"deskhand-{grant.desk}": entry}}


def _over_stdio(service: RunService, grant: Grant) -> dict[str, Any]:
    """A client starts it with little of the shell's environment, in any folder. -P keeps that off the import path."""
    args = ["-P", "-m", "deskhand", "mcp", "--desk", grant.desk]
    args += [] if grant.user == OWNER else ["--user", grant.user]
    args += [] if grant.may_elicit else ["--no-elicitation"]
    env = {"DESKHAND_HOME": str(service.settings.home)}
    env |= {"DESKHAND_CONFIG": str(service.settings.config_path)} if os.environ.get("DESKHAND_CONFIG") else {}
    return {"command": sys.executable, "args": args, "env": env}


def _over_http(service: RunService, grant: Grant, url: str) -> dict[str, Any]:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise UsageError(msg("--url takes the address of `deskhand serve`, such as http://127.0.0.1:2025"))
    token = McpTokens(Tokens(service.settings.home, service.ledger), service.ledger).issue(grant)
    # Only the origin: the link that `serve` prints ends in the owner's token.
    address = f"{parts.scheme}://{parts.netloc}{MCP_PATH}{quote(grant.desk, safe='')}"
    return {"type": "http", "url": address, "headers": {"Authorization": f"Bearer {token}"}}
