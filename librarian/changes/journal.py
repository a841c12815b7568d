"""A change to files that is its own journal: the hashes on disk tell how far it got."""

import os
from collections.abc import Collection, Container, Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from librarian.changes.backups import Backup
from librarian.changes.folders import is_archived
from librarian.changes.operations import Create, JournalledFile, Move, Operation, Remove, Rewrite
from librarian.changes.transaction import Transaction
from librarian.files.disk import as_path, as_text, digest_at, digest_of, placeholder_of
from librarian.files.unfinished import check_finished
from librarian.text.splice import Patch, patched
from state.errors import DeskhandError
from state.i18n import msg


class Content(BaseModel):
    """New bytes, told as a difference from a file that the same change replaces or removes."""

    model_config = ConfigDict(frozen=True)

    source: int = -1
    """The position of the edit whose old bytes and metadata these start from: by default, the last."""
    patch: Patch = ()
    """Applied to the source first."""
    head: str = ""
    skip: int = 0
    """How many of the source's characters `head` takes the place of."""
    encoding: str | None = None
    """The source's encoding. None takes its bytes as they are."""
    cached: str | None = None
    """A file that holds the new bytes, where they are no difference from the source's."""
    modified_ns: int | None = None
    """In place of the source's time."""

    def render(self, old: bytes) -> bytes:
        if self.cached:
            return as_path(self.cached).read_bytes()
        old = patched(old, self.patch)
        if self.encoding is None:
            return old
        return (self.head + old.decode(self.encoding).lstrip("\ufeff")[self.skip :]).encode()


class Edit(BaseModel):
    """One file's hash before and after. None is no file. Where they are equal, the file is only copied from."""

    model_config = ConfigDict(frozen=True)

    path: str
    before: str | None = None
    after: str | None = None
    content: Content | None = None


class FileChange(BaseModel):
    """A set of edits to files, which is committed, recovered or reverted as one.

    Callers hold the library's lock. `saved` is the private folder of backups, the same in every call.

    A file that is removed, and from which a new one is made, is renamed: it stays the same file.
    """

    model_config = ConfigDict(frozen=True)

    edits: tuple[Edit, ...]
    unchanged: dict[str, str] = {}
    """The hashes of other files on which the change relies."""
    awaited: tuple[str, ...] = ()
    """Files that belong with it, and that were still being downloaded."""
    folder_inodes: dict[str, int] = {}
    """Of the library and the inbox, by which they are known again if they are renamed."""
    moved_folders: dict[str, str] = {}
    """For each folder that has moved since the change was journalled, where it is now."""

    def place_of(self, path: str) -> Path:
        """Where a journalled path is now."""
        for old in sorted(self.moved_folders, key=len, reverse=True):
            if path.startswith(f"{old}/"):
                return as_path(self.moved_folders[old] + path.removeprefix(old))
        return as_path(path)

    @property
    def paths(self) -> list[Path]:
        """The files that it creates, moves, rewrites or copies from."""
        return [self.place_of(edit.path) for edit in self.edits]

    @property
    def moves(self) -> dict[str, str]:
        """The new path of each file that is renamed. Of two made from one file, the first is the archived copy."""
        return {
            source.path: edit.path
            for edit in self.edits
            if edit.content and not edit.before and not edit.content.cached
            if (source := self.edits[edit.content.source]).before and not source.after
        }

    @property
    def overwritten(self) -> list[str]:
        """The files whose old bytes are afterwards only in the backup."""
        moves, after = self.moves, {edit.path: edit.after for edit in self.edits}
        return [e.path for e in self.edits if e.before and e.before != after[moves.get(e.path, e.path)]]

    def conflict(self) -> str | None:
        """Why it can no longer apply as it was planned."""
        if self._mismatch({e.content.cached: e.after for e in self.edits if e.content and e.content.cached}):
            return msg("the converted copy is no longer in the cache")
        return self._mismatch({edit.path: edit.before for edit in self.edits} | self.unchanged)

    def revert_conflict(self, restored: Container[Path] = ()) -> str | None:
        """Why it could not be reverted, leaving aside the files that other reverts put back first."""
        changed = (edit for edit in self.edits if edit.before != edit.after)
        mismatch = self._mismatch({e.path: e.after for e in changed if self.place_of(e.path) not in restored})
        return mismatch and msg("Cannot undo: {cause}.", cause=mismatch)

    def check_finished(self) -> None:
        """Raises StillWrittenError."""
        check_finished(map(self.place_of, [*(edit.path for edit in self.edits if edit.before), *self.awaited]))

    def apply(self, saved: Path) -> None:
        """Make every edit, or none and raise DeskhandError."""
        self.check_finished()
        if conflict := self.conflict():
            raise DeskhandError(msg("Nothing was changed: {cause}.", cause=conflict))
        self._transaction(saved).commit(set(self.overwritten))

    def recover(self, saved: Path) -> bool:
        """After a crash in `apply`, finish and return True; if a file has changed since, roll back and return False."""
        transaction = self._transaction(saved)
        if transaction.has_begun():
            return transaction.recover(may_finish=not self._mismatch(self.unchanged))
        if self.conflict():
            return False
        self.apply(saved)
        return True

    def revert(self, saved: Path, leaving: Collection[str] = ()) -> None:
        """Restore every file, or none and raise DeskhandError. After a crash, call it again.

        A copy stays at each new path in `leaving`.
        """
        if not self._transaction(saved, leaving).revert():
            raise DeskhandError(self.revert_conflict() or msg("Cannot undo: a file has just been edited."))

    def backup(self, saved: Path) -> Backup:
        # Without defaults, so that a field added by a later version does not hide the bytes that this one saved.
        return Backup(saved, digest_of(self.model_dump_json(include={"edits"}, exclude_defaults=True).encode()))

    def _transaction(self, saved: Path, leaving: Collection[str] = ()) -> Transaction:
        files = [self._file(edit.path) for edit in self.edits]
        return Transaction(self._operations(leaving), files, self.backup(saved))

    def _operations(self, leaving: Collection[str]) -> list[Operation]:
        """Copies come while their sources are as they were, and links are rewritten once their targets are there.

        A note goes out of sight last, when its text is in the note that it joins.
        """
        moves, before = self.moves, {edit.path: edit.before for edit in self.edits}
        origins = {new: old for old, new in moves.items()}
        creations: list[Operation] = []
        renames: list[Operation] = []
        rewrites: list[Operation] = []
        removals: list[Operation] = []
        for edit in self.edits:
            file = self._file(edit.path)
            if edit.content is None or edit.after is None:
                if edit.before and not edit.after and edit.path not in moves:
                    removals.append(Remove(file, edit.before))
            elif digest := before[origin := origins.get(edit.path, edit.path)]:
                rewrite = Rewrite(self._file(origin), digest, edit.after, edit.content.render)
                if origin == edit.path:
                    rewrites.append(rewrite)
                else:
                    move = Move(rewrite, file, leaves_copy=edit.path in leaving)
                    (removals if is_archived(edit.path) else renames).append(move)
            elif edit.path not in leaving:
                creations.append(self._creation(file, edit.after, edit.content))
        return [*creations, *renames, *rewrites, *removals]

    def _creation(self, file: JournalledFile, after: str, content: Content) -> Create:
        source = self.edits[content.source]
        made_from = self.place_of(source.path) if source.before else None
        copied = as_path(content.cached) if content.cached else made_from if source.before == after else None
        return Create(
            file,
            after,
            copied or (lambda: content.render(made_from.read_bytes() if made_from else b"")),
            made_from,
            content.modified_ns,
        )

    def _file(self, path: str) -> JournalledFile:
        return JournalledFile(path, self.place_of(path))

    def _mismatch(self, expected: Mapping[str, str | None]) -> str | None:
        return next(filter(None, (_mismatch(self.place_of(path), digest) for path, digest in expected.items())), None)


def _mismatch(path: Path, expected: str | None) -> str | None:
    try:
        found = digest_at(path)
    except OSError as error:
        return msg("{path} cannot be read ({reason})", path=as_text(path), reason=error.strerror)
    if found is None and os.path.lexists(placeholder_of(path)):
        return msg("{path} is the name of a file that iCloud has not downloaded", path=as_text(path))
    if found == expected:
        return None
    if expected is None:
        return msg("another file now has the name {path}", path=as_text(path))
    if found is None:
        return msg("{path} has been moved or deleted", path=as_text(path))
    return msg("{path} has been edited", path=as_text(path))
