"""The tool that saves a summary in a note."""

from pydantic import Field

from librarian.filing.summaries import plain_summary, plan_summary
from state.i18n import msg
from tools.contract import Prepared
from tools.notes.changes.note_move import NoteArgs, NoteMove


class SummariseNoteArgs(NoteArgs):
    """The arguments of `summarise_note`."""

    summary: str = Field(description=msg("one sentence in the note's language"))


class SummariseNote(NoteMove[SummariseNoteArgs]):
    """The tool that writes a summary into a note's front matter."""

    name = "summarise_note"
    description = "Save a summary in a note that you have read, if asked to save one."
    args = SummariseNoteArgs

    def prepare(self, args: SummariseNoteArgs) -> Prepared:
        note, summary = (
            self._workspace.note(args.note),
            plain_summary(args.summary, self._workspace.options.summary_limit),
        )
        move = plan_summary(self._workspace.collection, args.note, summary)
        return self._prepared(move, msg("Write the summary"), msg("Saved a summary in {note}", note=args.note), note)
