"""Narrows a search of the runs or the audit to the events that may hold a word.

The index lives in memory and holds no text. It only proposes rows, and the ledger's own query then judges them.
"""

import re
import sqlite3
import threading
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, select

from ledger.database import Database
from ledger.schema import actions, events
from ledger.tables.contents import storable, text_of
from ledger.tables.events import AUDITED

MOST_WORDS = 10
MOST_CANDIDATES = 3000  # With more, matches are so dense that reading back through the rows finds a page sooner.
BATCH = 5000
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_NEW = (
    select(
        *events.c["id", "name", "user", "run", "action"],
        events.c.data["status"].as_string().label("status"),
        text_of(events.c.text_ref, "text"),
        text_of(actions.c.call_ref, "call"),
        actions.c.subject,
        case((actions.c.scope.is_not(None) & actions.c.subject.is_not(None), text_of(actions.c.result_ref, "result"))),
    )
    .outerjoin_from(events, actions, actions.c.id == events.c.action)
    .where(events.c.id > bindparam("after"), events.c.kind.concat("").in_((*AUDITED, "end")))
    .order_by(events.c.id)
    .limit(BATCH)
)
LAST_ERASURE = select(func.max(events.c.at).label("at")).where(
    events.c.kind.in_(("memory", "admin")), events.c.name.in_(("forgot", "erased", "prune"))
)


class Word(NamedTuple):
    """One word of a search."""

    text: str
    events: list[int] | None  # Every event that has it, and perhaps others. None where the index is of no help.


class TextIndex:
    """Trigrams of the audited events. It catches up at each search, and starts again after an erasure."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._index: sqlite3.Connection | None = None
        self._indexed, self._erased_at = 0, None

    def words(self, search: str) -> list[Word]:
        if not (words := storable(search).split()[:MOST_WORDS]):
            return []
        with self._lock:
            index = self._caught_up()
            return [Word(word, _candidates(index, word)) for word in words]

    def catch_up(self) -> None:
        with self._lock:
            self._caught_up()

    def clear_if_erased(self) -> None:
        """It does not wait for a search, which looks for itself."""
        if self._lock.acquire(blocking=False):
            try:
                self._clear_if_erased()
            finally:
                self._lock.release()

    def _clear_if_erased(self) -> None:
        erased_at = self._database.read(LAST_ERASURE)[0]["at"]
        if self._index and erased_at != self._erased_at:
            self._index.close()
            self._index, self._indexed = None, 0
        self._erased_at = erased_at

    def _caught_up(self) -> sqlite3.Connection:
        self._clear_if_erased()
        if self._index is None:
            self._index = sqlite3.connect(":memory:", check_same_thread=False)
            options = "content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1'"
            self._index.execute(f"CREATE VIRTUAL TABLE trigrams USING fts5(text, {options})")
            self._index.execute("CREATE VIRTUAL TABLE vocabulary USING fts5vocab(trigrams, row)")
        while rows := self._database.read(_NEW, {"after": self._indexed}):
            texts = ((row["id"], " ".join(each for each in row.values() if isinstance(each, str))) for row in rows)
            with self._index:
                self._index.executemany(
                    "INSERT INTO trigrams(rowid, text) VALUES (?, ?)",
                    ((id, f"{_spaced(text)}  ") for id, text in texts),
                )
            self._indexed = rows[-1]["id"]
        return self._index


def _candidates(index: sqlite3.Connection, word: str) -> list[int] | None:
    spaced = _spaced(word)
    trigrams = dict.fromkeys(spaced[at : at + 3] for at in range(min(len(spaced), 200) - 2))
    if not trigrams:  # One or two letters, which begin a trigram wherever they stand.
        begun = index.execute("SELECT 1 FROM vocabulary WHERE term BETWEEN ? AND ?", (spaced, f"{spaced}\U0010ffff"))
        return None if begun.fetchone() else []
    query = " ".join('"{}"'.format(each.replace('"', '""')) for each in trigrams)
    found = index.execute("SELECT rowid FROM trigrams(?) LIMIT ?", (query, MOST_CANDIDATES + 1)).fetchall()
    return [id for (id,) in found] if len(found) <= MOST_CANDIDATES else None


def _spaced(text: str) -> str:
    """A Chinese word of one or two characters then has a trigram too."""
    return text.lower() if text.isascii() else _NOT_ASCII.sub(r" \g<0> ", text.casefold())
