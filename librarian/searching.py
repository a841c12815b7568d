"""Searches notes with the hybrid search."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from ledger.locks import Locks
from librarian.note import Note
from librarian.privacy import Privacy
from librarian.queries.filters import NO_FILTERS, Filters, date_of, split_query
from librarian.queries.typos import TypoCorrector
from memory.search.bm25 import Document
from memory.search.index import LONGEST_QUERY, Index
from memory.search.paths import IndexLocation, Kind
from memory.search.text import content_key, sentences
from state.config.settings import Settings
from state.text.clip import fit
from state.text.tokenizer import terms

PREVIEW_LENGTH = 240
_SENTENCES_READ = 2000
_MARKUP = re.compile(r"https?://\S+|^[ \t]*(?:#+|```.*|[-*>]+)[ \t]*", re.MULTILINE)


class FoundNote(BaseModel):
    """One hit of a note search."""

    id: str
    title: str
    preview: str
    score: float


class Hits(NamedTuple):
    """The notes that a query finds, with their scores, best first."""

    notes: list[tuple[Note, float]]
    asked: str
    """The query without its filters."""
    corrections: dict[str, str]
    filters: Filters

    @property
    def words(self) -> str:
        return " ".join([self.asked, *self.corrections.values()])

    def with_previews(self) -> list[FoundNote]:
        passages = ((note, best_passage(note, self.words, PREVIEW_LENGTH), score) for note, score in self.notes)
        return [FoundNote(id=note.name, title=note.title, preview=text, score=score) for note, text, score in passages]


def document_of(note: Note, embedded: bool) -> Document:
    place = note.relative_name.rpartition(".")[0]
    labels = " ".join([note.title, place, *note.tags, str(note.front.get("summary") or ""), note.mail_headers])
    # The file's name stays out of the vectors, so that a moved note keeps them.
    heading = note.title if note.front.get("title") else ""
    return Document(f"{labels}\n{note.content}", f"{heading}\n{_MARKUP.sub('', note.content)}" if embedded else "")


def best_passage(note: Note, query: str, width: int) -> str:
    """From the sentence that has most of the query's words, or from before it if the note ends too soon."""
    wanted = set(terms(query[:LONGEST_QUERY]))
    parts = [
        " ".join(part.split()) for part in sentences(note.content)[:_SENTENCES_READ] if part.lstrip("# ") != note.title
    ]
    start = max(range(len(parts)), key=lambda at: len(wanted.intersection(terms(parts[at]))), default=0)
    while start and len(" ".join(parts[start - 1 : start + width])) < width:
        start -= 1
    return fit(("…" if start else "") + " ".join(parts[start : start + width]), width)


class NoteSearch:
    """Hybrid search over the notes of a library or an inbox."""

    def __init__(self, settings: Settings, locks: Locks, root: Path, notes: Sequence[Note], kind: Kind = "notes"):
        self.notes = notes
        privacy = Privacy(settings.config.notes.private, root)
        self._private = {at for at, note in enumerate(notes) if privacy.hides(note)}
        unsent = self._private if settings.config.embeddings.base_url else set()  # These are found by their words.
        keys = [content_key(f"{note.digest} {note.name!a}" + " " * (at in unsent)) for at, note in enumerate(notes)]

        def read(positions: Sequence[int]) -> list[Document]:
            return [document_of(notes[at], embedded=at not in unsent) for at in positions]

        self.index = Index(settings, locks, IndexLocation(kind, str(root)), keys, read)

    def search(self, query: str, limit: int, filters: Filters = NO_FILTERS) -> Hits:
        return self._search(query, limit, filters, hidden=set(), corrector=self._corrector)

    def best_notes(self, query: str, limit: int) -> Hits:
        """For a model, so without the private ones, whose words correct no typo either."""
        return self._search(query, limit, NO_FILTERS, self._private, self._corrector_without(self._private))

    def _search(self, query: str, limit: int, filters: Filters, hidden: set[int], corrector: TypoCorrector) -> Hits:
        shown = [note for at, note in enumerate(self.notes) if at not in hidden] if hidden else self.notes
        query, filters = split_query(query[:LONGEST_QUERY], filters, shown)
        among = np.array([filters.passes(note) for note in self.notes], bool) if filters else None
        if not query.strip():
            passing = (note for at, note in enumerate(self.notes) if at not in hidden and (among is None or among[at]))
            return Hits([(note, 0) for note in sorted(passing, key=date_of, reverse=True)[:limit]], "", {}, filters)
        corrections = corrector.corrections(query)
        words = " ".join([query, *corrections.values()])
        ranked = self.index.search(query, limit + len(hidden), words, among)
        found = [(self.notes[at], score) for at, score in ranked if at not in hidden]
        return Hits(found[:limit], query, corrections, filters)

    @cached_property
    def _corrector(self) -> TypoCorrector:
        return self._corrector_without(set())

    def _corrector_without(self, hidden: set[int]) -> TypoCorrector:
        def is_known(word: str) -> bool:
            return any(not hidden.issuperset(match.holders) for match in self.index.words.matches(word))

        texts = (document_of(note, embedded=False).words for at, note in enumerate(self.notes) if at not in hidden)
        return TypoCorrector(texts, is_known)
