"""The tools that carry out tidy's proposals. None of them sees a private note."""

import contextlib
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from librarian.changes.folders import MadeFolders
from librarian.changes.protections import why_left
from librarian.filing.relocation import Move
from librarian.note import INBOX, Note
from librarian.text.bases import is_base
from librarian.text.tags import all_tags, is_under
from librarian.tidy import is_within
from librarian.tidy.indexes import plan_index
from librarian.tidy.labelling import plan_renaming, plan_summaries, plan_tagging
from librarian.tidy.regrouping import plan_group_merge, plan_join, plan_moves
from librarian.wording import comma_list, counted_notes, folder_or_top
from state.actions import Result
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Args, M, Prepared
from tools.notes.changes.file_tool import LibraryChange
from tools.notes.changes.note_change import NoteChange, prepare_change
from tools.notes.changes.objections import unseen_objection

Tag = Annotated[str, Field(pattern=r"^\w[\w +#/.-]*$")]


class TidyTool(LibraryChange[M]):
    """Base class of tidy's tools, which only the playbook proposes."""

    offered = False  # The playbook proposes them, and so knows what was turned down.

    def _notes(self, names: Iterable[str]) -> list[Note]:
        notes = [self._workspace.note(name) for name in dict.fromkeys(names)]
        if stray := next((note for note in notes if note.in_inbox), None):
            raise DeskhandError(
                msg("{stray} is in the inbox. Use: deskhand organize", stray=stray.name.removeprefix(INBOX))
            )
        return notes

    def _may_change(self, name: str) -> bool:
        """A change to many files passes over these, and is not refused for them."""
        workspace = self._workspace
        is_hidden = workspace.privacy.hides_path(name) or workspace.collection.vault.ignores(name)
        return not (is_hidden or why_left(workspace.collection, name))

    def _about_notes(self, move: Move, summary: str, first: Note) -> Prepared:
        return prepare_change(self._workspace, move, "", summary, self._workspace.collection.path(first.name))


class NoteListArgs(Args):
    """The arguments of a tool that works on several notes."""

    notes: list[str] = Field(min_length=1, description=msg('Library notes, such as "topic/name.md".'))


class MergeGroupArgs(NoteListArgs):
    """The arguments of `merge_group`."""

    into: str = Field(description=msg("The note that stays."))


class MergeGroup(TidyTool[MergeGroupArgs]):
    """The tool that merges a group of duplicates into one note."""

    name = "merge_group"
    description = "Merge copies and versions of a note into one. Passages that conflict are all kept and marked."
    args = MergeGroupArgs

    def prepare(self, args: MergeGroupArgs) -> Prepared:
        first, *_ = self._notes([*args.notes, args.into])
        move = plan_group_merge(self._workspace.collection, args.notes, args.into)
        return self._about_notes(
            move, msg("Merged {note} into {into}", note=comma_list(args.notes), into=args.into), first
        )

    def conflict(self, change: Any) -> str | None:
        return super().conflict(change) or unseen_objection(
            self._workspace.collection, NoteChange.model_validate(change)
        )


class MoveNotesArgs(NoteListArgs):
    """The arguments of `move_notes`."""

    topic: str = Field(description=msg("The folder that they go to."))


class MoveNotes(TidyTool[MoveNotesArgs]):
    """The tool that moves library notes to another topic."""

    name = "move_notes"
    description = "Move library notes to another topic."
    args = MoveNotesArgs

    def prepare(self, args: MoveNotesArgs) -> Prepared:
        notes = self._notes(args.notes)
        move = plan_moves(self._workspace.collection, notes, args.topic)
        moved = notes[0].name if len(notes) == 1 else counted_notes(len(notes))
        summary = msg("Moved {notes} to {folder}", notes=moved, folder=folder_or_top(move.path))
        return self._about_notes(move, summary, notes[0])


class JoinTopicsArgs(Args):
    """The arguments of `join_topics`."""

    topic: str = Field(min_length=1, description=msg("The folder that goes."))
    into: str = Field(min_length=1, description=msg("The folder that stays."))


class JoinTopics(TidyTool[JoinTopicsArgs]):
    """The tool that moves all of one topic's notes into another."""

    name = "join_topics"
    description = "Move everything in one topic folder into another."
    args = JoinTopicsArgs

    def prepare(self, args: JoinTopicsArgs) -> Prepared:
        move = plan_join(self._workspace.up_to_date(), args.topic, args.into, self._may_change)
        return prepare_change(
            self._workspace, move, "", msg("Joined {topic} into {into}", topic=args.topic, into=args.into)
        )

    def _applied(self, planned: NoteChange) -> Result:
        folders = MadeFolders(self._workspace.saved, planned.files.backup(self._workspace.saved).scratch)
        folders.remove_emptied(self._workspace.collection.path(planned.emptied))
        return super()._applied(planned)


class BulkEditTool(TidyTool[M]):
    """Base class of the tools that patch many notes, some of which other proposals may move or merge first."""

    def is_as_agreed(self, agreed: Any, change: Any) -> bool:
        old, new = NoteChange.model_validate(agreed), NoteChange.model_validate(change)
        return all(each in old.about or self._workspace.merges.identity(each) != each for each in new.about)

    def _those_left(self, names: Iterable[str]) -> list[Note]:
        notes = []
        for name in filter(self._may_change, names):
            with contextlib.suppress(DeskhandError):
                notes += self._notes([name])
        return notes


class RenameTagArgs(Args):
    """The arguments of `rename_tag`."""

    tag: Tag
    to: Tag
    folder: str = Field(default="", description=msg("Only in this folder."))


class RenameTag(BulkEditTool[RenameTagArgs]):
    """The tool that replaces one tag with another."""

    name = "rename_tag"
    description = "Replace one tag with another, in front matter and in text."
    args = RenameTagArgs

    def prepare(self, args: RenameTagArgs) -> Prepared:
        collection = self._workspace.up_to_date()
        notes = (note for note in collection.library_notes if not args.folder or is_within(note.topic, args.folder))
        notes = (note for note in notes if not collection.vault.rulebook.leaving(note).stays)
        privacy = self._workspace.privacy
        # While notes elsewhere keep the old tag, a Base must go on showing them.
        stays = args.folder and any(
            is_under(tag, args.tag)
            for note in collection.library_notes
            if not is_within(note.topic, args.folder)
            for tag in all_tags(note)
        )
        bases = [name for name in collection.files_under("") if is_base(name) and self._may_change(name)]
        move = plan_renaming(collection, privacy.public(notes), args.tag, args.to, [] if stays else bases)
        count = counted_notes(len(move.about))
        summary = msg("Renamed #{tag} to #{to} in {notes}", tag=args.tag, to=args.to, notes=count)
        return prepare_change(self._workspace, move, "", summary)


class AddTagsArgs(Args):
    """The arguments of `add_tags`."""

    tags: dict[str, list[Tag]] = Field(description=msg("For each note, the tags to add."))


class AddTags(BulkEditTool[AddTagsArgs]):
    """The tool that adds tags to notes."""

    name = "add_tags"
    description = "Add tags to notes' front matter."
    args = AddTagsArgs

    def prepare(self, args: AddTagsArgs) -> Prepared:
        move = plan_tagging(self._workspace.collection, self._those_left(args.tags), args.tags)
        return prepare_change(self._workspace, move, "", msg("Tagged {notes}", notes=counted_notes(len(move.about))))


class AddSummaries(BulkEditTool[NoteListArgs]):
    """The tool that adds summaries to notes that lack one."""

    name = "add_summaries"
    description = "Give each note that has no summary its own first sentence as one."
    args = NoteListArgs

    def prepare(self, args: NoteListArgs) -> Prepared:
        move = plan_summaries(
            self._workspace.collection, self._those_left(args.notes), self._workspace.options.summary_limit
        )
        return prepare_change(
            self._workspace, move, "", msg("Gave {notes} a summary", notes=counted_notes(len(move.about)))
        )


class WriteIndexArgs(Args):
    """The arguments of `write_index`."""

    topic: str = Field(min_length=1)


class WriteIndex(TidyTool[WriteIndexArgs]):
    """The tool that writes a topic's index note."""

    name = "write_index"
    description = "Write a note that lists a topic's notes, or bring that list up to date."
    args = WriteIndexArgs

    def prepare(self, args: WriteIndexArgs) -> Prepared:
        collection = self._workspace.up_to_date()
        notes = self._workspace.privacy.public(note for note in collection.topic_notes if note.topic == args.topic)
        move = plan_index(collection, args.topic, notes)
        return prepare_change(
            self._workspace, move, "", msg("Listed {topic} in {path}", topic=args.topic, path=move.path)
        )
