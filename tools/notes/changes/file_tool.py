"""Base class of the tools that change files. The stored change is their precondition, their journal and their undo."""

import posixpath
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from librarian.changes.folders import protect_archives
from librarian.changes.journal import FileChange
from librarian.changes.moved_folders import inodes_of
from librarian.changes.protections import broken_rule, only_relinked, protected_files
from librarian.changes.revert import Revert
from librarian.files.disk import as_path
from librarian.files.writers import StillWrittenError
from librarian.filing.relocation import Move, shortened
from librarian.links.repairs import Shift, link_state
from state.actions import Result
from state.errors import DeskhandError
from tools.contract import Attempt, M, Prepared, TryAgainError, TypedTool
from tools.notes.workspace import Workspace

PROTECTED = "It would rewrite a note that is read-only or hard-linked."
_LINKS_CHANGED = "the links around it have changed"


class NoteChange(BaseModel):
    """A planned change to notes, as it is stored with its action."""

    files: FileChange
    path: str  # Where the note ends up, relative to the library.
    folder: str = ""  # The whole path of that note's folder, if it was there already.
    summary: str
    private: bool = False  # Whether it involves a private note or folder.
    about: list[str] = []  # The identities of the notes that a decision rests on.
    caution: str = ""
    lineage: dict[str, str] = {}
    shift: Shift = Shift()
    link_state: str = ""
    followers: dict[str, str] = {}
    emptied: str = ""  # A folder to remove afterwards.
    protected: dict[str, str] = {}  # The read-only and hard-linked files that the person was told it rewrites.


class LibraryChange(TypedTool[M]):
    """A tool that applies, recovers and undoes a `NoteChange`."""

    timed = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.scope = workspace.scope

    def proposing(
        self, move: Move, label: str, summary: str, subject: Path | None = None, private: bool = False
    ) -> Prepared:
        collection = self._workspace.collection
        if rule := broken_rule(collection, move.change, move.shift):
            raise DeskhandError(f"Nothing was changed: {rule}.")
        protected = protected_files(move.change)
        move = _with_protection_warning(move, protected)
        about = list(map(self._workspace.lineage.identity, move.about))
        folder = posixpath.dirname(collection.location(move.path))
        own = {
            "folder": folder if as_path(folder).is_dir() else "",
            "files": self._with_inodes(move.change),
            "protected": protected,
            "summary": summary,
            "private": private,
            "about": about,
            "caution": move.caution or "",
        }
        change = NoteChange.model_validate(vars(move) | own).model_dump(mode="json", exclude_defaults=True)
        content = about[0] if subject else " ".join([summary, *about])
        return Prepared(change, move.preview, label, move.caution, subject, content)

    def look_again(self) -> None:
        self._workspace.look_again()
        if library := self._workspace.context.run.library:
            with suppress(OSError):  # Version 0.1.0 left them open. A change that adds to them does not go on without.
                protect_archives(library)

    def is_as_agreed(self, agreed: Any, change: Any) -> bool:
        old, new = NoteChange.model_validate(agreed), NoteChange.model_validate(change)
        same_place = old.path == new.path or bool(old.shift.retired)  # A set-aside name holds the note's hash.
        was_told = new.caution in old.caution and new.protected.items() <= old.protected.items()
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
        if not protected_files(planned.files).items() <= planned.protected.items():
            return "a file that it rewrites has been made read-only or given another name"
        if planned.folder and not as_path(planned.folder).is_dir():
            self._workspace.forget()
            return "the folder that it was to go to has been renamed or deleted"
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
                raise TryAgainError("A note that links here is still being written. Try again later.") from error
            raise
        return self._applied(planned)

    def recover(self, change: Any) -> Result:
        planned = NoteChange.model_validate(change)
        self._record(planned)
        return self._finish_cut_off(planned.files) or self._applied(planned)

    def undo(self, change: Any) -> None:
        if files := self._files(change):
            with self._workspace.moved_folders.holding(files) as (followed, collection):
                Revert(collection, followed, self._workspace.saved).revert()

    def undo_conflict(self, change: Any, restored: Collection[Path]) -> str | None:
        if (files := self._files(change)) is None:
            return None
        try:
            followed, collection = self._workspace.moved_folders.follow(files)
            return Revert(collection, followed, self._workspace.saved).conflict(restored)
        except DeskhandError as error:
            return str(error)

    def paths(self, change: Any) -> list[Path]:
        """Both as they were journalled and as they are now."""
        if (files := self._files(change)) is None:
            return []
        with suppress(DeskhandError):
            return [*files.paths, *self._workspace.moved_folders.follow(files).change.paths]
        return files.paths

    def _files(self, change: Any) -> FileChange | None:
        return NoteChange.model_validate(change).files

    def _with_inodes(self, files: FileChange) -> FileChange:
        run = self._workspace.context.run
        return files.model_copy(update={"folder_inodes": inodes_of(run.library, run.inbox)})

    def _apply(self, files: FileChange) -> None:
        try:
            files.apply(self._workspace.saved)
        except StillWrittenError as error:
            raise TryAgainError(str(error)) from error

    def _finish_cut_off(self, files: FileChange) -> Result | None:
        """The failure, if it could not be finished. What may pass is raised, so that the change stays open."""
        with self._workspace.moved_folders.holding(files) as (followed, _):
            try:
                if followed.recover(self._workspace.saved):
                    return None
            except DeskhandError as error:
                may_pass = isinstance(error, StillWrittenError) or isinstance(error.__cause__, OSError)
                if may_pass and files.backup(self._workspace.saved).exists():
                    raise
                return Result.failure(f"It was cut off, and could not be finished. {error}")
        return Result.failure("It was cut off and a file has changed since, so it was rolled back.")

    def _record(self, planned: NoteChange) -> None:
        replacements = (edit for edit in planned.files.edits if edit.path in planned.shift.merged.values())
        self._workspace.lineage.record(planned.lineage)
        self._workspace.merges.record(
            {e.after: e.before for e in replacements if e.after and e.before and e.after != e.before}
        )

    def _applied(self, planned: NoteChange) -> Result:
        self._touched(planned)
        if not self._workspace.context.run.job:  # A job plans from one reading, and its changes check their own hashes.
            self._workspace.forget()
        return Result(
            data={} if planned.private else {"path": planned.path, "done": planned.summary}, summary=planned.summary
        )

    def _touched(self, planned: NoteChange) -> None:
        self._workspace.has_changed = True
        self._workspace.look_again([edit.path for edit in planned.files.edits])


def _with_protection_warning(move: Move, protected: dict[str, str]) -> Move:
    if not protected:
        return move
    lines = shortened([f"{path} {how}." for path, how in protected.items()])
    caution = " ".join(filter(None, [move.caution, PROTECTED]))
    return replace(move, caution=caution, preview="\n".join([*lines, move.preview]))


def _names_a_linking_note(cause: str, planned: NoteChange) -> bool:
    """A model may be told the cause, and a note that only links here may be private."""
    return cause.startswith(tuple(only_relinked(planned.files, planned.shift)))
