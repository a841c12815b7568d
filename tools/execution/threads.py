"""Runs work on other threads, one piece or several side by side."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

MOST_AT_ONCE = 8
T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    if len(items) == 1:
        yield work(items[0])
        return
    for start in range(0, len(items), MOST_AT_ONCE):
        outcomes = [in_background(work, item) for item in items[start : start + MOST_AT_ONCE]]
        for outcome in outcomes:
            outcome.exception()  # All end before any failure is raised, so none outlives the thread's lock.
        yield from (outcome.result() for outcome in outcomes)


def in_background(work: Callable[..., R], *args: object) -> Future[R]:
    """On a daemon thread. A pool's threads are joined at exit, so one hung tool would hang the process."""
    outcome: Future[R] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(*args))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return outcome
