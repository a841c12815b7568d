"""A fair queue for the work of a server's own routes. What waits holds no thread, lock or database connection."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from deskhand.server.requests.http_errors import BusyError, UnavailableError
from state.config.channels import TurnLimits
from state.i18n import join, msg

T = TypeVar("T")
NOT_STARTED = msg("The server is stopping, and did not start this request. Send it again when the server is back.")
KEPT = msg(
    "The server is stopping, and has only recorded this turn. When it is back, fetch the thread and resume the turn."
)
CUT_OFF = msg("The server stopped in the middle of this turn. When it is back, fetch the thread and resume the turn.")


@dataclass(eq=False)
class _Entry:
    user: str
    thread: str
    work: Callable[[], Any]
    keep: Callable[[], None] | None
    outcome: Future[Any] = field(default_factory=Future)


class TurnQueue:
    """Shares a fixed number of workers among users.

    A conversation's work runs in order, one at a time. A free place goes to the user who has the least running.
    """

    def __init__(self, limits: TurnLimits) -> None:
        self._limits = limits
        self._changed = threading.Condition()
        self._waiting: list[_Entry] = []
        self._running: dict[str, _Entry] = {}  # By conversation.
        self._running_for: Counter[str] = Counter()
        self._is_closed = False

    def submit(
        self,
        user: str,
        thread: str,
        work: Callable[[], T],
        always: bool = False,
        keep: Callable[[], None] | None = None,
    ) -> Future[T]:
        """Raises BusyError if it would wait past the limits. `always` is for work whose cause is already on record.

        `keep` records the work, if the queue closes before it starts.
        """
        entry = _Entry(user, thread, work, keep)
        entry.outcome.set_running_or_notify_cancel()  # A caller that goes away cannot cancel it.
        with self._changed:
            if self._is_closed:
                raise UnavailableError(NOT_STARTED)
            if self._may_start(entry):
                self._start(entry)
            else:
                if not always:
                    self._check_room(user)
                self._waiting.append(entry)
        return entry.outcome

    def close(self, seconds: float) -> None:
        """Refuse or keep what waits, and give what runs some time. The rest is cut off, and can be resumed."""
        with self._changed:
            self._is_closed = True
            waiting, self._waiting = self._waiting, []
        for entry in waiting:
            _fail([entry], KEPT if _is_kept(entry) else NOT_STARTED)
        with self._changed:
            self._changed.wait_for(lambda: not self._running, seconds)
            running = list(self._running.values())
        _fail(running, CUT_OFF)

    def _check_room(self, user: str) -> None:
        limits = self._limits
        if sum(each.user == user for each in self._waiting) >= limits.waiting_per_user:
            full = msg(
                "{user} has {count} turns waiting, the limit in turns.waiting_per_user.",
                user=user,
                count=limits.waiting_per_user,
            )
        elif len(self._waiting) >= limits.waiting:
            full = msg("The server has {count} turns waiting, the limit in turns.waiting.", count=limits.waiting)
        else:
            return
        raise BusyError(join(" ", [full, msg("Try again in a moment.")]))

    def _may_start(self, entry: _Entry) -> bool:
        return (
            len(self._running) < self._limits.at_once
            and self._running_for[entry.user] < self._limits.at_once_per_user
            and entry.thread not in self._running
        )

    def _start(self, entry: _Entry) -> None:
        threading.Thread(target=self._work, args=(entry,), name="turn", daemon=True).start()
        self._running[entry.thread] = entry
        self._running_for[entry.user] += 1

    def _work(self, entry: _Entry) -> None:
        try:
            tell = partial(entry.outcome.set_result, entry.work())
        except BaseException as error:
            tell = partial(entry.outcome.set_exception, error)
        self._pass_on(entry)  # First, so that the caller's next request finds the place free.
        with suppress(InvalidStateError):  # Its caller has been told that the server stopped.
            tell()

    def _pass_on(self, ended: _Entry) -> None:
        with self._changed:
            del self._running[ended.thread]
            self._running_for -= Counter([ended.user])
            self._changed.notify_all()
            while ready := [each for each in self._waiting if self._may_start(each)]:
                entry = min(ready, key=lambda each: self._running_for[each.user])
                self._start(entry)
                self._waiting.remove(entry)


def _is_kept(entry: _Entry) -> bool:
    try:
        if entry.keep:
            entry.keep()
    except Exception:  # The others must still be told.
        logging.getLogger(__name__).exception("A message of %s could not be recorded.", entry.user)
        return False
    return entry.keep is not None


def _fail(entries: list[_Entry], why: str) -> None:
    for entry in entries:
        with suppress(InvalidStateError):  # It has just ended.
            entry.outcome.set_exception(UnavailableError(why))
