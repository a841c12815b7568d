"""Live progress of a run, for the command or server that is driving it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from state.report import Receipt


class ProgressListener:
    """Base class of a listener to a run's progress. It ignores everything; a subclass overrides what it shows."""

    on_text: Callable[[str], None] | None = None  # When set, the model's replies are streamed to it.

    def progress(self, label: str, done: int, total: int) -> None:
        pass

    def called(self, receipt: "Receipt") -> None:
        pass

    def check_stopped(self) -> None:
        """Raises RunCancelledError if whoever follows the run has stopped it. It is asked before each turn and call."""

    def retract(self) -> None:
        """The text just streamed was sent back to the model, and is not its answer."""


class Muted(ProgressListener):
    """Shows nothing, and still stops when the listener that it stands in for does."""

    def __init__(self, listener: ProgressListener) -> None:
        self._listener = listener

    def check_stopped(self) -> None:
        self._listener.check_stopped()


_current: ContextVar[ProgressListener | None] = ContextVar("progress_listener", default=None)


def progress_listener() -> ProgressListener:
    return _current.get() or ProgressListener()


@contextmanager
def reporting_to(listener: ProgressListener) -> Iterator[None]:
    token = _current.set(listener)
    try:
        yield
    finally:
        _current.reset(token)
