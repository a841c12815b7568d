"""Finds notes by wording or meaning."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ledger.locks import Locks
from state.actions import Result
from state.config.settings import Settings, fingerprint
from tools.contract import Args, Attempt, TypedTool
from tools.notes.workspace import Workspace

if TYPE_CHECKING:
    from librarian.collection import Collection
    from librarian.searching import NoteSearch


def open_library(settings: Settings, locks: Locks, library: Path) -> "NoteSearch":
    """The library as it is on disk now."""
    from librarian.searching import NoteSearch

    return NoteSearch(settings, locks, library, _collection(settings, library).library_notes)


def index_for_organising(settings: Settings, library: Path) -> None:
    from librarian.topics.refit_policy import keep_fitted

    collection = _collection(settings, library)
    keep_fitted(collection.topic_cards, collection.topics, collection.cache)
    _ = collection.links  # Opening it stores it.


def _collection(settings: Settings, library: Path) -> "Collection":
    from librarian.collection import Collection

    inbox = settings.config.notes.inbox
    return Collection(library, None if inbox == library else inbox, settings.folder("cache", fingerprint(str(library))))


def open_inbox(settings: Settings, locks: Locks, library: Path, inbox: Path) -> "NoteSearch":
    from librarian.collection import Collection
    from librarian.searching import NoteSearch

    notes = Collection(library, inbox, settings.folder("cache", fingerprint(str(library)))).inbox_notes
    return NoteSearch(settings, locks, inbox, notes, "inbox")


class SearchNotesArgs(Args):
    """The arguments of `search_notes`."""

    query: str = Field(min_length=1, description="A few words, or a question.")
    limit: int = Field(default=5, ge=1, le=20)


class SearchNotes(TypedTool[SearchNotesArgs]):
    """The tool that searches the notes."""

    name = "search_notes"
    description = (
        "Find notes in the library, not the inbox, by topic or wording. Gives previews, with … where cut. "
        "When you answer from a note, cite it by its id, as [topic/name.md]."
    )
    args = SearchNotesArgs

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def run(self, change: Any, attempt: Attempt) -> Result:
        context = self._workspace.context
        library = open_library(context.settings, context.ledger.locks, self._workspace.collection.library)
        found = library.search(change["query"], change["limit"], for_model=True)
        return Result(
            data=[note.model_dump(exclude={"score"}) for note in found],
            hint=None if found else "No note matches. Try other words, or the notes' own language.",
            summary=f"Found {', '.join(note.id for note in found) or 'no note'}",
        )
