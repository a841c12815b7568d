"""Predicts which folder a note belongs in, from the user's own folders."""

from collections.abc import Sequence

from librarian.note import Note
from librarian.topics.placement import Placement

__all__ = ["Placement", "place"]


def place(library: Sequence[Note], notes: Sequence[Note], folders: Sequence[str] = ()) -> list[Placement]:
    """One placement for each of `notes`. `folders` adds the topics that hold no note yet."""
    if not notes:
        return []
    from librarian.topics.predict import fit_model, place_with

    return place_with(fit_model(library, folders), notes, [note for note in library if not note.topic])
