"""The tables of users and of threads."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from ledger.database import Database
from ledger.schema import memories, removals, runs, threads, users
from state.config.settings import fingerprint
from state.errors import NotAllowedError, NotFoundError
from state.i18n import msg
from state.runs import OWNER, Person, RunStatus

_ROLES = select(users.c.roles).where(users.c.name == bindparam("name"))
_REMOVED = select(removals.c.name).where(removals.c.name == bindparam("name"), removals.c.at > bindparam("since"))
_LEFT_BEHIND = (
    select(memories.c.id)
    .join(removals, (removals.c.name == memories.c.user) & (memories.c.stored_at <= removals.c.at))
    .where(removals.c.name == bindparam("name"))
    .limit(1)
)
_HOLDER = select(threads.c.held_by).where(threads.c.id == bindparam("id"))


class People:
    """Registered users, with their roles and token hashes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def named(self, name: str) -> Person:
        """A name that was never given roles is an ordinary user."""
        rows = self._database.read(_ROLES, {"name": name})
        roles = {role for row in rows for role in row["roles"]}
        return Person(name=name, roles=frozenset(roles | {OWNER} if name == OWNER else roles))

    def is_registered(self, name: str) -> bool:
        """The owner, or anyone who was added with `deskhand users`."""
        return name == OWNER or bool(self._database.read(select(users.c.name).where(users.c.name == name)))

    def holding(self, token: str) -> Person | None:
        rows = self._database.read(select(users.c.name).where(users.c.token_hash == fingerprint(token)))
        return next((self.named(row["name"]) for row in rows), None)

    def token_hash(self, name: str) -> str | None:
        rows = self._database.read(select(users.c.token_hash).where(users.c.name == name))
        return next((row["token_hash"] for row in rows), None)

    def all(self) -> list[Person]:
        names = {row["name"] for row in self._database.read(select(users.c.name))}
        return [self.named(name) for name in (OWNER, *sorted(names - {OWNER}))]

    def set_roles(self, name: str, roles: Iterable[str]) -> None:
        """Adds the user if they are new."""
        values = {"roles": sorted(set(roles))}
        with self._database.transaction():
            if not self._database.write(users.update().where(users.c.name == name).values(values)):
                self._database.write(users.insert(), values | {"name": name})
                self._database.write(removals.delete().where(removals.c.name == name))

    def set_token(self, name: str, token: str) -> None:
        if not self._database.write(users.update().where(users.c.name == name).values(token_hash=fingerprint(token))):
            raise _nobody(name)

    def remove(self, name: str) -> None:
        """Their token and roles go, and they hold no thread any more. Their runs stay on record."""
        with self._database.transaction():
            if not self._database.write(users.delete().where(users.c.name == name)):
                raise _nobody(name)
            self._database.write(threads.update().where(threads.c.held_by == name).values(held_by=None))
            self._database.write(removals.insert(), {"name": name, "at": time.time()})

    def removed_since(self, name: str, since: float) -> bool:
        return bool(self._database.read(_REMOVED, {"name": name, "since": since}))

    def left_memories(self, name: str) -> bool:
        """Whether a removed user's memory is still there, for the next holder of the name to find."""
        return bool(self._database.read(_LEFT_BEHIND, {"name": name}))


def _nobody(name: str) -> NotFoundError:
    return NotFoundError(msg("There is no user {name}. List them with: deskhand users", name=name))


class ThreadSummary(NamedTuple):
    """A thread's owner and times."""

    id: str
    owner: str
    created_at: float
    updated_at: float


class Threads:
    """Each thread's owner, and the member of staff who has taken it over."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def owner(self, thread: str) -> str | None:
        rows = self._database.read(select(threads.c.owner).where(threads.c.id == thread))
        return next((row["owner"] for row in rows), None)

    def holder(self, thread: str) -> str | None:
        """Who took the thread over. They may have left the staff since."""
        return next((row["held_by"] for row in self._database.read(_HOLDER, {"id": thread})), None)

    def set_holder(self, thread: str, holder: str | None) -> None:
        self._database.write(threads.update().where(threads.c.id == thread).values(held_by=holder))

    def claim(self, thread: str, user: str) -> None:
        """Make a new thread the user's. One that is someone else's is refused."""
        with self._database.transaction():
            owner = self.owner(thread)
            if owner is None:
                self._database.write(threads.insert(), {"id": thread, "owner": user, "created_at": time.time()})
            elif owner != user:
                raise NotAllowedError(
                    msg("Thread {thread} belongs to another user. Start a new thread.", thread=thread)
                )

    def summaries(
        self, *, thread: str | None = None, user: str | None = None, latest: int | None = None
    ) -> list[ThreadSummary]:
        """The `latest` most recently used, and every one where a run waits."""
        of_thread = runs.c.thread == threads.c.id
        last_used = select(func.max(runs.c.updated_at)).where(of_thread).scalar_subquery()
        updated_at = func.coalesce(last_used, threads.c.created_at).label("updated_at")
        wanted = [column == value for column, value in ((threads.c.id, thread), (threads.c.owner, user)) if value]
        query = select(*threads.c["id", "owner", "created_at"], updated_at).where(*wanted)
        rows = list(self._database.read(query.order_by(updated_at.desc()).limit(latest)))
        if len(rows) == latest:
            waiting = select(runs.c.thread).where(runs.c.status == RunStatus.WAITING)
            rows += self._database.read(query.where(threads.c.id.in_(waiting)))
        return list(dict.fromkeys(ThreadSummary(**row) for row in rows))
