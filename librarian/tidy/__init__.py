"""Finds what could be better in a library, and changes nothing."""

from collections.abc import Callable, Collection, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel

from librarian.files.disk import digest_of
from librarian.note import Note
from state.i18n import LocalizableStr

TidyKind = Literal[
    "duplicates", "join", "tags", "summaries", "source", "links", "misfiled", "split", "overlap", "spans", "index"
]
DEFAULT_KINDS: tuple[TidyKind, ...] = ("duplicates", "join", "tags")
"""The others are a matter of taste, or were not shown to be right four times in five on real vaults."""


class Suggestion(BaseModel):
    """One improvement, with its reason and the arguments of the call that makes it."""

    kind: TidyKind
    sureness: float
    """From 0 to 1. It orders suggestions, and is no measured probability."""
    reason: LocalizableStr
    args: dict[str, Any]
    """For the tool that carries it out."""
    claims: list[str]
    """What it asserts. Once a person has been asked about one of these, it is not suggested again."""
    moves: list[str] = []
    """The notes that it moves or merges, and the folders, with a final slash, that it empties."""


@dataclass(frozen=True)
class Scope:
    """The part of a library that a tidy looks at, and what has already been decided there."""

    library: list[Note]
    folder: str
    identity: Callable[[str], str]
    decided: Collection[str] = ()
    """The claims that wait or were turned down."""
    templates: Set[str] = frozenset()
    """The lines of the vault's templates."""
    folder_notes: Collection[str] = ()
    """They stay with their folders."""

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in self.library if self.covers(note.topic)]

    def covers(self, topic: str) -> bool:
        return not self.folder or is_within(topic, self.folder)

    def claim_on(self, kind: str, *notes: Note) -> str:
        return claim(kind, *(self.identity(note.digest) for note in notes))


def claim(kind: str, *subjects: str) -> str:
    return digest_of("\0".join([kind, *sorted(subjects)]).encode())[:12]


def is_within(name: str, folder: str) -> bool:
    return f"{name}/".startswith(f"{folder}/")
