"""The tool that links a note to related ones."""

from pydantic import Field

from librarian.note import INBOX
from librarian.tidy.linking import plan_links
from librarian.wording import comma_list
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Args, Prepared
from tools.notes.changes.note_change import prepare_change
from tools.notes.tidy.changes import TidyTool


class LinkNotesArgs(Args):
    """The arguments of `link_notes`."""

    note: str = Field(description=msg("The note that gains the links."))
    to: list[str] = Field(min_length=1)


class LinkNotes(TidyTool[LinkNotesArgs]):
    """The tool that adds links to a note."""

    name = "link_notes"
    description = "Add a line of links to related notes."
    args = LinkNotesArgs

    def prepare(self, args: LinkNotesArgs) -> Prepared:
        workspace, privacy = self._workspace, self._workspace.privacy
        is_job = workspace.context.run.job is not None
        note, *others = (workspace.note(name, even_private=is_job) for name in (args.note, *dict.fromkeys(args.to)))
        for each in (note, *others):
            if each.in_inbox:
                raise DeskhandError(msg("{note} is in the inbox. File it first.", note=each.name.removeprefix(INBOX)))
            if privacy.hides(each) and not privacy.hides(note):
                raise DeskhandError(
                    msg("A model could read the name of a private note in {note}. Link the other way.", note=note.name)
                )
        move = plan_links(workspace.collection, note.name, others)
        summary = msg("Linked {note} to {notes}", note=note.name, notes=comma_list(args.to))
        path = workspace.collection.path(note.name)
        return prepare_change(workspace, move, "", summary, path, privacy.hides(note))
