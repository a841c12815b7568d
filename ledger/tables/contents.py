"""The one table that holds free text, each piece with its owner and source."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Label, bindparam, select

from ledger.database import Database
from ledger.schema import contents
from state.config.settings import fingerprint
from state.i18n import unless_changed
from state.i18n.codes import codes_in, with_codes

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
    holds: object = None  # The data that `text` is the JSON of, if it may hold messages.


def text_of(reference: ColumnElement[str], name: str) -> Label[str]:
    """A column for a query: the text that `reference` names."""
    return select(contents.c.text).where(contents.c.id == reference).scalar_subquery().label(name)


def with_codes_of(reference: ColumnElement[str], name: str) -> tuple[Label[str], Label[str]]:
    """Two columns for a query, which `text_in` or `json_in` reads."""
    codes = select(contents.c.codes).where(contents.c.id == reference).scalar_subquery().label(f"{name}_codes")
    return text_of(reference, name), codes


def text_in(row: Mapping[Any, Any], name: str) -> str:
    return str(_with_stored_codes(row[name] or "", row[f"{name}_codes"]))


def json_in(row: Mapping[Any, Any], name: str) -> Any:
    return _with_stored_codes(json.loads(row[name] or "null"), row[f"{name}_codes"])


def _with_stored_codes(value: object, codes: str | None) -> Any:
    return with_codes(value, json.loads(codes)) if codes else value


def _row(piece: Content) -> dict[str, object]:
    codes = _stored_codes(piece.text if piece.holds is None else piece.holds)
    return piece._asdict() | {"text": storable(piece.text), "codes": codes}


def _stored_codes(value: object) -> str | None:
    return storable(json.dumps(codes, ensure_ascii=False)) if (codes := codes_in(value)) else None


def storable(text: str) -> str:
    """Databases refuse lone surrogates, and PostgreSQL refuses NUL."""
    return unless_changed(text, text.encode(errors="replace").decode().replace("\0", "\ufffd"))


class Contents:
    """Stores and reads free text by id."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_all(self, pieces: Iterable[Content]) -> None:
        self._database.write(_INSERT, [_row(piece) for piece in pieces])

    def add(self, text: str, owner: str, source: Source, run: str | None, holds: object = None) -> str:
        reference = uuid4().hex
        self.add_all([Content(reference, owner, source, run, text, holds)])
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

    def rewrite(self, reference: str, data: object) -> None:
        """Replace a piece of JSON."""
        values = {"text": json.dumps(data, ensure_ascii=False), "codes": _stored_codes(data)}
        self._database.write(contents.update().where(contents.c.id == reference).values(values))

    def data(self, reference: str) -> Any:
        """What a piece of JSON holds."""
        query = select(contents.c.text, contents.c.codes.label("text_codes")).where(contents.c.id == reference)
        return json_in(self._database.read(query)[0], "text")

    def texts(self, references: Collection[str], not_of: Collection[str] = ()) -> dict[str, str]:
        """Less those that the runs `not_of` stored."""
        rows = self._database.read(select(*contents.c["id", "run", "text"]).where(contents.c.id.in_(references)))
        return {row["id"]: row["text"] for row in rows if row["run"] not in not_of}
