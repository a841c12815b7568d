"""Finds a note by what people call it: its title, or its name without the folder or the extension, in any case."""

import posixpath
import re
from collections.abc import Sequence
from difflib import get_close_matches

from librarian.descriptions import Description
from librarian.documents import READERS
from librarian.note import INBOX, NOTE_SUFFIXES, Note, stem_and_suffix
from librarian.text.words import fold

MOST_SUGGESTED = 5
_SUFFIXES = (*NOTE_SUFFIXES, *READERS)
_INBOX_PREFIX = re.compile(r"(?i)^inbox[:/]\s*")


def is_file_name(name: str) -> bool:
    return fold(name).endswith(_SUFFIXES)


def notes_called(name: str, notes: Sequence[Note]) -> list[Note]:
    """A name with both its place and its extension is whole, and never means a note in another place."""
    name = _INBOX_PREFIX.sub(INBOX, name.strip(" \"'`[]《》“”"))
    if same := [note for note in notes if fold(note.name) == fold(name)]:
        return same
    in_inbox, path = name.startswith(INBOX), name.removeprefix(INBOX)
    notes = [note for note in notes if note.in_inbox or not in_inbox]
    if not is_file_name(path):
        return [note for note in notes if _loosely(path) in _short_names(note)]
    if in_inbox:
        return []
    return [
        note for note in notes if fold(path) in (fold(note.relative_name), fold("".join(stem_and_suffix(note.name))))
    ]


def near_matches(name: str, notes: Sequence[Note]) -> list[str]:
    """The names of the notes that may be meant, best first."""
    stem = stem_and_suffix(name)[0] if is_file_name(name) else posixpath.basename(name.removeprefix(INBOX))
    close = notes_called(name, notes) or notes_called(stem, notes)
    if not close:
        description = Description(stem)
        close = [note for note in notes if description.fits(f"{stem_and_suffix(note.name)[0]} {note.title}")]
    if not close:
        stems = [fold(stem_and_suffix(note.name)[0]) for note in notes]
        alike = get_close_matches(fold(stem), set(stems), cutoff=0.7)
        close = [note for each in alike for note, own in zip(notes, stems, strict=True) if own == each]
    return [note.name for note in close[:MOST_SUGGESTED]]


def _short_names(note: Note) -> set[str]:
    return set(map(_loosely, (note.title, stem_and_suffix(note.name)[0], posixpath.splitext(note.relative_name)[0])))


def _loosely(name: str) -> str:
    return re.sub(r"[-_\s]+", " ", fold(name)).strip()
