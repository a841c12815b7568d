"""Which folder a note belongs in, learned from the user's own folders."""

from collections.abc import Sequence
from dataclasses import dataclass

from librarian.note import Note

__all__ = ["Placement", "place"]


@dataclass(frozen=True)
class Placement:
    topics: tuple[str, ...]
    """Up to three existing topics, best first."""
    sure: bool
    """The first topic is safe to file under without asking."""
    new_topic: str | None
    """A folder to create; when it is set, it is a better place than any of `topics`."""
    reason: str
    spans: tuple[str, ...] = ()
    """The topics that it is about, if there are several."""


def place(library: Sequence[Note], notes: Sequence[Note], folders: Sequence[str] = ()) -> list[Placement]:
    """One placement for each of `notes`. `folders` adds the topics that hold no note yet."""
    if not notes:
        return []
    from librarian.topics.predict import learn, place_with

    return place_with(learn(library, folders), notes, [note for note in library if not note.topic])
