"""Where a run's folders are now, for a change that is finished or taken back after they have moved."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from librarian.changes.journal import FileChange
from librarian.changes.moved_folders import find_inbox, find_library, renamings

if TYPE_CHECKING:
    from librarian.collection import Collection
    from tools.notes.workspace import Workspace


class Followed(NamedTuple):
    change: FileChange
    collection: "Collection"


class MovedFolders:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._run = workspace, workspace.context.run
        self._collection_at = cache(workspace.collection_at)  # The changes of one undo share an index of links.

    def follow(self, change: FileChange) -> Followed:
        """Raises LibraryMissingError."""
        old, inbox = self._run.library, self._run.inbox
        assert old
        library = find_library(old, change, self._used_since)
        change = change.model_copy(update={"moved_folders": renamings(old, library)})
        if inbox:
            notes = self._workspace.context.settings.config.notes
            found = find_inbox(inbox, change, notes.inbox if notes.library == library else None)
            change = change.model_copy(update={"moved_folders": renamings(inbox, found) | change.moved_folders})
            inbox = found
        return Followed(change, self._collection_at(library, inbox))

    @contextmanager
    def holding(self, change: FileChange) -> Iterator[Followed]:
        """The caller's lock is on the path that the library had."""
        followed = self.follow(change)
        scope = str(followed.collection.library)
        with (
            nullcontext()
            if scope == self._workspace.scope
            else self._workspace.context.ledger.locks.hold("scope", scope)
        ):
            yield followed

    @cached_property
    def _used_since(self) -> list[Path]:
        context = self._workspace.context
        named = [context.settings.config.notes.library, *context.ledger.runs.libraries_since(self._run.started_at)]
        return [library for library in dict.fromkeys(named) if library]
