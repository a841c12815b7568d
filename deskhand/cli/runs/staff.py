"""Commands with which staff take a thread over, answer on it and hand it back."""

from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output import terminal
from deskhand.cli.session import Session, User
from state.i18n import msg

if TYPE_CHECKING:
    from deskhand.services.handover import HandoverService

Thread = Annotated[str, typer.Argument(metavar="THREAD", help="A thread's id, or the id of any run on it.")]


def take_over(thread: Thread, user: User = None) -> None:
    """Answer a thread yourself: its messages wait for staff, and the model is not asked."""
    _staff(thread, user).take_over()
    terminal.say(
        msg(
            "Taken over. Write with `deskhand say {thread} TEXT`, and end with `deskhand hand-back {thread}`.",
            thread=thread,
        )
    )


def say(thread: Thread, text: Annotated[str, typer.Argument(metavar="TEXT")], user: User = None) -> None:
    """Write to a thread's user as staff."""
    _staff(thread, user).say(text)
    terminal.say(msg("Sent."))


def hand_back(thread: Thread, user: User = None) -> None:
    """Give a thread back to the model."""
    _staff(thread, user).hand_back()
    terminal.say(msg("Handed back."))


def _staff(thread: str, user: str | None) -> "HandoverService":
    from deskhand.services.handover import HandoverService

    session = Session(user=user)
    runs = session.service.ledger.runs
    run = runs.find(thread)
    return HandoverService(session.service, session.person, runs.top(run).thread if run else thread)
