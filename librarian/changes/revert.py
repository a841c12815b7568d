"""Takes a change back without breaking the links that have been made since to the files that it put in place."""

import contextlib
import os
from collections.abc import Container
from pathlib import Path

from librarian.changes.backups import write_private
from librarian.changes.folders import MadeFolders, is_archived
from librarian.changes.journal import FileChange
from librarian.collection import Collection
from librarian.files import durable
from librarian.files.disk import as_path, as_text, digest_at, digest_of
from librarian.links.index import holds_links
from librarian.links.repairs import Shift, repairs_for
from state.atomic_write import discard
from state.errors import DeskhandError
from state.i18n import msg


class Revert:
    """The undoing of one change.

    An attachment that a later note uses leaves a copy behind. A note cannot be in two places, so it stays.
    """

    def __init__(self, collection: Collection, change: FileChange, saved: Path) -> None:
        self._collection, self._change, self._saved = collection, change, saved
        self._backup = change.backup(saved)
        self._made = [e.path for e in change.edits if e.after and not e.before and not is_archived(e.path)]
        self._origins = {new: old for old, new in change.moves.items()}
        self._own = {self._location(edit.path) for edit in change.edits}

    def conflict(self, restored: Container[Path] = ()) -> str | None:
        """Leaving aside the files that other reverts put back first."""
        return self._change.revert_conflict(restored) or self._linked_note(restored)

    def revert(self) -> None:
        """Raises DeskhandError, with nothing changed. After a crash, call it again."""
        if linked := self._linked_note(()):
            raise DeskhandError(self._change.revert_conflict() or linked)
        marked = list(filter(self._is_marked, self._made))
        used = [path for path in self._made if not (holds_links(path) or path in marked) and self._linked_from(path)]
        try:
            self._record_absences()
            for path in used:
                write_private(self._mark(path), self._backup.path.name.encode(), self._backup.scratch)
            self._change.revert(self._saved, [*marked, *used])
        except (OSError, DeskhandError) as error:
            for path in used:
                discard(self._mark(path))
            raise DeskhandError(str(error)) from error
        self._collection.links.refresh(self._own)
        with contextlib.suppress(OSError):  # A copy that stays harms nothing.
            self._remove_unused_copies()

    def _linked_note(self, restored: Container[Path]) -> str | None:
        for note in filter(holds_links, self._made):
            for source in self._linked_from(note):
                if as_path(source) not in restored:
                    return msg(
                        "Cannot undo: a link to {note} has since been made in {source}, and would break. Remove the "
                        "link, or undo the run that made it.",
                        note=self._location(note),
                        source=source,
                    )
        return None

    def _linked_from(self, path: str) -> list[str]:
        """The files that have changed since, and have a link that would no longer lead to this one."""
        index, place = self._collection.links, self._location(path)
        sources = {source for source, _ in index.uses(place)} - self._own
        later = {source for source in sources if self._has_changed(source, even_moved=not holds_links(path))}
        if later and path in self._origins:
            later &= repairs_for(index, Shift(moved={place: self._location(self._origins[path])})).keys()
        return sorted(later)

    def _has_changed(self, path: str, even_moved: bool) -> bool:
        """An older link was dead before the change, and is only dead again."""
        try:
            status, made_ns = as_path(path).stat(), self._backup.path.stat().st_mtime_ns
            counts_moves = even_moved and not self._was_absent(path, made_ns)
            return (status.st_ctime_ns if counts_moves else status.st_mtime_ns) >= made_ns
        except OSError:
            return False

    def _record_absences(self) -> None:
        """A note that comes back from being set aside is no new user of the attachments filed meanwhile."""
        for old, new in self._change.moves.items():
            if is_archived(new) and holds_links(old) and self._backup.exists():
                left_ns = str(self._backup.path.stat().st_mtime_ns)
                write_private(self._absence(self._location(old)), left_ns.encode(), self._backup.scratch)

    def _was_absent(self, path: str, time_ns: int) -> bool:
        record = self._absence(path)
        return record.exists() and int(record.read_text()) <= time_ns <= record.stat().st_mtime_ns

    def _absence(self, location: str) -> Path:
        """Holds the time at which the note was set aside, and is written as it comes back."""
        return self._saved / f"{digest_of(os.fsencode(as_path(location)))}.absent"

    def _remove_unused_copies(self) -> None:
        """Those that an earlier undo left for this change's note, which now has its own file back."""
        for path, digest in self._change.unchanged.items():
            place = self._change.place_of(path)
            if self._mark(path).exists() and not self._collection.links.is_linked(self._location(path)):
                if digest_at(place) == digest:
                    durable.remove(place)
                    self._collection.links.refresh([self._location(path)])
                    MadeFolders(self._saved, self._backup.scratch).remove(place.parent, as_path(path).parent)
                discard(self._mark(path))

    def _mark(self, path: str) -> Path:
        """Says that the file is a copy, and which change's undo left it."""
        return self._saved / f"{digest_of(os.fsencode(self._change.place_of(path)))}.copy"

    def _is_marked(self, path: str) -> bool:
        mark = self._mark(path)
        return mark.exists() and mark.read_text() == self._backup.path.name

    def _location(self, path: str) -> str:
        return as_text(self._change.place_of(path).as_posix())
