"""Finds a library and its inbox again after they, or a folder above them, have been renamed or moved."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from librarian.changes.journal import FileChange
from librarian.files.disk import as_text
from state.errors import DeskhandError
from state.i18n import msg


def inodes_of(*folders: Path | None) -> dict[str, int]:
    """A folder keeps its number when it is renamed, which tells it from a copy."""
    return {_name(folder): inode for folder in folders if folder and (inode := _inode(folder))}


def find_library(library: Path, change: FileChange, used_since: Sequence[Path]) -> Path:
    """`used_since` are the libraries that the user has named since the change. No other is taken on its files alone."""
    inode, prefix = change.folder_inodes.get(_name(library)), f"{_name(library)}/"
    if inode and _inode(library) == inode:
        return library

    def has_its_files(place: Path) -> bool:
        there = change.model_copy(update={"moved_folders": {_name(library): _name(place)}})
        return any(os.path.lexists(there.place_of(each.path)) for each in change.edits if each.path.startswith(prefix))

    same = list(_with_inode(inode, chain(used_since, _nearby(library))))
    with_files = filter(has_its_files, [library, *same, *used_since])
    if found := next(with_files, None) or next(filter(Path.is_dir, [library, *same]), None):
        return found
    raise DeskhandError(
        msg(
            "The library {library} is not there. If its drive is unplugged, plug it in. If it has moved, say "
            "where with `deskhand init --library DIR`. Then try again.",
            library=as_text(library),
        )
    )


def find_inbox(inbox: Path, change: FileChange, configured: Path | None) -> Path:
    """`change` already follows the library. An inbox that is not found is made again where it was."""
    place = change.place_of(f"{_name(inbox)}/.")
    if place.is_dir():
        return place
    same = _with_inode(change.folder_inodes.get(_name(inbox)), _nearby(place))
    return next(same, None) or (configured if configured and configured.is_dir() else place)


def renamings(old: Path, new: Path) -> dict[str, str]:
    """The folder's own, and those of the folders above it that went with it, such as an Obsidian vault."""
    found = {_name(old): _name(new)} if old != new else {}
    while old.name == new.name and not old.parent.exists():
        old, new = old.parent, new.parent
        found[_name(old)] = _name(new)
    return found


def _nearby(folder: Path) -> Iterator[Path]:
    """Where it would be if it or a folder above had been renamed, or moved into one that stood beside it."""
    with contextlib.suppress(OSError, StopIteration):
        above = next(filter(Path.is_dir, folder.parents))
        first, *rest = folder.relative_to(above).parts
        for neighbour in sorted(above.iterdir()):
            yield from (neighbour.joinpath(*rest), neighbour.joinpath(first, *rest))


def _with_inode(inode: int | None, places: Iterable[Path]) -> Iterator[Path]:
    if inode:  # Changes by version 0.1.0 have none, and then no folder need be listed.
        yield from (place.resolve() for place in places if _inode(place) == inode)


def _inode(folder: Path) -> int | None:
    with contextlib.suppress(OSError):
        if folder.is_dir():
            return folder.stat().st_ino
    return None


def _name(folder: Path) -> str:
    return as_text(folder.as_posix())
