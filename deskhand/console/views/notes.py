"""A note with its title, properties and rendered text."""

from contextlib import suppress
from typing import Any

from deskhand.console.views.markdown import FileFor, markdown_tree
from librarian.files.disk import as_path, as_text
from librarian.files.unfinished import Version, version_of
from librarian.note import Note, has_note_suffix
from state.actions import Action
from state.config.settings import Settings
from state.errors import DeskhandError
from state.runs import Run
from tools.notes.search import collection_at

MOST_KEPT = 5000
_titles: dict[tuple[str, Version | None], str] = {}


def note_view(note: Note, file_for: FileFor = lambda link: None) -> dict[str, Any]:
    return {
        "name": note.name,
        "title": note.title,
        "properties": note.front.source.strip(),
        "body": markdown_tree(note.body, file_for),
    }


def subject_of(settings: Settings, action: Action, run: Run) -> Note | None:
    """The note that a proposal is about, as it is now. None if it is gone or has no text."""
    with suppress(OSError, DeskhandError):
        if action.subject and run.library:
            collection = collection_at(settings, run.library, run.inbox)
            if name := collection.name_at(as_text(as_path(action.subject).as_posix())):
                note = collection.note_or_name(name)
                return note if note.body.strip() or note.front.source else None
    return None


def title_of(settings: Settings, action: Action, run: Run) -> str | None:
    """For a list, so a document is not opened."""
    if not (action.subject and has_note_suffix(action.subject)):
        return None
    file = (action.subject, version_of(as_path(action.subject)))
    if (title := _titles.get(file)) is None:
        if len(_titles) > MOST_KEPT:
            _titles.clear()
        note = subject_of(settings, action, run)
        title = _titles[file] = note.title if note else ""
    return title or None
