"""Commands that start a server."""

from typing import Annotated

import typer

from state.i18n import msg

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")]


def serve(port: Port = 2025) -> None:
    """Start the console: approvals, runs, traces and memory on one local page."""
    from deskhand.cli.output.terminal import say
    from deskhand.console.serving import serving
    from deskhand.server.requests.tokens import Tokens
    from deskhand.server.welcome import console_link
    from graphs.service import RunService
    from state.config.settings import Settings

    service = RunService(Settings.load())
    with serving(service, port) as url:
        say(msg("The console is ready. This link holds your token. Stop with Ctrl-C."), aside=True)
        say(console_link(url, Tokens(service.settings.home, service.ledger).owners()))


def dev(port: Port = 2024) -> None:
    """Start the LangGraph dev server, with the console."""
    from deskhand.cli.session import Session
    from deskhand.server.launch import run_dev_server
    from deskhand.server.requests.public_access import PublicAccess
    from deskhand.server.requests.tokens import Tokens

    session = Session()
    Tokens(session.settings.home, session.service.ledger).owners()  # A bad setting is told now, without a traceback.
    PublicAccess(session.settings)
    run_dev_server(session.settings, port)
