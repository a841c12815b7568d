"""`deskhand mcp`."""

import json
from typing import Annotated

import typer

from deskhand.cli.output.terminal import can_ask, say
from deskhand.cli.session import Session, User
from state.errors import UsageError
from state.i18n import msg


def mcp(
    desk: Annotated[str, typer.Option(help="The desk whose tools are offered.")] = "notes",
    user: User = None,
    elicitation: Annotated[bool, typer.Option(help="Let a client that shows forms ask you for decisions.")] = True,
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Print the lines to paste into a client's config, and end.")
    ] = False,
    url: Annotated[
        str | None,
        typer.Option(help="With --print-config: reach `deskhand serve` at this address.", show_default=False),
    ] = None,
) -> None:
    """Offer a desk's tools to an MCP client on stdio. Each call passes the gate, and can be traced and undone."""
    from deskhand.mcp.caller import Caller
    from deskhand.server.requests.mcp_tokens import Grant

    if url and not print_config:
        raise UsageError(msg("--url goes with --print-config. To serve over HTTP, run: deskhand serve"))
    session = Session(user=user)
    grant, caller = Grant(session.person.name, desk, elicitation), Caller(session.service, desk, session.person.name)
    caller.check_admitted()
    if print_config:
        from deskhand.mcp.client_config import client_config

        caller.toolbox()  # A mistake in the desk is easier to read here than in a client's log.
        print(json.dumps(client_config(session.service, grant, url), indent=2, ensure_ascii=False))
        return
    if can_ask():
        say(msg("This waits for an MCP client on stdin. To set one up, run it with --print-config."), aside=True)
    from deskhand.mcp.stdio import serve_stdio

    serve_stdio(session.service, grant)
