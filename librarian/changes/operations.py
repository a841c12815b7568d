"""The operations that a change makes on each file. Each can be repeated after a crash, and taken back."""

import errno
import stat
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Protocol

from librarian.changes.backups import Backup
from librarian.changes.folders import MadeFolders
from librarian.files import durable
from librarian.files.disk import NOT_A_FILE, as_text, digest_at, digest_of
from librarian.files.metadata import PRIVATE, Metadata, is_closed_to_us, read_metadata, set_modified
from librarian.files.unfinished import StillWrittenError, has_writer
from state.errors import DeskhandError
from state.i18n import msg


class Progress(Enum):
    """How far an operation has got, going by the hashes on disk."""

    PENDING = auto()
    BEGUN = auto()
    DONE = auto()
    EDITED_SINCE = auto()
    """It is done, and someone has changed the result."""
    BLOCKED = auto()
    """Someone has changed its file, so that it can be neither finished nor taken back."""


class JournalledFile(NamedTuple):
    """A file's path as it was journalled, and where that is now."""

    name: str
    path: Path


class UndoStores(NamedTuple):
    """What operations keep in Deskhand's home."""

    backup: Backup
    folders: MadeFolders


class Operation(Protocol):
    """One step of a change, on one file. `make` and `take_back` start from wherever the operation stands."""

    def progress(self) -> Progress: ...

    def make(self, stores: UndoStores) -> None: ...

    def take_back(self, stores: UndoStores) -> None: ...


@dataclass(frozen=True)
class Rewrite:
    """Gives a file new bytes in place, so that it stays the same file."""

    file: JournalledFile
    before: str
    after: str
    render: Callable[[bytes], bytes]

    def progress(self) -> Progress:
        return {self.before: Progress.PENDING, self.after: Progress.DONE}.get(_found(self.file) or "", Progress.BLOCKED)

    def make(self, stores: UndoStores) -> None:
        if self.before != self.after and self.progress() != Progress.DONE:
            old = stores.backup.data(self.file.name, self.before)
            if digest_of(new := self.render(old)) != self.after:
                raise DeskhandError(
                    msg("Nothing was changed: the converted copy for {file} is damaged.", file=self.file.name)
                )
            self._overwrite(old, new, stores.backup)

    def take_back(self, stores: UndoStores) -> None:
        if self.before != self.after and self.progress() != Progress.BLOCKED:
            if digest_of(found := self.file.path.read_bytes()) == self.after:
                self._overwrite(found, stores.backup.data(self.file.name, self.before), stores.backup)
            self.restore_time(stores.backup)

    def restore_time(self, backup: Backup) -> None:
        if self.before != self.after and (metadata := backup.metadata(self.file.name)):
            set_modified(self.file.path, metadata.modified_ns)

    def repair(self, backup: Backup) -> None:
        """After a crash: put back the old bytes of a file that was half written, and the mode of a read-only one."""
        path, metadata = self.file.path, backup.metadata(self.file.name)
        if self.before == self.after or metadata is None or _found(self.file) in (None, NOT_A_FILE):
            return
        if stat.S_IMODE(path.stat().st_mode) == metadata.mode | stat.S_IWUSR != metadata.mode:
            path.chmod(metadata.mode)
        if self.progress() == Progress.BLOCKED:
            found, old = path.read_bytes(), backup.data(self.file.name, self.before)
            if durable.is_half_written(found, old, self.render(old)):
                self._overwrite(found, old, backup)

    def _overwrite(self, old: bytes, new: bytes, backup: Backup) -> None:
        # An editor takes no lock, so look again at the last moment.
        if has_writer(path := self.file.path):
            raise StillWrittenError(path)
        if not is_closed_to_us(path):
            if not durable.overwrite(path, old, new):
                raise _edited(self.file)
        elif path.read_bytes() == old:
            metadata = read_metadata(path)._replace(modified_ns=None)
            durable.write(path, new, metadata, scratch=backup.scratch, replace=True)
        else:
            raise _edited(self.file)


@dataclass(frozen=True)
class Move:
    """Renames a file. Any new bytes are written first, so that a file at the new name is finished."""

    rewrite: Rewrite
    to: JournalledFile
    leaves_copy: bool = False
    """Whether taking it back leaves a copy at the new name."""

    def progress(self) -> Progress:
        before, after = self.rewrite.before, self.rewrite.after
        old, new = _found(self.rewrite.file), _found(self.to)
        if old is None and new not in (None, NOT_A_FILE):
            return Progress.DONE if new == after else Progress.EDITED_SINCE
        if old not in (before, after) or new not in (None, after):
            return Progress.BLOCKED
        return Progress.PENDING if old == before and (new is None or self.leaves_copy) else Progress.BEGUN

    def make(self, stores: UndoStores) -> None:
        source = self.rewrite.file
        if (found := _found(source)) is None and _found(self.to):
            return
        if found not in (self.rewrite.before, self.rewrite.after):
            raise _edited(source)
        if _found(self.to) == self.rewrite.after:  # A crash came between the copy and the deletion.
            _remove(source, found or "")
            return
        self.rewrite.make(stores)
        self.rewrite.restore_time(stores.backup)  # A note that moves keeps its age.
        _move(source, self.to, self.rewrite.after, stores)

    def take_back(self, stores: UndoStores) -> None:
        source = self.rewrite.file
        old, new = _found(source), _found(self.to)
        if old is None and new and new != NOT_A_FILE:
            # The other drive may not have been able to hold all the metadata.
            _move(self.to, source, new, stores, stores.backup.metadata(source.name))
        elif old and new == self.rewrite.after and not self.leaves_copy:
            durable.remove(self.to.path)
        if self.leaves_copy:
            Create(self.to, self.rewrite.after, source.path, source.path, None).make(stores)
        self.rewrite.take_back(stores)


@dataclass(frozen=True)
class Create:
    """Makes a new file, which is as private as the file that it is made from, or else as its folder."""

    file: JournalledFile
    after: str
    content: Path | Callable[[], bytes]
    """A file to copy, or what gives the bytes."""
    made_from: Path | None
    modified_ns: int | None

    def progress(self) -> Progress:
        return {None: Progress.PENDING, self.after: Progress.DONE}.get(_found(self.file), Progress.BLOCKED)

    def make(self, stores: UndoStores) -> None:
        if self.progress() == Progress.DONE:
            return
        path, scratch = self.file.path, stores.backup.scratch
        stores.folders.make(path.parent)
        if isinstance(self.content, Path):
            durable.copy(self.content, path, self.after, self._metadata(), scratch=scratch)
        else:
            durable.write(path, self.content(), self._metadata(), scratch=scratch)

    def take_back(self, stores: UndoStores) -> None:
        if self.progress() == Progress.DONE:
            durable.remove(self.file.path)

    def _metadata(self) -> Metadata:
        if self.made_from is None:
            return Metadata(self.file.path.parent.stat().st_mode & 0o666, self.modified_ns)
        like = read_metadata(self.made_from)
        mode = like.mode if self.made_from == self.content else like.mode | stat.S_IWUSR
        return like._replace(mode=mode, modified_ns=self.modified_ns or like.modified_ns)


@dataclass(frozen=True)
class Remove:
    """Deletes a file whose bytes are in the backup. Only changes journalled by version 0.1.0 have one."""

    file: JournalledFile
    before: str

    def progress(self) -> Progress:
        return {self.before: Progress.PENDING, None: Progress.DONE}.get(_found(self.file), Progress.BLOCKED)

    def make(self, stores: UndoStores) -> None:
        if self.progress() != Progress.DONE:
            _remove(self.file, self.before)

    def take_back(self, stores: UndoStores) -> None:
        if self.progress() == Progress.DONE:
            backup, (name, path) = stores.backup, self.file
            stores.folders.make(path.parent)
            durable.write(
                path, backup.data(name, self.before), backup.metadata(name) or PRIVATE, scratch=backup.scratch
            )


def _move(
    source: JournalledFile, to: JournalledFile, digest: str, stores: UndoStores, metadata: Metadata | None = None
) -> None:
    """Between two file systems: copy, verify, and then delete."""
    stores.folders.make(to.path.parent)
    try:
        durable.rename(source.path, to.path)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        metadata = metadata or read_metadata(source.path)
        durable.copy(source.path, to.path, digest, metadata, scratch=stores.backup.scratch)
        _remove(source, digest)


def _remove(file: JournalledFile, digest: str) -> None:
    if _found(file) != digest:
        raise _edited(file)
    if has_writer(file.path):
        raise StillWrittenError(file.path)
    durable.remove(file.path)


def _found(file: JournalledFile) -> str | None:
    try:
        return digest_at(file.path)
    except OSError:
        return NOT_A_FILE


def _edited(file: JournalledFile) -> DeskhandError:
    return DeskhandError(msg("Nothing was changed: {path} has been edited.", path=as_text(file.path)))
