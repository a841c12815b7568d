"""Saves what is needed to undo a change: its files' metadata, and the bytes that it overwrites."""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from librarian.files import durable
from librarian.files.disk import as_text, digest_of
from librarian.files.metadata import PRIVATE, Metadata, set_modified
from state.atomic_write import discard
from state.errors import DeskhandError
from state.i18n import msg


class _Entry(NamedTuple):
    start: int
    size: int
    metadata: Metadata


class Backup:
    """The saved state of one change's files.

    It is one file, a line of JSON and then the bytes, since each file costs two disk syncs.
    """

    def __init__(self, saved: Path, change_id: str) -> None:
        self.path = saved / change_id
        self.undo_mark = saved / f"{change_id}.undoing"
        """There while an undo overwrites files, so that the next one knows that a crash may have cut it short."""
        self.scratch = f".deskhand-{change_id[:16]}.tmp"
        """The one name under which this change drafts files, so that recovery knows what to sweep up."""

    def save(self, files: Mapping[str, tuple[bytes, Metadata]]) -> None:
        index = {name: [len(data), *metadata] for name, (data, metadata) in files.items()}
        content = b"".join([json.dumps(index).encode(), b"\n", *(data for data, _ in files.values())])
        write_private(self.path, content, self.scratch)
        self.__dict__.pop("_entries", None)

    def exists(self) -> bool:
        """From before the change touches a file until it has been taken back."""
        return self.path.exists()

    def metadata(self, name: str) -> Metadata | None:
        return self._entries[name].metadata if name in self._entries else None

    def data(self, name: str, digest: str) -> bytes:
        if name not in self._entries:
            raise DeskhandError(msg("{folder} has no record of {name}.", folder=as_text(self.path.parent), name=name))
        if digest_of(data := self._read(name)) != digest:
            raise DeskhandError(msg("The saved copy of {name} is damaged.", name=name))
        return data

    def keep_only(self, names: Collection[str]) -> None:
        """Drop the bytes of all other files."""
        entries = self._entries
        if any(entry.size and name not in names for name, entry in entries.items()):
            made_ns = self.path.stat().st_mtime_ns  # It tells which links are later than the change.
            self.save({name: (self._read(name) if name in names else b"", e.metadata) for name, e in entries.items()})
            set_modified(self.path, made_ns)

    def delete(self) -> None:
        for path in (self.path, self.undo_mark):
            discard(path)

    def _read(self, name: str) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self._entries[name].start)
            return file.read(self._entries[name].size)

    @cached_property
    def _entries(self) -> dict[str, _Entry]:
        if not self.exists():
            return {}
        with self.path.open("rb") as file:
            header = file.readline()
        entries, start = {}, len(header)
        try:
            for name, (size, *metadata) in json.loads(header).items():
                entries[name] = _Entry(start, size, Metadata(*metadata))
                start += size
        except ValueError as error:
            raise DeskhandError(msg("The saved copy {path} is damaged.", path=as_text(self.path))) from error
        return entries


def write_private(path: Path, data: bytes, scratch: str) -> None:
    """Write a file in the folder of backups."""
    if not path.parent.is_dir():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        durable.sync_folder(path.parent.parent)
    durable.write(path, data, PRIVATE, scratch=scratch, replace=True)
