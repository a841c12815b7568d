"""A change to notes as it is proposed. What is stored is its precondition, its journal and its undo."""

import posixpath
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from librarian.changes.journal import FileChange
from librarian.changes.moved_folders import inodes_of
from librarian.changes.protections import LEFT_ALONE, broken_rule, protected_files, protection_notice
from librarian.files.disk import as_path
from librarian.files.names import fold
from librarian.filing.relocation import Move, shortened
from librarian.links.repairs import Shift
from state.errors import DeskhandError
from state.i18n import LocalizableStr, join, msg
from state.runs import Run
from tools.contract import Prepared
from tools.notes.workspace import Workspace

PROTECTED = msg("It would rewrite a note that is read-only or hard-linked.")
RELINKED = msg("It would rewrite a link in a note that is to be left alone.")


class NoteChange(BaseModel):
    """A planned change to notes, as it is stored with its action."""

    files: FileChange
    path: str  # Where the note ends up, relative to the library.
    folder: str = ""  # The whole path of that note's folder, if it was there already.
    summary: LocalizableStr
    private: bool = False  # Whether it involves a private note or folder.
    about: list[str] = []  # The identities of the notes that a decision rests on.
    caution: str = ""
    lineage: dict[str, str] = {}
    shift: Shift = Shift()
    link_state: str = ""
    followers: dict[str, str] = {}
    ruled_folder: str | None = None  # Where the rules had the note go when its filing was planned.
    emptied: str = ""  # A folder to remove afterwards.
    protected: dict[str, str] = {}  # The files that the person was told it rewrites, and how each is protected.

    def suits(self, ruled_folder: str | None) -> bool:
        """Whether it was planned with that folder of the rules in view, or goes there anyway."""
        return ruled_folder in (None, self.ruled_folder) or fold(posixpath.dirname(self.path)) == fold(
            str(ruled_folder)
        )


def prepare_change(
    workspace: Workspace, move: Move, label: str, summary: str, subject: Path | None = None, private: bool = False
) -> Prepared:
    """Raises DeskhandError if the library's rules forbid the move."""
    collection = workspace.collection
    if rule := broken_rule(collection, move.change, move.shift):
        raise DeskhandError(msg("Nothing was changed: {cause}.", cause=rule))
    protected = protected_files(collection, move.change, move.shift)
    move = _with_protection_warning(move, protected)
    about = list(map(workspace.lineage.identity, move.about))
    folder = posixpath.dirname(collection.location(move.path))
    own = {
        "folder": folder if as_path(folder).is_dir() else "",
        "files": with_inodes(move.change, workspace.context.run),
        "protected": protected,
        "summary": summary,
        "private": private,
        "about": about,
        "caution": move.caution or "",
    }
    change = NoteChange.model_validate(vars(move) | own).model_dump(mode="json", exclude_defaults=True)
    change["summary"] = summary  # With its code, for the receipt.
    content = about[0] if subject else " ".join([summary, *about])
    return Prepared(change, move.preview, label, move.caution, subject, content)


def with_inodes(files: FileChange, run: Run) -> FileChange:
    """They identify the library and the inbox after a rename."""
    return files.model_copy(update={"folder_inodes": inodes_of(run.library, run.inbox)})


def _with_protection_warning(move: Move, protected: dict[str, str]) -> Move:
    if not protected:
        return move
    lines = shortened([protection_notice(path, how) for path, how in protected.items()])
    warnings = {RELINKED if how == LEFT_ALONE else PROTECTED: None for how in protected.values()}
    caution = join(" ", [move.caution, *warnings])
    return replace(move, caution=caution, preview=join("\n", [*lines, move.preview]))
