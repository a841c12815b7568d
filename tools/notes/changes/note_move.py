"""What the tools that change one note share: finding the note, and keeping a private one private."""

from dataclasses import replace
from typing import Any, ClassVar, Self, TypeVar

from librarian.filing.relocation import Move
from librarian.note import Note, parse_note
from librarian.privacy import MARK
from librarian.subfolders import is_subfolder
from librarian.text.front_matter import find_front_matter
from librarian.text.page_properties import added_page_properties
from librarian.text.splice import spliced
from state.actions import Arguments
from state.errors import DeskhandError
from state.i18n import join, msg
from tools.contract import Args, Prepared
from tools.notes.changes.file_tool import LibraryChange
from tools.notes.changes.note_change import NoteChange, prepare_change
from tools.notes.changes.objections import unseen_objection
from tools.notes.findings import surveys_of
from tools.notes.workspace import Workspace


class NoteArgs(Args):
    """The arguments of a tool that works on one note."""

    naming_notes: ClassVar[tuple[str, ...]] = ("note",)
    note: str

    def with_full_names(self, workspace: Workspace) -> Self:
        """So that the policy, the preview and the check for repeats all see which notes are meant."""
        return self.model_copy(update={key: workspace.full_name(getattr(self, key)) for key in self.naming_notes})


N = TypeVar("N", bound=NoteArgs)


class NoteMove(LibraryChange[N]):
    """Base class of the tools that change one note."""

    takes_subfolders = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._in_playbook = workspace.context.run.job is not None

    def validate(self, args: Arguments) -> N:
        return super().validate(args).with_full_names(self._workspace)

    def conflict(self, change: Any) -> str | None:
        return super().conflict(change) or unseen_objection(
            self._workspace.collection, NoteChange.model_validate(change)
        )

    def _read(self, name: str) -> Note:
        """The playbook moves private notes too. A model that calls by itself cannot find them."""
        if is_subfolder(name) and not self.takes_subfolders:
            raise DeskhandError(msg("{name} is a folder. Name one note.", name=name))
        if not self._in_playbook and self._workspace.privacy:
            self._in_playbook = bool(surveys_of(self._workspace.context.ledger, self._workspace.context.run))
        return self._workspace.note(name, even_private=self._in_playbook)

    def _prepared(self, move: Move, label: str, summary: str, note: Note, *others: Note) -> Prepared:
        privacy = self._workspace.privacy
        private = privacy.hides_path(move.path) or any(map(privacy.hides, (note, *others)))
        private = private or (is_subfolder(note.name) and self._workspace.is_private(note.name))
        if private and not self._workspace.context.run.job:
            summary = msg("{tool} changed a private note", tool=self.name)
        return prepare_change(
            self._workspace, move, label, summary, self._workspace.collection.path(note.name), private
        )

    def _checked_for_privacy(self, move: Move, note: Note, new_text: str) -> Move:
        if self._workspace.privacy.hides_anywhere(parse_note(move.path, new_text.encode())):
            return move
        return cautioned(
            move,
            msg(
                "{note} is private, but {path} is not, so a model could then read its text.",
                note=note.name,
                path=move.path,
            ),
        )


def cautioned(move: Move, caution: str) -> Move:
    return replace(move, caution=join(" ", [move.caution, caution]))


def marked_private(text: str, note: Note) -> str:
    front = find_front_matter(text)
    if front.is_page_properties:
        return spliced(text, [added_page_properties(text, {MARK: "true"}, note.newline)])
    return front.with_added({MARK: "true"}, note.newline) + text[len(front.text) :]
