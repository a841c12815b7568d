"""Finds a run's folders after they have moved, so that a change can be finished or taken back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from librarian.changes.journal import FileChange
from librarian.changes.moved_folders import find_inbox, find_library, renamings
from tools.contract import Context

if TYPE_CHECKING:
    from librarian.collection import Collection


class RelocatedChange(NamedTuple):
    """A change and its collection, at the place where the folders are now."""

    change: FileChange
    collection: "Collection"


class MovedFolders:
    """Finds the library and the inbox of a run's change, wherever they are now."""

    def __init__(self, context: Context, collection_at: Callable[[Path, Path | None], "Collection"]) -> None:
        self._context, self._run = context, context.run
        self._collection_at = cache(collection_at)  # The changes of one undo share an index of links.

    def follow(self, change: FileChange) -> RelocatedChange:
        """Raises DeskhandError if the library is not found."""
        old, inbox = self._run.library, self._run.inbox
        assert old
        library = find_library(old, change, self._used_since)
        change = change.model_copy(update={"moved_folders": renamings(old, library)})
        if inbox:
            notes = self._context.settings.config.notes
            found = find_inbox(inbox, change, notes.inbox if notes.library == library else None)
            change = change.model_copy(update={"moved_folders": renamings(inbox, found) | change.moved_folders})
            inbox = found
        return RelocatedChange(change, self._collection_at(library, inbox))

    @contextmanager
    def holding(self, change: FileChange) -> Iterator[RelocatedChange]:
        """The caller's lock is on the path that the library had."""
        followed = self.follow(change)
        scope = str(followed.collection.library)
        with nullcontext() if scope == str(self._run.library) else self._context.ledger.locks.hold("scope", scope):
            yield followed

    @cached_property
    def _used_since(self) -> list[Path]:
        context = self._context
        named = [context.settings.config.notes.library, *context.ledger.runs.libraries_since(self._run.started_at)]
        return [library for library in dict.fromkeys(named) if library]
