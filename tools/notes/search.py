"""Finds notes by wording or meaning."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ledger.locks import Locks
from librarian.note import Note, stem_and_suffix
from librarian.wording import comma_list
from state.actions import Result
from state.config.settings import Settings, fingerprint
from state.i18n import msg
from tools.contract import Args, Attempt, TypedTool
from tools.notes.workspace import Workspace

if TYPE_CHECKING:
    from librarian.collection import Collection
    from librarian.queries.related import RelatedNote
    from librarian.searching import Hits, NoteSearch

BEST_HITS = 2
"""How many hits get a passage that is long enough to answer from. The others get enough to be told apart."""
LONG_PASSAGE, SHORT_PASSAGE = 600, 120


def open_library(settings: Settings, locks: Locks, library: Path) -> "NoteSearch":
    """The library as it is on disk now."""
    from librarian.searching import NoteSearch

    return NoteSearch(settings, locks, library, collection_at(settings, library).library_notes)


def index_for_organising(settings: Settings, library: Path) -> None:
    from librarian.topics.refit_policy import keep_fitted

    collection = collection_at(settings, library)
    keep_fitted(collection.topic_cards, collection.topics, collection.cache)
    _ = collection.links  # Opening it stores it.


def collection_at(settings: Settings, library: Path, inbox: Path | None = None) -> "Collection":
    from librarian.collection import Collection

    inbox = inbox or settings.config.notes.inbox
    return Collection(library, None if inbox == library else inbox, settings.folder("cache", fingerprint(str(library))))


def open_inbox(settings: Settings, locks: Locks, library: Path, inbox: Path) -> "NoteSearch":
    from librarian.searching import NoteSearch

    return NoteSearch(settings, locks, inbox, collection_at(settings, library, inbox).inbox_notes, "inbox")


def related_notes(
    settings: Settings, search: "NoteSearch", collection: "Collection", note: Note, limit: int
) -> list["RelatedNote"]:
    """A private note is not sent to an embedding endpoint, and so is compared by its words."""
    from librarian.privacy import Privacy
    from librarian.queries.related import RelatedNotes

    config = settings.config
    is_private = Privacy(config.notes.private, collection.library, collection.inbox).hides(note)
    related = RelatedNotes(search, by_meaning=not (is_private and config.embeddings.base_url))
    return related.with_previews(note, limit, collection)


class SearchNotesArgs(Args):
    """The arguments of `search_notes`."""

    query: str = Field(min_length=1)
    limit: int = Field(default=5, ge=1, le=20)


class SearchNotes(TypedTool[SearchNotesArgs]):
    """The tool that searches the notes."""

    name = "search_notes"
    description = "Find notes on a subject, with their best passages."
    args = SearchNotesArgs

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def run(self, change: Any, attempt: Attempt) -> Result:
        query, limit, context = change["query"], change["limit"], self._workspace.context
        library = open_library(context.settings, context.ledger.locks, self._workspace.collection.library)
        hits = library.best_notes(query, limit)
        filed, arrived = [note for note, _ in hits.notes], self._in_inbox(hits)
        arrived = arrived[: max(limit // 2, limit - len(filed))]
        filed = filed[: limit - len(arrived)]
        found = [*filed[:1], *arrived, *filed[1:]]
        if not found:
            hint = "No note matches. Try other words, or the notes' own language."
            return Result(data=[], hint=hint, summary=msg("Found no note"))
        return Result(
            data=[
                _hit(note, hits.words, LONG_PASSAGE if at < BEST_HITS else SHORT_PASSAGE)
                for at, note in enumerate(found)
            ],
            hint=f"Cite a note that you answer from, as [{found[0].name}]. A preview has … where it is cut.",
            summary=msg("Found {notes}", notes=comma_list(note.name for note in found)),
        )

    def _in_inbox(self, hits: "Hits") -> list[Note]:
        """By their words alone: an inbox is small and changes often, so an index would not pay."""
        from memory.search.text import key_terms

        words, filters = hits.asked, hits.filters
        collection, wanted = self._workspace.fresh_collection(), key_terms(words)
        notes = [note for note in collection.inbox_text_notes if filters.passes(note)]
        shared = {
            note.name: len(wanted & key_terms(f"{note.relative_name} {note.title} {' '.join(note.tags)} {note.body}"))
            for note in notes
        }
        fitting = [note for note in notes if shared[note.name] * 2 > len(wanted) or (filters and not words)]
        fitting.sort(key=lambda note: (-shared[note.name], -len(wanted & key_terms(note.title))))
        return self._workspace.public(fitting, collection)


def _hit(note: Note, query: str, width: int) -> dict[str, str]:
    from librarian.searching import best_passage

    title = {} if note.title == stem_and_suffix(note.name)[0] else {"title": note.title}
    return {"id": note.name, **title, "preview": best_passage(note, query, width)}
