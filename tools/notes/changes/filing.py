"""The tool that files a note, a loose file or an inbox subfolder."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from librarian.conventions.sorting.proposal import Sorting
from librarian.documents import is_document
from librarian.documents.plans import plan_document_filing
from librarian.files.names import fold
from librarian.filing.lead_sentence import lead_sentence
from librarian.filing.loose_files import as_loose_file, plan_loose_filing, unattached
from librarian.filing.moves import plan_filing
from librarian.filing.relocation import Move
from librarian.filing.summaries import check_plain, is_plain
from librarian.note import Note
from librarian.privacy import MARK
from librarian.subfolders import is_subfolder
from librarian.wording import ruled_folder
from state.actions import Arguments
from state.i18n import msg
from tools.contract import Prepared
from tools.notes.changes.note_change import NoteChange
from tools.notes.changes.note_move import NoteArgs, NoteMove, cautioned, marked_private
from tools.schemas import HIDDEN

_FOR_ONE_FOLDER = ("tags", "labels", "index", "section")


class FileNoteArgs(NoteArgs):
    """The arguments of `file_note`."""

    topic: str = Field(description=msg("an existing folder, if one fits"))
    summary: str | None = Field(
        default=None, description=msg("One sentence for the note's front matter."), json_schema_extra=HIDDEN
    )
    tags: list[str] = Field(default=[], description=msg("Tags for a note that has none."), json_schema_extra=HIDDEN)
    labels: dict[str, str] = Field(
        default={}, description=msg("A value that notes are sorted by."), json_schema_extra=HIDDEN
    )
    index: str = Field(default="", description=msg("An index note to list it in."), json_schema_extra=HIDDEN)
    section: str = Field(default="", description=msg("The heading of that list."), json_schema_extra=HIDDEN)
    along: list[str] = Field(default=[], description=msg("More files with no text."), json_schema_extra=HIDDEN)


class FileNote(NoteMove[FileNoteArgs]):
    """The tool that moves a note into a topic's folder."""

    name = "file_note"
    description = "Move one note into a topic folder."
    args = FileNoteArgs
    takes_subfolders = True

    def edited(self, args: Arguments, edit: Arguments) -> Arguments:
        """The tags, labels and index were chosen to suit a folder, so they do not follow the note to another."""
        elsewhere = edit.get("topic", args["topic"]) != args["topic"]
        return {key: value for key, value in args.items() if not (elsewhere and key in _FOR_ONE_FOLDER)} | edit

    def prepare(self, args: FileNoteArgs) -> Prepared:
        loose = self._loose_file(args.note)
        note = loose or self._read(args.note)
        self._check_labels(args, note)
        files = [loose, *self._along(args)] if loose else []
        if loose:
            move = plan_loose_filing(self._workspace.collection, files, args.topic)
        elif is_subfolder(args.note):
            move = self._plan_subfolder(args)
        else:
            mark = self._mark(note, args.topic)
            move = self._plan_note(args, mark)
            if mark:
                move = self._checked_for_privacy(move, note, marked_private(note.front.text + note.body, note))
        label = msg("File under {topic}", topic=args.topic) if args.topic else msg("File at the top of the library")
        outcome = self._workspace.collection.vault.rulebook.outcome(note)
        is_elsewhere = outcome.folder is not None and fold(outcome.folder) != fold(args.topic.strip("/"))
        if is_elsewhere and not self._workspace.context.run.job:  # A model may go against a rule only with a yes.
            move = cautioned(move, outcome.reason)
        summary = msg("Filed {note} as {path}", note=args.note, path=move.path)
        if files[1:]:
            summary = msg(
                "Filed {note} as {path}, with {count:,} more", note=args.note, path=move.path, count=len(files) - 1
            )
        prepared = self._prepared(move, label, summary, note)
        ruled = {} if outcome.folder is None else {"ruled_folder": outcome.folder}
        return replace(prepared, change=prepared.change | ruled)

    def conflict(self, change: Any) -> str | None:
        return super().conflict(change) or self._new_rule(NoteChange.model_validate(change))

    def _new_rule(self, planned: NoteChange) -> str | None:
        """One that has been made since the filing was planned, and that has another place for the note."""
        collection = self._workspace.collection
        if not collection.vault.rulebook.rules:
            return None
        sources = {new: old for old, new in planned.shift.moved.items()}
        name = planned.emptied or collection.name_at(
            sources.get(collection.location(planned.path), planned.files.edits[-1].path)
        )
        outcome = collection.vault.rulebook.outcome(collection.note_or_name(str(name)))
        if planned.suits(outcome.folder):
            return None
        return msg(
            "your rule “{rule}” now files it under {folder}", rule=outcome.rule, folder=ruled_folder(outcome.folder)
        )

    def _plan_note(self, args: FileNoteArgs, mark: dict[str, str]) -> Move:
        collection = self._workspace.collection
        if is_document(args.note):
            return plan_document_filing(collection, args.note, args.topic, args.summary, args.tags, **mark)
        index = args.index and self._read(self._workspace.full_name(args.index)).name
        sorting = Sorting(labels=args.labels, index=index, section=args.section)
        return plan_filing(collection, args.note, args.topic, args.summary, args.tags, sorting, **mark)

    def _loose_file(self, name: str) -> Note | None:
        """A private one cannot be marked as a note is, so it stays."""
        file = as_loose_file(self._workspace.collection, name)
        return None if file is None or self._workspace.privacy.hides(file) else file

    def _along(self, args: FileNoteArgs) -> list[Note]:
        """Less those that have gone since, or that a note now links to, or that a rule now is about."""
        collection = self._workspace.collection
        files = self._workspace.privacy.public(
            unattached(collection, (name for name in args.along if name != args.note))
        )
        outcomes = map(collection.vault.rulebook.outcome, files)
        return [file for file, each in zip(files, outcomes, strict=True) if each.folder is None and not each.stays]

    def _mark(self, note: Note, topic: str) -> dict[str, str]:
        """The property that keeps a note private when it leaves a private path."""
        privacy = self._workspace.privacy
        leaves = privacy.hides(note) and not (privacy.hides_anywhere(note) or privacy.hides_path(topic))
        return {MARK: "true"} if leaves else {}

    def _plan_subfolder(self, args: FileNoteArgs) -> Move:
        from librarian.subfolders.plans import plan_subfolder_filing

        marked: list[Note] = []

        def properties_for(note: Note) -> dict[str, str | list[str]]:
            marked.extend([note] if (mark := self._mark(note, args.topic)) else [])
            return {"tags": [] if note.tags else args.tags, **mark}

        move = plan_subfolder_filing(self._workspace.collection, args.note, args.topic, properties_for)
        for note in marked:
            move = self._checked_for_privacy(move, note, marked_private(note.front.text + note.body, note))
        return move

    def _check_labels(self, args: FileNoteArgs, note: Note) -> None:
        """They are written unasked, so only the note's own sentence and the library's own tags may hold an address."""
        summary = args.summary or ""
        if not is_plain(summary) and summary != lead_sentence(note, self._workspace.options.summary_limit):
            check_plain(summary, msg("the summary"))
        for tag in args.tags:
            if not is_plain(tag) and all(tag not in each.tags for each in self._workspace.collection.library_notes):
                check_plain(tag, msg("a tag"))
