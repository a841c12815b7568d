"""Sleeps on a run's behalf, within its time budget and for no longer than anyone wants the run."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType

from state.i18n import msg
from tools.execution.threads import in_background

OUT_OF_TIME = msg("The run's time budget is spent.")
NO_PLACE = msg("Too many conversations are waiting just now. Tell the user to ask again later.")


class RunCancelledError(Exception):
    """The run was stopped, or its thread's lock was given up during a wait. It goes on from there if it is resumed."""


@dataclass(frozen=True)
class WaitTerms:
    """What the holder of a thread's lock allows its run."""

    places: threading.Semaphore  # Shared with other runs, so that those which wait never take every worker.
    cancelled: threading.Event = field(default_factory=threading.Event)


@contextmanager
def cancelling_on_interrupt(terms: WaitTerms) -> Iterator[None]:
    """LangGraph lets a KeyboardInterrupt out only when its parallel nodes have ended, so their waits must end first."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        in_background(terms.cancelled.set)  # The interrupted code may hold the event's lock.
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class Waiter:
    """Serves one step. Its calls share one place, which `close` gives back."""

    def __init__(self, terms: WaitTerms, seconds_left: Callable[[], float | None]) -> None:
        self._terms = terms
        self._seconds_left = seconds_left  # As the step began.
        self._began = time.time()
        self._has_place = False
        self._taking = threading.Lock()

    def sleep_until(self, moment: float) -> str | None:
        """Why it did not last until then. The moment is on the wall clock, so that it holds across a crash."""
        if moment <= time.time():
            return None
        with self._taking:
            self._has_place = self._has_place or self._terms.places.acquire(blocking=False)
        if not self._has_place:
            return NO_PLACE
        left = self._seconds_left()
        end = moment if left is None else min(moment, self._began + left)
        if self._terms.cancelled.wait(max(end - time.time(), 0)):
            raise RunCancelledError(msg("The run was cancelled while it waited."))
        return OUT_OF_TIME if end < moment else None

    def close(self) -> None:
        if self._has_place:
            self._has_place = False
            self._terms.places.release()
