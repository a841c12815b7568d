"""The tools with which a model looks at the notes. Each reads the disk anew, and leaves out what is private."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import Field

from librarian.documents import is_export
from librarian.duplicates.copies import is_copy, losses
from librarian.duplicates.text import holds_text
from librarian.files.names import fold
from librarian.note import Note
from librarian.text.diffs import unified_diff
from librarian.wording import comma_list
from state.actions import Arguments, Result
from state.errors import DeskhandError
from state.i18n import msg
from state.text.clip import clip
from state.text.validation_errors import suggest
from tools.contract import Args, Attempt, TypedTool
from tools.notes.changes.note_move import NoteArgs
from tools.notes.workspace import Workspace
from tools.schemas import HIDDEN

NOTES_A_PAGE = 20
TOPICS_A_PAGE = 100
PREVIEW = 80
MOST_DUPLICATES = 5
LONGEST_DIFF = 1000

A = TypeVar("A", bound=Args)


class NotesReadTool(TypedTool[A]):
    """Base class of the tools that only read notes."""

    timed = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace


class PageArgs(Args):
    """The arguments of a listing that comes in pages."""

    page: int = Field(default=1, ge=1)


class ListInbox(NotesReadTool[PageArgs]):
    """The tool that lists the inbox."""

    name = "list_inbox"
    description = "List the notes in the inbox."
    args = PageArgs

    def parameters(self) -> dict[str, Any]:
        """A small model fills in whatever it is shown, so an inbox that fits on one page has no `page`."""
        schema = super().parameters()
        if self._workspace.context.run.client:  # It keeps the schema while the inbox grows.
            return schema
        files = self._workspace.file_names(library=False)
        if len(files) <= NOTES_A_PAGE and not any(map(is_export, files)):
            schema["properties"]["page"] |= HIDDEN
        return schema

    def run(self, change: Any, attempt: Attempt) -> Result:
        collection = self._workspace.fresh_collection()
        if collection.inbox is None:
            raise DeskhandError(msg("No inbox is set. The owner can set one with: deskhand init"))
        return _notes_page(self._workspace.public(collection.inbox_notes, collection), change["page"], msg("the inbox"))


class ListTopicsArgs(PageArgs):
    """The arguments of `list_topics`."""

    topic: str | None = None


class ListTopics(NotesReadTool[ListTopicsArgs]):
    """The tool that lists the library's topics, or the notes of one."""

    name = "list_topics"
    description = "List the topic folders, or the notes of one."
    args = ListTopicsArgs

    def run(self, change: Any, attempt: Attempt) -> Result:
        collection = self._workspace.fresh_collection()
        notes, topics = (
            self._workspace.privacy.public(collection.library_notes),
            self._workspace.public_topics(collection),
        )
        if change["topic"] is None:
            counts = Counter(note.topic for note in notes)
            rows = [[topic, counts[topic]] for topic in ([""] if counts[""] else []) + topics]
            return _page("topics", rows, change["page"], TOPICS_A_PAGE, msg("Topics in the library"))
        wanted = fold(change["topic"].strip("/"))
        if wanted and wanted not in map(fold, topics):
            advice = suggest(wanted, topics) or " " + msg("Leave out topic to list them all.")
            raise DeskhandError(msg("There is no topic {topic}.", topic=change["topic"]) + advice)
        inside = [note for note in notes if fold(note.topic) == wanted]
        return _notes_page(inside, change["page"], wanted or msg("the top folder"))


class OneNoteTool(NotesReadTool[NoteArgs]):
    """Base class of the tools that read one note."""

    args = NoteArgs

    def validate(self, args: Arguments) -> NoteArgs:
        return super().validate(args).with_full_names(self._workspace)


class ReadNote(OneNoteTool):
    """The tool that returns one note."""

    name = "read_note"
    description = "Read one whole note."

    def run(self, change: Any, attempt: Attempt) -> Result:
        note = self._workspace.note(change["note"])
        text = note.front.text + note.body
        hint = f"This is [{note.name}]." if text else "It is empty."
        return Result(data=text, hint=hint, summary=msg("Read {note}: {title}", note=note.name, title=note.title))


class CheckDuplicates(OneNoteTool):
    """The tool that finds a note's copies and other versions."""

    name = "check_duplicates"
    description = "Find the copies and versions of a note."

    def run(self, change: Any, attempt: Attempt) -> Result:
        from librarian.duplicates.versions import find_matches

        note, collection = self._workspace.note(change["note"]), self._workspace.fresh_collection()
        everything = self._workspace.public(collection.library_notes + collection.inbox_notes, collection)
        others = [other for other in everything if fold(other.name) != fold(note.name)]
        holders = [other for other in others if is_copy(note, other)]
        found = [{"note": other.name, "relation": "holds all of its text"} for other in holders]
        versions = find_matches([note], others, collection.template_lines).get(note.name, [])
        found += [_version(note, other) for other in versions if other not in holders]
        found = found[:MOST_DUPLICATES]
        advice = "set_aside puts a copy away." if holders else "merge_notes joins two versions."
        alike = comma_list(each["note"] for each in found)
        summary = (
            msg("{note} is like {alike}", note=note.name, alike=alike)
            if alike
            else msg("{note} is like no other note", note=note.name)
        )
        return Result(data=found, hint=advice if found else "No note shares its wording.", summary=summary)


def _version(note: Note, other: Note) -> dict[str, str]:
    if holds_text(other, note):
        return {"note": other.name, "relation": " ".join(["It may be a separate note.", *losses(note, other)])}
    diff = clip(unified_diff(other.name, other.body, note.name, note.body), LONGEST_DIFF)
    return {"note": other.name, "relation": "another version", "diff": diff}


def _notes_page(notes: Sequence[Note], page: int, place: str) -> Result:
    rows = [{"note": note.name, "start": clip(" ".join(note.body[: PREVIEW * 9].split()), PREVIEW)} for note in notes]
    return _page("notes", rows, page, NOTES_A_PAGE, msg("Notes in {place}", place=place))


def _page(kind: str, rows: Sequence[object], page: int, size: int, title: str) -> Result:
    pages = max(1, -(-len(rows) // size))
    if page > pages:
        raise DeskhandError(msg("There is no page {page}. The last is {pages}.", page=page, pages=pages))
    return Result(
        data={"total": len(rows), kind: rows[(page - 1) * size : page * size]},
        hint=f"This is page {page} of {pages}. Go on with page {page + 1}." if page < pages else None,
        summary=msg("{title}: {count} (page {page} of {pages})", title=title, count=len(rows), page=page, pages=pages),
    )
