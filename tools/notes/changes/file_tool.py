"""Base class of the tools that change notes. It checks that a proposed change still holds, and records it."""

from typing import Any

from librarian.changes.folders import MadeFolders
from librarian.changes.journal import FileChange
from librarian.changes.protections import broken_rule, only_relinked, protected_files
from librarian.files.disk import as_path
from librarian.files.unfinished import StillWrittenError
from librarian.folder_notes import folders_above
from librarian.links.repairs import link_state
from librarian.subfolders import is_subfolder
from state.actions import Result
from state.i18n import msg
from tools.contract import Attempt, M, TryAgainError
from tools.notes.changes.journalled_tool import JournalledTool
from tools.notes.changes.note_change import NoteChange

_LINKS_CHANGED = msg("the links around it have changed")


class LibraryChange(JournalledTool[M]):
    """A tool whose stored change is a `NoteChange`."""

    def is_as_agreed(self, agreed: Any, change: Any) -> bool:
        old, new = NoteChange.model_validate(agreed), NoteChange.model_validate(change)
        same_place = old.path == new.path or bool(old.shift.retired)  # A set-aside name holds the note's hash.
        was_told = new.caution in old.caution and new.protected.items() <= old.protected.items()
        was_told = was_told and old.suits(new.ruled_folder)
        return same_place and (old.summary, old.about) == (new.summary, new.about) and was_told

    def conflict(self, change: Any) -> str | None:
        planned = NoteChange.model_validate(change)
        if conflict := planned.files.conflict():
            self._touched(planned)
            try:
                planned.files.check_finished()
            except StillWrittenError:
                return None  # No plan would hold. `run` refuses, and gives the real cause.
            return _LINKS_CHANGED if _names_a_linking_note(conflict, planned) else conflict
        if rule := broken_rule(self._workspace.collection, planned.files, planned.shift):
            return rule
        protected = protected_files(self._workspace.collection, planned.files, planned.shift)
        if not protected.items() <= planned.protected.items():
            return msg("a file that it rewrites has been made read-only, given another name or put under a rule")
        if planned.folder and not as_path(planned.folder).is_dir():
            self._workspace.clear_cache()
            return msg("the folder that it was to go to has been renamed or deleted")
        if planned.shift.gone and link_state(self._workspace.collection.links, planned.shift) != planned.link_state:
            return _LINKS_CHANGED
        return None

    def run(self, change: Any, attempt: Attempt) -> Result:
        planned = NoteChange.model_validate(change)
        self._record(planned)
        try:
            self._apply(planned.files)
        except TryAgainError as error:
            if not self._workspace.context.run.job and _names_a_linking_note(str(error), planned):
                raise TryAgainError(msg("A note that links here is still being written. Try again later.")) from error
            raise
        return self._applied(planned)

    def recover(self, change: Any) -> Result:
        planned = NoteChange.model_validate(change)
        self._record(planned)
        return self._finish_cut_off(planned.files) or self._applied(planned)

    def _files(self, change: Any) -> FileChange | None:
        return NoteChange.model_validate(change).files

    def _record(self, planned: NoteChange) -> None:
        replacements = (edit for edit in planned.files.edits if edit.path in planned.shift.merged.values())
        self._workspace.lineage.record(planned.lineage)
        self._workspace.merges.record(
            {e.after: e.before for e in replacements if e.after and e.before and e.after != e.before}
        )

    def _applied(self, planned: NoteChange) -> Result:
        self._touched(planned)
        if is_subfolder(planned.emptied):
            self._remove_subfolder(planned)
        if not self._workspace.context.run.job:  # A job plans from one reading, and its changes check their own hashes.
            self._workspace.clear_cache()
        return Result(
            data={} if planned.private else {"path": planned.path, "done": planned.summary}, summary=planned.summary
        )

    def _remove_subfolder(self, planned: NoteChange) -> None:
        """Only the folders that files have left, since an undo makes no others again."""
        collection, saved = self._workspace.collection, self._workspace.saved
        left = folders_above(name for name in planned.followers if name.startswith(planned.emptied))
        inside = sorted((folder for folder in left if f"{folder}/".startswith(planned.emptied)), reverse=True)
        folders = MadeFolders(saved, planned.files.backup(saved).scratch)
        folders.remove_if_empty(as_path(collection.location(folder)) for folder in inside)

    def _touched(self, planned: NoteChange) -> None:
        self._workspace.has_changed = True
        self._workspace.invalidate_cache([edit.path for edit in planned.files.edits])


def _names_a_linking_note(cause: str, planned: NoteChange) -> bool:
    """A model may be told the cause, and a note that only links here may be private."""
    return cause.startswith(tuple(only_relinked(planned.files, planned.shift)))
