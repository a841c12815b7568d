"""`organize --watch`."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

import typer

from deskhand.cli.output.questions import agrees
from deskhand.cli.output.terminal import print_json, say, say_error
from deskhand.cli.session import Session
from deskhand.services.inbox_watcher import RETRY_SECONDS, InboxWatcher, WatchListener
from nodes.playbooks.organize.playbook import OrganizeOptions
from state.errors import DeskhandError
from state.i18n import join, msg
from state.report import Report
from state.runs import Request

FIRST_TIME = msg(
    "This library has not been organised before. File notes into it as they arrive? Each run can be undone."
)


def watch_inbox(session: Session, request: Request, quiet_seconds: float | None) -> None:
    assert request.job and request.job.inbox
    inbox = request.job.inbox
    if request.job.options_as(OrganizeOptions).confirm and not request.dry_run and not agrees(FIRST_TIME):
        raise typer.Abort
    job = request.job.model_copy(update={"confirm": False, "dry_run": request.dry_run})
    with _until_signalled() as stop:
        say(msg("Watching {inbox}. Press Ctrl-C to stop.", inbox=inbox), aside=True)
        InboxWatcher(session.service, session.person, job, Printing(session), quiet_seconds).watch(stop)
    say(msg("Stopped watching."), aside=True)


class Printing(WatchListener):
    """Prints what a watcher does."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def being_written(self, name: str, quiet_seconds: float) -> None:
        told = msg(
            "{name} was just saved. It is taken up once it has not changed for {seconds:g} seconds.",
            name=name,
            seconds=quiet_seconds,
        )
        say(told, "dim", aside=True)

    def organised(self, report: Report) -> None:
        self._session.show([report])
        sys.stdout.flush()

    def failed(self, error: Exception) -> None:
        if isinstance(error, BrokenPipeError):
            raise error
        if not isinstance(error, DeskhandError):
            traceback.print_exception(error)
        say_error(join(" ", [str(error), msg("Trying again in {seconds} seconds.", seconds=RETRY_SECONDS)]))
        if self._session.as_json:
            print_json({"error": str(error)})
            sys.stdout.flush()


@contextmanager
def _until_signalled() -> Iterator[Event]:
    """The first signal lets a run in progress finish. A second ends the process, and the journals make that safe."""
    stop, signals = Event(), (signal.SIGINT, signal.SIGTERM)

    def ask_to_stop(*_: object) -> None:
        stop.set()
        for each in signals:
            signal.signal(each, signal.SIG_DFL)

    before = {each: signal.signal(each, ask_to_stop) for each in signals}
    try:
        yield stop
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
