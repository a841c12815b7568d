"""The tool that archives a copy of another note."""

from pydantic import Field

from librarian.filing.moves import plan_set_aside
from state.i18n import msg
from tools.contract import Prepared
from tools.notes.changes.note_move import NoteArgs, NoteMove


class SetAsideArgs(NoteArgs):
    """The arguments of `set_aside`."""

    naming_notes = ("note", "copy_of")
    copy_of: str = Field(description=msg("the note that stays"))


class SetAside(NoteMove[SetAsideArgs]):
    """The tool that archives a copy of another note."""

    name = "set_aside"
    description = "Archive a note that is a copy of another."
    args = SetAsideArgs

    def prepare(self, args: SetAsideArgs) -> Prepared:
        notes = self._read(args.note), self._read(args.copy_of)
        move = plan_set_aside(self._workspace.collection, args.note, args.copy_of)
        summary = msg("Set {note} aside as a copy of {copy_of}", note=args.note, copy_of=args.copy_of)
        return self._prepared(move, msg("Set aside"), summary, *notes)
