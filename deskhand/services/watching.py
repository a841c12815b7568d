"""Watches the inbox in a server's background, for as long as `notes.watch` is on."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from deskhand.services.inbox_watcher import RETRY_SECONDS, InboxWatcher, WatchListener
from graphs.service import RunService
from librarian.rules import read_rules
from librarian.rules.schema import Rules
from nodes.playbooks.folders import job_folders
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from state.report import Report
from state.runs import OWNER, Job, RunStatus


class Watching(WatchListener):
    """Starts and stops the watcher as the settings say, and keeps its last problem for the console."""

    def __init__(self, service: RunService) -> None:
        self._service = service
        self._lock = threading.Lock()
        self._watched: object = None
        self._stop = threading.Event()
        self._problem: str | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        self.follow_settings()
        try:
            yield
        finally:
            self._stop.set()

    def follow_settings(self) -> None:
        notes = self._service.settings.config.notes
        wanted = (notes.inbox, notes.library) if notes.watch else None
        with self._lock:
            if wanted != self._watched:
                self._stop.set()
                self._watched, self._stop, self._problem = wanted, threading.Event(), None
                if wanted:
                    threading.Thread(target=self._watch, args=(self._stop,), name="watch", daemon=True).start()

    def status(self) -> dict[str, Any]:
        notes, rules = self._service.settings.config.notes, Rules()
        with suppress(DeskhandError):
            rules = read_rules(notes.library) if notes.library else rules
        return {
            "on": notes.watch,
            "problem": self._problem,
            "quiet_seconds": rules.quiet_seconds,
            "is_first_time": not (notes.library and self._service.ledger.runs.has_worked_on(notes.library)),
        }

    def organised(self, report: Report) -> None:
        self._problem = report.answer if report.status == RunStatus.FAILED else None

    def failed(self, error: Exception) -> None:
        if isinstance(error, DeskhandError):
            self._problem = redact(str(error))
        else:
            logging.getLogger(__name__).error("Watching the inbox broke off.", exc_info=error)
            self._problem = msg("It broke off. The server's log has the cause.")

    def _watch(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                inbox, library = job_folders(self._service.settings, Job())
                self._problem, owner = None, self._service.ledger.people.named(OWNER)
                InboxWatcher(self._service, owner, Job(inbox=inbox, library=library), self).watch(stop)
            except Exception as error:  # Such as a drive that is not plugged in yet.
                self.failed(error)
                stop.wait(RETRY_SECONDS)
