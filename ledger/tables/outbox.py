"""The outbox of notifications.

A notice is posted in its event's transaction, so a crash neither loses nor doubles it.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, func, select

from ledger.database import Database
from ledger.schema import actions, notices, runs
from state.actions import Action, ActionStatus
from state.config.channels import Address, Notify
from state.runs import Run

Kind = Literal["waiting", "expired", "outcome"]
MOST_TRIES = 5
MOST_TRIES_UNREACHABLE = 175  # A week, by default.
LONGEST_WAIT = 3600
_PENDING = notices.c.taken_at.is_(None)


class Notice(NamedTuple):
    """One pending notification."""

    id: int
    kind: Kind
    run: str
    action: str | None
    tries: int


class Outbox:
    """Posts notices, and hands them to a notifier."""

    def __init__(self, database: Database, terms: Notify) -> None:
        self._database = database
        self._terms = terms

    def waiting(self, run: Run, proposed: Iterable[Action]) -> None:
        if not self._terms.is_on:
            return
        for action in (each for each in proposed if each.status == ActionStatus.WAITING):
            if action.approvers:
                self._post("waiting", run, action, self._staff(action))
            else:  # Someone who is still in the conversation answers there, and needs no message.
                self._post("waiting", run, action, self._terms.addresses("user", run.user), delay=self._terms.every)

    def expired(self, run: Run, action: Action) -> None:
        self._post("expired", run, action, self._staff(action) + self._terms.addresses("user", run.user))

    def ended(self, run: Run, reason: str | None) -> None:
        """Only a run that a person had a hand in: any other's answer came at once."""
        addresses = self._terms.addresses("user", run.user)
        if not addresses or run.parent_run:
            return
        family = select(runs.c.id).where((runs.c.id == run.id) | (runs.c.top_run == run.id))
        decided = select(actions.c.id).where(actions.c.run.in_(family), actions.c.decided_by.is_not(None))
        if reason == "handed_over" or self._database.read(decided.limit(1)):
            self._post("outcome", run, None, addresses)

    def oldest_pending(self) -> int | None:
        """Of those worth a process. One that has failed for long counts only when it is due again."""
        is_soon = (notices.c.tries < MOST_TRIES) | (notices.c.due_at <= time.time())
        query = select(func.min(notices.c.id).label("id")).where(_PENDING, is_soon)
        oldest: int | None = self._database.read(query)[0]["id"]
        return oldest

    def due(self) -> dict[Address, list[Notice]]:
        query = select(notices).where(_PENDING, notices.c.due_at <= time.time()).order_by(notices.c.id)
        found = defaultdict(list)
        for row in self._database.read(query):
            found[Address(*map(row.__getitem__, Address._fields))].append(Notice(*map(row.__getitem__, Notice._fields)))
        return found

    def is_throttled(self, address: Address) -> bool:
        recent = select(notices.c.id).where(*_to(address), notices.c.tried_at > time.time() - self._terms.every)
        return bool(self._database.read(recent.limit(1)))

    def take(self, address: Address, batch: Sequence[Notice]) -> list[Notice]:
        """Those that this caller, and no other, may now send. They are marked first, so that a crash repeats none."""
        now = time.time()
        with self._database.transaction(durable=True):
            if self.is_throttled(address):
                return []
            self._database.write(notices.delete().where(notices.c.taken_at < now - max(self._terms.every, 3600)))
            mark = notices.update().where(_PENDING).values(taken_at=now, tried_at=now, tries=notices.c.tries + 1)
            return [each for each in batch if self._database.write(mark.where(notices.c.id == each.id))]

    def put_back(self, batch: Sequence[Notice], most_tries: int) -> None:
        """After a try that sent nothing. Each wait is twice the last."""
        with self._database.transaction():
            for each in (each for each in batch if each.tries + 1 < most_tries):
                wait = min(self._terms.every * 2**each.tries, LONGEST_WAIT)
                again = {"taken_at": None, "due_at": time.time() + wait}
                self._database.write(notices.update().where(notices.c.id == each.id).values(again))

    def drop(self, batch: Sequence[Notice]) -> None:
        for each in batch:
            self._database.write(notices.delete().where(notices.c.id == each.id, _PENDING))

    def _staff(self, action: Action) -> list[Address]:
        return [address for role in action.approvers for address in self._terms.addresses("role", role)]

    def _post(self, kind: Kind, run: Run, action: Action | None, to: list[Address], delay: float = 0) -> None:
        row = {"kind": kind, "run": run.id, "action": action and action.id, "due_at": time.time() + delay, "tries": 0}
        self._database.write(notices.insert(), [row | address._asdict() for address in to])


def _to(address: Address) -> list[ColumnElement[bool]]:
    return [notices.c[field] == value for field, value in address._asdict().items()]
