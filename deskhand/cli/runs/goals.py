"""Commands that give the model a goal."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output.memories import say_learned
from deskhand.cli.output.rules import say_notices
from deskhand.cli.output.terminal import can_ask, say, say_error
from deskhand.cli.session import AsJson, DryRun, Session, User
from state.errors import DeskhandError, UsageError
from state.i18n import msg

DeskName = Annotated[str | None, typer.Option("--desk", help="A desk from deskhand.yaml.", show_default=False)]
ThreadName = Annotated[str | None, typer.Option("--thread", help="Carry on this conversation, or start it.")]
Files = Annotated[list[Path] | None, typer.Option("--file", help="Attach a picture or a file.", show_default=False)]
Variables = Annotated[
    list[str] | None,
    typer.Option("--context", metavar="NAME=VALUE", help="Set a variable that the desk declares.", show_default=False),
]


def run(
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="What you want, in your own words.")],
    desk: DeskName = None,
    user: User = None,
    thread: ThreadName = None,
    files: Files = None,
    context: Variables = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Let the model work toward a goal with a desk's tools."""
    session, values = Session(as_json, user), _values(context)
    agent, attached = session.agent, files or ()
    session.drive(lambda: [agent.run(goal, desk=desk, thread=thread, dry_run=dry_run, files=attached, context=values)])


def _values(pairs: list[str] | None) -> dict[str, str]:
    if not all("=" in pair for pair in pairs or ()):
        raise UsageError(msg("--context takes NAME=VALUE."))
    return dict(pair.split("=", 1) for pair in pairs or ())


def chat(
    desk: DeskName = None,
    user: User = None,
    thread: ThreadName = None,
    context: Variables = None,
    dry_run: DryRun = False,
) -> None:
    """Talk to a desk. Answers stream, and approvals are asked inline."""
    from deskhand.cli.output.chat_stream import ChatStream
    from graphs.service import thread_id
    from nodes.run.start import choose_desk

    session, values = Session(user=user), _values(context)
    thread = thread_id(session.person.name, thread)
    name = choose_desk(session.service.services, desk, thread)
    session.settings.required_model(name)
    say(
        msg(
            "Talking to the {name} desk. End with /exit or Ctrl-D. To come back: --thread {thread}",
            name=name,
            thread=thread,
        ),
        "dim",
        aside=True,
    )
    stream = ChatStream()
    while (message := _read_message()) is not None:
        try:
            with stream.listening():
                report = session.agent.run(message, desk=name, thread=thread, dry_run=dry_run, context=values)
            stream.finish(session.review(report, stream.listening) if session.interactive else report)
            say_learned(session.memory.told_in(report.run))
            say_notices(report.rule_notices)
        except DeskhandError as error:
            say_error(error)
        except KeyboardInterrupt:
            say("\n" + msg("Interrupted."), aside=True)


def _read_message() -> str | None:
    while True:
        if can_ask():
            say("\n> ", "bold", aside=True, end="")
        try:
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            return None
        if not line or line.strip() in ("/exit", "/quit"):
            return None
        if line.strip():
            return line.strip()
