"""Locks between machines. PostgreSQL frees them when the holder's connection ends."""

import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

from ledger.postgres.engine import Connection, connect
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import msg

POLL_SECONDS = 0.05


def _key(name: tuple[str, ...]) -> int:
    return int(fingerprint(*name)[:15], 16)


class AdvisoryLocks:
    """Named locks as PostgreSQL advisory locks.

    One connection holds them all. It may take a lock twice, so this process's callers are kept apart here.
    """

    def __init__(self, url: str) -> None:
        self._url = url
        self._mutex = threading.Lock()
        self._holders: dict[int, Connection] = {}
        self._connect()

    @contextmanager
    def hold(self, *name: str) -> Iterator[None]:
        key = _key(name)
        # Waiting in the server would keep a snapshot open, which stalls index builds and keeps erased rows.
        while not self._take(key):
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            with self._mutex, suppress(psycopg.OperationalError):  # A lost connection has freed it already.
                self._holders.pop(key).execute("SELECT pg_advisory_unlock(%s)", [key])

    def is_held(self, *name: str) -> bool:
        key = _key(name)
        with self._mutex:
            return key in self._holders or not self._ask("SELECT pg_try_advisory_xact_lock_shared(%s)", key)

    def confirm(self, *name: str) -> None:
        with self._mutex:
            try:
                self._holders[_key(name)].execute("SELECT")
            except psycopg.OperationalError as error:
                raise DeskhandError(
                    msg(
                        "The lock on {name} was lost with the connection to the database. See `deskhand runs`, then "
                        "`deskhand resume RUN`.",
                        name=" ".join(name),
                    )
                ) from error

    def _take(self, key: int) -> bool:
        with self._mutex:
            if key in self._holders or not self._ask("SELECT pg_try_advisory_lock(%s)", key):
                return False
            self._holders[key] = self._connection
            return True

    def _ask(self, query: str, key: int) -> bool:
        try:
            return self._connection.execute(query, [key]).fetchone() == (True,)
        except psycopg.OperationalError:
            if not self._connection.closed:
                raise
            self._connect()
            return self._connection.execute(query, [key]).fetchone() == (True,)

    def _connect(self) -> None:
        self._connection = connect(self._url)
        weakref.finalize(self, self._connection.close)
