"""Finds what blocks a change besides its files' bytes: the library's rules, and how files are protected."""

import contextlib
import posixpath
from collections.abc import Iterator
from pathlib import Path

from librarian.changes.folders import is_archived
from librarian.changes.journal import FileChange
from librarian.collection import Collection
from librarian.documents import is_document
from librarian.files.disk import as_path
from librarian.files.metadata import is_closed_to_us, is_read_only
from librarian.links.index import holds_links
from librarian.links.repairs import Shift
from librarian.note import INBOX
from state.i18n import msg

_ANOTHERS = msg("is another user's and read-only to you, so a copy of yours would take its place")
LEFT_ALONE = msg("is to be left alone, by a rule or a hold tag")
_OTHERWISE = {  # By whether it is read-only, and whether it is hard-linked.
    (False, False): "",
    (True, False): msg("is read-only"),
    (False, True): msg("has another name (a hard link), which would change with it"),
    (True, True): msg("is read-only and has another name (a hard link), which would change with it"),
}


def protected_files(collection: Collection, change: FileChange, shift: Shift) -> dict[str, str]:
    """The files that it rewrites although their owner may not mean them to change, and how each is protected."""
    left = {collection.location(name): LEFT_ALONE for name, _ in _left_alone(collection, only_relinked(change, shift))}
    return left | {path: how for path in change.overwritten if (how := protection_of(as_path(path)))}


def protection_of(path: Path) -> str:
    with contextlib.suppress(OSError):
        if is_closed_to_us(path):
            return _ANOTHERS
        status = path.lstat()
        return _OTHERWISE[is_read_only(status), status.st_nlink > 1]
    return ""


def protection_notice(name: str, how: str) -> str:
    return msg("{file} {protection}.", file=name, protection=how)


def only_relinked(change: FileChange, shift: Shift) -> list[str]:
    """The files that it touches just to keep their links."""
    own = {*shift.gone, *shift.gone.values()}
    return [edit.path for edit in change.edits if own and edit.before and edit.path not in own]


def broken_rule(collection: Collection, change: FileChange, shift: Shift) -> str | None:
    """Links are kept even in a folder that is ignored, and attachments may go to one."""
    relinked = set(only_relinked(change, shift))
    changed = [edit.path for edit in change.edits if edit.before and edit.before != edit.after]
    replacements = filter(holds_links, (shift.merged | shift.retired).values())
    for name in _library_names(collection, [*(path for path in changed if path not in relinked), *replacements]):
        if collection.vault.ignores(name):
            return msg("{name} is on the library's ignore list", name=name)
    for _, why in _left_alone(collection, [path for path in changed if path not in relinked]):
        return why
    made = [edit.path for edit in change.edits if not edit.before and holds_links(edit.path)]
    for name in _library_names(collection, made):
        folder = posixpath.dirname(name)
        is_attachment = folder == collection.vault.common_attachments or posixpath.basename(folder) == "attachments"
        if not (is_attachment or collection.vault.may_file_into(folder)):
            return msg("notes are never filed into {folder}", folder=folder)
    return None


def why_left(collection: Collection, name: str) -> str | None:
    """Why a file may not change, if a rule or a hold tag says so."""
    rulebook = collection.vault.rulebook
    # Reading a document means converting it, which an attachment never needs.
    by_name = is_document(name) and (
        not rulebook.leaves_by_content or collection.links.is_linked(collection.location(name))
    )
    why = rulebook.leaving(collection.name_only(name) if by_name else collection.note_or_name(name)).stays
    return why and msg("{name} stays as it is, because {cause}", name=name, cause=why)


def _left_alone(collection: Collection, paths: list[str]) -> Iterator[tuple[str, str]]:
    names = filter(None, (collection.name_at(path) for path in paths if not is_archived(path)))
    return ((name, why) for name in names if (why := why_left(collection, name)))


def _library_names(collection: Collection, paths: list[str]) -> Iterator[str]:
    names = (collection.name_at(path) for path in paths if not is_archived(path))
    return (name for name in names if name and not name.startswith(INBOX))
