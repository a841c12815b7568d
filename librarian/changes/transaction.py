"""Runs a change's operations so that all of them are made or none is, even across a crash."""

import contextlib
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from librarian.changes.backups import Backup, write_private
from librarian.changes.folders import MadeFolders
from librarian.changes.operations import JournalledFile, Move, Operation, Progress, Rewrite, UndoStores
from librarian.files.disk import as_path, as_text
from librarian.files.metadata import read_metadata
from librarian.files.unfinished import check_finished, record_own_writes
from state.atomic_write import discard
from state.errors import DeskhandError
from state.i18n import msg


class Transaction:
    """The operations of one change. `files` are all that they touch. Each method raises DeskhandError."""

    def __init__(self, operations: Sequence[Operation], files: Sequence[JournalledFile], backup: Backup) -> None:
        self._operations, self._files, self._backup = operations, files, backup
        self._stores = UndoStores(backup, MadeFolders(backup.path.parent, backup.scratch))
        rewrites = (each.rewrite if isinstance(each, Move) else each for each in operations)
        self._rewrites = [each for each in rewrites if isinstance(each, Rewrite) and each.before != each.after]

    def has_begun(self) -> bool:
        with self._working():
            return self._backup.exists()

    def commit(self, overwritten: Collection[str]) -> None:
        """Back up the metadata of all files and the bytes of the `overwritten` ones, and make every operation."""
        with self._working():
            self._backup.save(
                {
                    name: (path.read_bytes() if name in overwritten else b"", read_metadata(path))
                    for name, path in self._present()
                }
            )
            self._finish()

    def recover(self, may_finish: bool) -> bool:
        """True if it was finished, and False if it had to be rolled back."""
        with self._working():
            check_finished(file.path for file in self._present())
            self._repair()
            progress = {operation.progress() for operation in self._operations}
            if progress <= {Progress.DONE, Progress.EDITED_SINCE} or (may_finish and Progress.BLOCKED not in progress):
                self._finish()
                return True
            self._roll_back()
            return False

    def revert(self) -> bool:
        """False, with nothing changed, if a file is not as the operations left it."""
        with self._working():
            check_finished(file.path for file in self._present())
            if self._backup.undo_mark.exists():
                self._repair()
            progress = [operation.progress() for operation in self._operations]
            if {Progress.BLOCKED, Progress.EDITED_SINCE}.intersection(progress):
                return False
            made = [each for each, state in zip(self._operations, progress, strict=True) if state != Progress.PENDING]
            if made and self._rewrites:
                for rewrite in self._rewrites:  # A backup that is lost must show before anything moves.
                    self._backup.data(rewrite.file.name, rewrite.before)
                write_private(self._backup.undo_mark, b"", self._backup.scratch)
            try:
                self._roll_back()
            except (OSError, DeskhandError):
                self._sweep()
                for operation in made:
                    operation.make(self._stores)
                discard(self._backup.undo_mark)
                raise
            return True

    @contextlib.contextmanager
    def _working(self) -> Iterator[None]:
        try:
            self._sweep()
            yield
        except OSError as error:
            place = Path(error.filename2 or error.filename or self._files[0].path)
            shown = as_text(place.parent if place.name == self._backup.scratch else place)
            raise DeskhandError(
                msg("Could not change {path}: {reason}. No note was lost.", path=shown, reason=error.strerror or error)
            ) from error

    def _present(self) -> list[JournalledFile]:
        return [file for file in self._files if os.path.lexists(file.path)]

    def _finish(self) -> None:
        try:
            for operation in self._operations:
                operation.make(self._stores)
        except (OSError, DeskhandError):
            self._roll_back()
            raise
        record_own_writes(file.path for file in self._files)

    def _roll_back(self) -> None:
        """Take back each operation whose result is still there."""
        self._sweep()
        for operation in reversed(self._operations):
            operation.take_back(self._stores)
        record_own_writes(file.path for file in self._files)
        with contextlib.suppress(OSError):  # What stays from here on harms nothing.
            for name, path in self._files:
                if not os.path.lexists(path):
                    self._stores.folders.remove(path.parent, as_path(name).parent)
            # Someone may have edited a file that a crash left half written, and then only the backup has its text.
            if all(rewrite.progress() == Progress.PENDING for rewrite in self._rewrites):
                self._backup.delete()

    def _repair(self) -> None:
        for rewrite in self._rewrites:
            rewrite.repair(self._backup)

    def _sweep(self) -> None:
        for folder in {self._backup.path.parent, *(file.path.parent for file in self._files)}:
            discard(folder / self._backup.scratch)
