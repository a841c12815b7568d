"""The one table that holds free text, each piece with its owner and source."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Label, bindparam, select

from ledger.database import Database
from ledger.schema import contents
from state.config.settings import fingerprint

Source = Literal["user", "model", "tool", "system"]
_INSERT = contents.insert()
_EXISTS = select(contents.c.id).where(contents.c.id == bindparam("id"))


class Content(NamedTuple):
    """One piece of free text, with its owner and source."""

    id: str
    owner: str
    source: Source
    run: str | None
    text: str


def text_of(reference: ColumnElement[str], name: str) -> Label[str]:
    """A column for a query: the text that `reference` names."""
    return select(contents.c.text).where(contents.c.id == reference).scalar_subquery().label(name)


def storable(text: str) -> str:
    """Databases refuse lone surrogates, and PostgreSQL refuses NUL."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


class Contents:
    """Stores and reads free text by id."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_all(self, pieces: Iterable[Content]) -> None:
        self._database.write(_INSERT, [piece._asdict() | {"text": storable(piece.text)} for piece in pieces])

    def add(self, text: str, owner: str, source: Source, run: str | None) -> str:
        reference = uuid4().hex
        self.add_all([Content(reference, owner, source, run, text)])
        return reference

    def add_once(self, text: str, owner: str) -> str:
        """For text that recurs, such as a system prompt."""
        reference = fingerprint(owner, text)
        if not self._database.read(_EXISTS, {"id": reference}):
            with self._database.transaction():
                if not self._database.read(_EXISTS, {"id": reference}):
                    self.add_all([Content(reference, owner, "system", None, text)])
        return reference

    def said_with(self, user: str, part: str) -> list[str]:
        """The user's own words that contain this, in any case."""
        query = select(contents.c.text).where(contents.c.owner == user, contents.c.source == "user")
        return [
            row["text"] for row in self._database.read(query.where(contents.c.text.icontains(part, autoescape=True)))
        ]

    def texts(self, references: Collection[str]) -> dict[str, str]:
        rows = self._database.read(select(contents.c.id, contents.c.text).where(contents.c.id.in_(references)))
        return {row["id"]: row["text"] for row in rows}
