"""Applies, recovers and undoes the journalled file change of a tool's call."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from librarian.changes.folders import protect_archives
from librarian.changes.journal import FileChange
from librarian.changes.revert import Revert
from librarian.files.unfinished import StillWrittenError
from state.actions import Result
from state.errors import DeskhandError
from state.i18n import join, msg
from tools.contract import M, TryAgainError, TypedTool
from tools.notes.workspace import Workspace


class JournalledTool(TypedTool[M]):
    """A tool whose effect is a `FileChange`, which can be finished after a crash and taken back."""

    timed = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.scope = workspace.scope

    def invalidate_cache(self) -> None:
        self._workspace.invalidate_cache()
        if library := self._workspace.context.run.library:
            with suppress(OSError):  # Version 0.1.0 left them open. A change that adds to them does not go on without.
                protect_archives(library)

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
        """The call's journal. None if it has changed no file."""
        raise NotImplementedError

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
                return Result.failure(join(" ", [msg("It was cut off, and could not be finished."), str(error)]))
        return Result.failure(msg("It was cut off and a file has changed since, so it was rolled back."))
