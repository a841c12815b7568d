"""Moves files together with their attachments, their links, and the links to them."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from librarian.changes.builder import ChangeBuilder
from librarian.changes.folders import ORIGINALS, SET_ASIDE
from librarian.changes.journal import Content, FileChange
from librarian.collection import Collection
from librarian.files.disk import digest_of
from librarian.files.names import archive_name, portable
from librarian.filing.attachments import attachments_of, awaited_by, bring_attachments, file_digest
from librarian.filing.destinations import free_path
from librarian.links.repairs import Shift, is_shared, link_state, repairs_for
from librarian.links.syntax import rewrite_target
from librarian.note import INBOX, has_note_suffix
from librarian.text.splice import Patch
from state.errors import DeskhandError
from state.i18n import join, msg

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Move:
    """A planned file change, with its preview and side effects."""

    change: FileChange
    path: str
    """Where the note ends up, relative to the library. For a merge, the name of the note that it joins."""
    preview: str
    caution: str | None = None
    """Why a person must look first."""
    about: Sequence[str] = ()
    """The hashes of the notes that a decision rests on. Other files only have their links kept."""
    lineage: Mapping[str, str] = field(default_factory=dict)
    shift: Shift = field(default_factory=Shift)
    link_state: str = ""
    followers: Mapping[str, str] = field(default_factory=dict)
    """The old and new names of the attachments that go along."""
    emptied: str = ""
    """A folder that it leaves empty, in the library or the inbox."""
    side_effects: Sequence[str] = ()
    """The preview's lines on links and attachments."""


class Relocation:
    """Builds a `Move` that keeps links and attachments working.

    Each mapping leads from the name of a file that goes to the name that takes its place.
    """

    def __init__(
        self,
        collection: Collection,
        moved: Mapping[str, str] = {},
        merged: Mapping[str, str] = {},
        retired: Mapping[str, str] = {},
        emptied: str = "",
    ) -> None:
        """`emptied` is a folder that moves as a whole."""
        self._collection, self._index = collection, collection.links
        for name in (*moved, *merged, *retired):
            if not name.startswith(INBOX) and collection.vault.ignores(name):
                raise DeskhandError(msg("{name} is on the library's ignore list, so it stays where it is.", name=name))
        at = collection.location
        self.shift = Shift(
            moved={at(old): at(new) for old, new in moved.items()},
            merged={at(old): at(new) for old, new in merged.items()},
            retired={at(old): at(new) for old, new in retired.items()},
        )
        if emptied:
            self.shift.folders = dict(_moved_folders(self.shift.relocated, at(emptied).rstrip("/"), at("")))
        self._notes, self._emptied = self.shift.gone, emptied
        self._index.refresh([*self._notes, *self._notes.values()])
        bring_attachments(collection, self.shift)
        self._repairs = repairs_for(self._index, self.shift)
        self._lines: list[str] = []
        self._followers: dict[str, str] = {}
        self.builder = ChangeBuilder()

    def patch(self, path: str) -> Patch:
        """What keeps a file's links leading where they did."""
        targets = {link: target for link, target in self._repairs.get(path, {}).items() if target}
        if not targets:
            return ()
        saved, spots = self._index.page(path)
        return saved.patch(rewrite_target(saved.text, spots, targets))

    def archive(self, name: str, data: bytes, folder: str) -> str:
        """Keep a file's bytes out of sight, and say where."""
        return self._archive(name, digest_of(data), folder)

    def archive_file(self, name: str, folder: str) -> str:
        """As `archive`, for a file that has not been read."""
        return self._archive(name, self._digest(self._collection.location(name)), folder)

    def keep_unconverted(self, name: str, data: bytes, encoding: str) -> str:
        """Archive a note that is about to be saved as UTF-8. Returns the line that tells of it."""
        self.archive(name, data, ORIGINALS)
        return msg(
            "It is converted from {encoding} to UTF-8, and the original is kept in {originals}.",
            encoding=encoding,
            originals=ORIGINALS,
        )

    def finish(self, path: str, lines: Sequence[str], about: Sequence[str], *cautions: str | None) -> Move:
        """Plan all that the caller has not."""
        self._plan_files()
        broken, gone = [], self.shift.gone
        for source, targets in self._repairs.items():
            if source not in gone and source not in self.builder:
                self.builder.write(
                    source, source, self._index.page(source).saved.data, Content(patch=self.patch(source))
                )
            for link, target in targets.items():
                if target:
                    self._lines.append(
                        msg(
                            "In {note}, the link to {old} becomes {new}.",
                            note=self._shown(source),
                            old=link.target,
                            new=target,
                        )
                    )
                else:
                    broken.append(
                        msg(
                            "The link to {target} in {note} cannot be kept.",
                            target=link.target,
                            note=self._shown(source),
                        )
                    )
        caution = join(" ", [*cautions, *self._parted_folder_notes(), *broken[:_MOST_SHOWN]]) or None
        effects = [*broken[:_MOST_SHOWN], *shortened(self._lines)]
        return Move(
            change=self.builder.change(awaited_by(self._index, self._notes)),
            path=path,
            preview=join("\n", [lines[0], *effects, *lines[1:]]),
            caution=caution,
            about=about,
            lineage=self.builder.lineage,
            shift=self.shift,
            link_state=link_state(self._index, self.shift),
            followers=self._followers,
            emptied=self._emptied,
            side_effects=effects,
        )

    def _parted_folder_notes(self) -> Iterator[str]:
        """Cautions for those that leave while their folder stays."""
        collection = self._collection
        for name in (name for name in map(self._shown, self._notes) if not name.startswith(INBOX)):
            folder = collection.folder_notes.get(name)
            notes = filter(has_note_suffix, collection.files_under(folder)) if folder else ()
            if any(collection.location(note) not in self._notes for note in notes):
                yield msg("{name} is the folder note of {folder}, which would lose it.", name=name, folder=folder)

    def _plan_files(self) -> None:
        for old, new in (self.shift.gone | self.shift.copied).items():
            digest = self._digest(old)
            if old in self.shift.moved or (old in self.shift.copied and new not in self._index):
                if new not in self.builder:
                    self._carry(old, new, digest)
            elif kept := file_digest(new):
                self.builder.rely_on(new, kept)
            if old in self.shift.merged and old not in self._notes:
                self._archive(self._shown(old), digest, SET_ASIDE)
            if old not in self.shift.copied:
                self.builder.remove(old, digest)
            if old not in self._notes:
                name, path = self._shown(old), self._shown(new)
                if old in self.shift.copied:
                    self._lines.append(msg("{name} is copied as {path}.", name=name, path=path))
                else:
                    self._lines.append(msg("{name} follows as {path}.", name=name, path=path))
                    self._followers[name] = path
        left = {path: None for note in self.shift.retired for path in attachments_of(self._collection, note)}
        for old in left:
            if old not in self.shift.gone and not is_shared(self._index, old, self.shift.retired):
                digest = self._digest(old)
                self._followers[self._shown(old)] = self._archive(self._shown(old), digest, SET_ASIDE)
                self.builder.remove(old, digest)
                self._lines.append(msg("{name} is set aside with it.", name=self._shown(old)))

    def _carry(self, old: str, new: str, digest: str) -> None:
        if patch := self.patch(old):
            self.builder.write(new, old, self._index.page(old).saved.data, Content(patch=patch))
        else:
            self.builder.copy(new, old, digest)

    def _archive(self, name: str, digest: str, folder: str) -> str:
        path = archive_path(self._collection, name, digest, folder)
        self.builder.copy(self._collection.location(path), self._collection.location(name), digest)
        return path

    def _digest(self, path: str) -> str:
        if digest := self.builder.digest_before(path) or file_digest(path):
            return digest
        raise DeskhandError(
            msg("Cannot read {path}: it is gone, closed to you, or no ordinary file.", path=self._shown(path))
        )

    def _shown(self, path: str) -> str:
        return self._collection.name_at(path) or posixpath.relpath(path, self._collection.location(""))


def _moved_folders(files: Mapping[str, str], top: str, library: str) -> Iterator[tuple[str, str]]:
    for pair in files.items():
        old, new = map(posixpath.dirname, pair)
        while f"{old}/".startswith(f"{top}/") and new.startswith(library):
            yield old, new
            old, new = posixpath.dirname(old), posixpath.dirname(new)


def archive_path(collection: Collection, name: str, digest: str, folder: str) -> str:
    # Under its own subfolders, so that identical notes of one name do not compete for a place.
    parts = [portable(part, "") for part in posixpath.dirname(name.removeprefix(INBOX)).split("/") if part]
    return free_path(collection, "/".join([folder, *parts]), archive_name(name, digest), name)


def shortened(lines: Sequence[str], most: int = _MOST_SHOWN) -> list[str]:
    return [*lines[:most], msg("… and {count:,} more", count=len(lines) - most)] if len(lines) > most else list(lines)
