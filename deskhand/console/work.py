"""Runs that the console drives. They advance in the background, and a page asks how they are getting on."""

import logging
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from deskhand.server.queue import TurnQueue
from deskhand.server.requests.http_errors import UnavailableError
from graphs.service import RunService
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from state.progress import ProgressListener, reporting_to
from state.report import Receipt
from state.runs import Event, Person, Request, Run, RunStatus
from tools.execution.waiter import RunCancelledError


class LiveProgress(ProgressListener):
    """A background run's progress so far, for a page to poll."""

    def __init__(self) -> None:
        self.on_text = self._add
        self.text = ""
        self.bar: dict[str, Any] | None = None
        self.again = False  # A decision came while it was advancing.
        self.is_stopped = False

    def check_stopped(self) -> None:
        if self.is_stopped:
            raise RunCancelledError

    def progress(self, label: str, done: int, total: int) -> None:
        self.bar = {"label": label, "done": done, "total": total}

    def called(self, receipt: Receipt) -> None:
        self.text = ""

    def retract(self) -> None:
        self.text = ""

    def _add(self, text: str) -> None:
        self.check_stopped()
        self.text += text


class BackgroundRuns:
    """Starts and resumes the console's runs in the background."""

    def __init__(self, service: RunService) -> None:
        self._service = service
        self.queue = TurnQueue(service.settings.config.turns)
        self._lock = threading.Lock()
        self._live: dict[str, LiveProgress] = {}
        self._errors: dict[str, str] = {}

    def live_status(self, run: str) -> dict[str, Any]:
        live = self._live.get(run)
        text, progress = (redact(live.text), live.bar) if live else ("", None)
        control = {"may_stop": bool(live and not live.is_stopped), "is_stopping": bool(live and live.is_stopped)}
        return {
            "driven": live is not None,
            "text": text,
            "progress": progress,
            "error": self._errors.get(run),
        } | control

    def status_of(self, run: Run) -> RunStatus:
        """Also between a decision and the moment that its run takes the thread's lock."""
        if self.live_status(run.id)["driven"]:
            return RunStatus.RUNNING
        if run.status in (RunStatus.RUNNING, RunStatus.WAITING, RunStatus.INTERRUPTED):
            status = self._service.as_it_stands(run).status
            # It may have ended since it was read.
            is_in_doubt = status == RunStatus.INTERRUPTED
            return self._service.as_it_stands(self._service.ledger.runs.get(run.id)).status if is_in_doubt else status
        return run.status

    def stop(self, run: Run, person: Person) -> None:
        """A call that has begun is finished first. The run is then as one that was cut off, and can be resumed."""
        top = self._service.ledger.runs.top(run)
        with self._lock:
            if not (live := self._live.get(top.id)):
                return
            live.is_stopped, live.again = True, False
        if self._service.ledger.runs.get(top.id).status == RunStatus.RUNNING:
            self._service.services.end_waits(top.thread)
        self._service.ledger.events.add(Event(kind="closed", name="stop", run=top.id, user=person.name))

    def start(self, person: Person, request: Request, thread: str) -> Future[Run]:
        """Gives the run once it is on record, or the error of a request that cannot start."""
        opening: Future[Run] = Future()
        opening.set_running_or_notify_cancel()
        live = LiveProgress()

        def opened(run: Run) -> None:
            self._live[run.id] = live
            opening.set_result(run)

        def begin() -> None:
            try:
                with reporting_to(live):
                    self._service.start(person, request, thread, opened)
            except Exception as error:
                if not opening.done() or opening.exception():
                    raise
                self._failed(opening.result().id, error)
            self._carry_on(opening.result().id, live)

        def ended(outcome: Future[None]) -> None:
            if error := outcome.exception():
                with suppress(InvalidStateError):
                    opening.set_exception(error)

        self.queue.submit(person.name, thread, begin).add_done_callback(ended)
        return opening

    def wake(self, run: str, resumer: Person | None = None) -> None:
        """However many decisions arrive, one thread carries the run on. With a `resumer`, a failed run is retried."""
        runs = self._service.ledger.runs
        top = runs.top(runs.get(run))
        run = top.id
        with self._lock:
            self._errors.pop(run, None)
            is_driven = run in self._live
            live = self._live.setdefault(run, LiveProgress())
            live.again = True
        if not is_driven:
            with suppress(UnavailableError):  # The decision is on record, and the run will show as interrupted.
                self.queue.submit(top.user, top.thread, lambda: self._carry_on(run, live, resumer), always=True)

    def _carry_on(self, run: str, live: LiveProgress, resumer: Person | None = None) -> None:
        while True:
            with self._lock:
                if not live.again:
                    del self._live[run]
                    return
                live.again, live.is_stopped, live.text, live.bar = False, False, "", None
            try:
                with reporting_to(live):
                    self._service.resume(resumer, run) if resumer else self._service.carry_on(run)
            except Exception as error:
                self._failed(run, error)
            resumer = None

    def _failed(self, run: str, error: Exception) -> None:
        """Nobody waits on this thread, so the page is told, and a bug's traceback goes to the log."""
        if isinstance(error, RunCancelledError):
            return
        if not isinstance(error, DeskhandError):
            logging.getLogger(__name__).error("Run %s broke off.", run, exc_info=error)
        cause = str(error) if isinstance(error, DeskhandError) else msg("It broke off. The server's log has the cause.")
        self._errors[run] = redact(cause)
