"""The lock that lets one process at a time advance a thread."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.maintenance.sqlite_files import flush_wal
from ledger.maintenance.storage_errors import storage_errors_explained
from nodes.services import Services
from state.errors import DeskhandError
from state.i18n import msg
from tools.notifications.spawn import NotifierSpawner


class ThreadLocks:
    """Takes and tracks this process's thread locks."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._changed = threading.Condition()
        self._held: set[str] = set()
        self._in_flight: Counter[str] = Counter()
        self.start_notifier = NotifierSpawner(services.settings, services.ledger)

    @contextmanager
    def hold(self, thread: str, places_to_wait: threading.Semaphore | None = None) -> Iterator[None]:
        """Hold the thread's lock. It outlasts a cancelled server run until that run's node has ended.

        A caller with few workers gives its own `places_to_wait`.
        """
        with storage_errors_explained(self._services.settings.home), self._services.ledger.locks.hold("thread", thread):
            with self._changed:
                self._held.add(thread)
            try:
                with self._services.allowing_waits(thread, places_to_wait):
                    yield
            finally:
                with self._changed:
                    self._held.discard(thread)
                    self._changed.wait_for(lambda: thread not in self._in_flight)
                self._services.close_context(thread)
                self.start_notifier()
                self._flush_if_idle()

    @contextmanager
    def in_flight(self, thread: str) -> Iterator[None]:
        with self._changed:
            if thread not in self._held:
                raise DeskhandError(
                    msg("Thread {thread} is not locked. Run the graph inside hold(thread).", thread=thread)
                )
            self._in_flight[thread] += 1
        try:
            self._services.ledger.locks.confirm("thread", thread)
            yield
        finally:
            with self._changed:
                self._in_flight -= Counter([thread])
                self._changed.notify_all()

    def _flush_if_idle(self) -> None:
        """So that the databases' main files are whole even if this process is killed while it has nothing to do."""
        if not self._held:
            flush_wal(self._services.settings.home)

    def is_held(self, thread: str) -> bool:
        return self._services.ledger.locks.is_held("thread", thread)
