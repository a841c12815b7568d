"""A thread's conversation. A turn is a whole group of messages, so a call is never parted from its result."""

from collections.abc import Callable, Collection
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Executable, bindparam, func, select

from ledger.database import Database, Values
from ledger.schema import turns
from ledger.tables.contents import text_of

Shape = Literal["pending", "full", "digest", "folded"]


class Turn(BaseModel):
    id: int = 0
    thread: str
    run: str
    step: int
    kind: Literal["goal", "prefetch", "calls", "answer", "correction", "summary"]
    shape: Shape = "full"  # Calls are pending until each has its outcome.
    messages_ref: str = ""
    messages: str = ""  # The JSON that `messages_ref` names.
    tokens: int = 0
    result_sizes: list[int] = []
    marks: list[str] = []  # Hashes of its calls with their results, or a word for what was wrong with it.
    layer: int = 0  # For a summary: how often its turns have been condensed, and which they are.
    first: int | None = None
    last: int | None = None


_SELECT = select(turns, text_of(turns.c.messages_ref, "messages")).order_by(turns.c.id)
_WINDOW = _SELECT.where(turns.c.thread == bindparam("thread"), turns.c.shape.in_(("pending", "full", "digest")))
_INSERT = turns.insert().returning(turns.c.id)
_UPDATE = turns.update().where(turns.c.id == bindparam("turn"))
_CALLS = select(func.count()).where(turns.c.run.in_(bindparam("runs")), turns.c.kind == "calls")


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[str, list[Turn] | None] = {}

    def keep(self, thread: str) -> None:
        """Only the holder of a thread's lock changes its turns, so it need not read them at every step."""
        self._kept.setdefault(thread, None)

    def let_go(self, thread: str) -> None:
        self._kept.pop(thread, None)

    def add(self, turn: Turn) -> None:
        with self._database.transaction() as connection:
            turn.id = connection.execute(_INSERT, turn.model_dump(exclude={"id", "messages"})).scalar_one()
        self._changed(turn.thread, lambda window: [*window, turn])

    def update(self, turn: Turn, **values: Any) -> None:
        self._database.write(_UPDATE, {"turn": turn.id} | {key: values[key] for key in values.keys() - {"messages"}})
        new = turn.model_copy(update=values)
        self._changed(turn.thread, lambda window: [new if each.id == turn.id else each for each in window])

    def fold(self, thread: str, ids: Collection[int]) -> None:
        self._database.write(_UPDATE, [{"turn": turn, "shape": "folded"} for turn in ids])
        self._changed(thread, lambda window: [each for each in window if each.id not in ids])

    def window(self, thread: str) -> list[Turn]:
        """What the model is shown, oldest first."""
        if (window := self._kept.get(thread)) is None:
            window = self._read(_WINDOW, {"thread": thread})
            if thread in self._kept:
                self._kept[thread] = window
        return window

    def _changed(self, thread: str, change: Callable[[list[Turn]], list[Turn]]) -> None:
        if (window := self._kept.get(thread)) is not None:
            self._kept[thread] = change(window)

    def of_thread(self, thread: str, first: int | None = None, last: int | None = None) -> list[Turn]:
        """The turns themselves, folded or not, without the summaries."""
        conditions: list[ColumnElement[bool]] = [turns.c.thread == thread, turns.c.kind != "summary"]
        if first is not None and last is not None:
            conditions.append(turns.c.id.between(first, last))
        return self._read(_SELECT.where(*conditions))

    def count_calls(self, *runs: str) -> int:
        return int(self._database.read(_CALLS, {"runs": runs})[0]["count"])

    def _read(self, query: Executable, values: Values | None = None) -> list[Turn]:
        return [Turn.model_validate(dict(row)) for row in self._database.read(query, values)]
