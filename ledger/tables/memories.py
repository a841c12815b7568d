"""Long-term memories. Every query names its user, so that one user never reads another's."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, RowMapping, and_, bindparam, select

from ledger.database import Database, batches
from ledger.schema import contents, memories, memory_bans, memory_states, memory_ties
from ledger.tables.contents import Content, Contents, storable, text_in, with_codes_of
from state.errors import NotFoundError
from state.i18n import msg
from state.memories import Memory, MemoryTie, Status

_SELECT = select(memories, *with_codes_of(memories.c.text_ref, "text"))
_BY_NUMBER = _SELECT.where(memories.c.number.in_(bindparam("numbers", expanding=True)))
_STATE = select(memory_states).where(memory_states.c.user == bindparam("user"))
_UPDATE = memories.update().where(memories.c.number == bindparam("memory"))


class Memories:
    """Stores and reads one user's memories, and their ties to runs and threads."""

    def __init__(self, database: Database, texts: Contents, user: str) -> None:
        self._database = database
        self._contents = texts
        self.user = user

    def state(self) -> RowMapping | None:
        """None for a user who has never had a memory."""
        return next(iter(self._database.read(_STATE, {"user": self.user})), None)

    def set_state(self, **values: Any) -> None:
        """Also moves the generation."""
        update = memory_states.update().where(memory_states.c.user == self.user)
        with self._database.transaction():
            if not self._database.write(update.values(generation=memory_states.c.generation + 1, **values)):
                first = {"user": self.user, "generation": 1, "compacted_at": time.time(), "erasing": False}
                self._database.write(memory_states.insert(), first | values)

    def add_all(self, new: Sequence[tuple[Memory, Mapping[str, Any]]]) -> None:
        """Each memory comes with the columns that are computed from its text."""
        texts = [Content(uuid4().hex, self.user, "system", None, memory.text) for memory, _ in new]
        rows = [
            memory.model_dump(exclude={"number", "text"}) | {"text_ref": text.id, "stored_at": time.time(), **computed}
            for (memory, computed), text in zip(new, texts, strict=True)
        ]
        with self._database.transaction():
            self._contents.add_all(texts)
            if self._database.write(memories.insert(), rows):
                self.set_state()

    def update(self, changed: Collection[Memory], **values: Any) -> None:
        self.update_each([(memory, values) for memory in changed])

    def update_each(self, changes: Sequence[tuple[Memory, Mapping[str, Any]]]) -> None:
        with self._database.transaction():
            if self._database.write(_UPDATE, [{"memory": memory.number, **values} for memory, values in changes]):
                self.set_state()

    def rewrite(self, memory: Memory, computed: Mapping[str, Any]) -> None:
        reference = select(memories.c.text_ref).where(memories.c.number == memory.number).scalar_subquery()
        with self._database.transaction():
            self._database.write(
                contents.update().where(contents.c.id == reference).values(text=memory.text, codes=None)
            )
            self.update([memory], **computed)

    def delete(self, gone: Collection[Memory]) -> None:
        with self._database.transaction():
            for batch in batches([memory.number for memory in gone]):
                chosen = memories.c.number.in_(batch)
                references = select(memories.c.text_ref).where(chosen)
                self._database.write(contents.delete().where(contents.c.id.in_(references)))
                self._database.write(memory_ties.delete().where(memory_ties.c.memory.in_(batch)))
                self._database.write(memories.delete().where(chosen))
                self.set_state()

    def find(self, memory: str) -> Memory | None:
        return next(iter(self.where(id=storable(memory))), None)

    def get(self, memory: str) -> Memory:
        if found := self.find(memory):
            return found
        raise NotFoundError(
            msg(
                "{user} has no memory {memory}. List them with: deskhand memory list --all",
                user=self.user,
                memory=memory,
            )
        )

    def where(self, limit: int | None = None, **equal: Any) -> list[Memory]:
        """Newest first."""
        query = _SELECT.where(*self._equal(equal)).order_by(memories.c.at.desc(), memories.c.number.desc())
        return [
            Memory.model_validate({**row, "text": text_in(row, "text")})
            for row in self._database.read(query.limit(limit))
        ]

    def by_number(self, numbers: Collection[int]) -> dict[int, Memory]:
        rows = (row for batch in batches(numbers) for row in self._database.read(_BY_NUMBER, {"numbers": batch}))
        return {
            row["number"]: Memory.model_validate({**row, "text": text_in(row, "text")})
            for row in rows
            if row["user"] == self.user
        }

    def outline(self, statuses: Collection[Status]) -> Sequence[RowMapping]:
        """What search needs of each memory, without its text. The turns of a session come together, in order."""
        columns = memories.c["number", "key", "cues", "speaker", "session", "thread", "at"]
        query = select(*columns).where(memories.c.user == self.user, memories.c.status.in_(statuses))
        return self._database.read(query.order_by(memories.c.session, memories.c.number))

    def turns_with_cues_below(self, least: int) -> list[int]:
        """A turn has a session, or is the episode of a goal."""
        is_turn = memories.c.session.is_not(None) | and_(*self._equal({"kind": "episode", "origin": "said"}))
        query = select(memories.c.number).where(memories.c.user == self.user, memories.c.cues < least, is_turn)
        return [row["number"] for row in self._database.read(query)]

    def any_outside(self, thread: str) -> bool:
        query = select(memories.c.number).where(*self._equal({"status": "active", "in_profile": False}))
        return bool(self._database.read(query.where(memories.c.thread.is_distinct_from(thread)).limit(1)))

    def tie(self, tied: Collection[Memory], tie: MemoryTie) -> None:
        with self._database.transaction():
            self._database.write(memory_ties.insert(), [tie.model_dump() | {"memory": each.number} for each in tied])
            if tie.how == "recalled":
                self._database.write(_UPDATE, [{"memory": each.number, "recalled_at": tie.at} for each in tied])

    def ties(self, memory: Memory) -> list[MemoryTie]:
        query = select(memory_ties).where(memory_ties.c.memory == memory.number).order_by(memory_ties.c.id)
        return [MemoryTie.model_validate(dict(row)) for row in self._database.read(query)]

    def told_in(self, run: str) -> list[Memory]:
        """The facts that the user stated in a run."""
        told = select(memory_ties.c.memory).where(memory_ties.c.run == run, memory_ties.c.how.in_(("said", "proposed")))
        return list(self.by_number({row["memory"] for row in self._database.read(told)}).values())

    def bans(self) -> set[str]:
        query = select(memory_bans.c.mark).where(memory_bans.c.user == self.user)
        return {row["mark"] for row in self._database.read(query)}

    def ban(self, marks: Collection[str]) -> None:
        with self._database.transaction():
            rows = [{"user": self.user, "mark": mark} for mark in set(marks) - self.bans()]
            self._database.write(memory_bans.insert(), rows)

    def lift_bans(self) -> None:
        self._database.write(memory_bans.delete().where(memory_bans.c.user == self.user))

    def _equal(self, values: Mapping[str, Any]) -> list[ColumnElement[bool]]:
        return [memories.c[name] == value for name, value in {**values, "user": self.user}.items()]


def users_with_memory(database: Database) -> list[str]:
    return [row["user"] for row in database.read(select(memory_states.c.user).order_by(memory_states.c.user))]
