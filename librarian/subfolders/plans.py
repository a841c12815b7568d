"""Plans the filing of an inbox subfolder as one change."""

import os
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from librarian.changes.folders import SET_ASIDE
from librarian.collection import Collection
from librarian.files.disk import as_path, digest_of
from librarian.filing.attachments import file_digest
from librarian.filing.destinations import folder_named, free_path, topic_folder
from librarian.filing.moves import add_properties
from librarian.filing.relocation import Move, Relocation, shortened
from librarian.links.merge_safety import objections_to_merging
from librarian.note import INBOX, Note, has_note_suffix
from librarian.subfolders.members import members_of, start_of
from librarian.subfolders.notion_rows import Rewriter, row_rewriter
from librarian.subfolders.paths import filed_paths
from librarian.text.splice import patched
from librarian.wording import counted_files
from state.errors import DeskhandError
from state.i18n import join, msg

Properties = Mapping[str, str | list[str]]


def plan_subfolder_filing(
    collection: Collection, name: str, topic: str, properties_for: Callable[[Note], Properties]
) -> Move:
    """Every file keeps its place in the tree. One that the library already has there, as it would be, is set aside."""
    whole = collection.read(name)
    topic, new_topic = topic_folder(collection, topic)
    wanted = _wanted_paths(collection, name, topic)
    rewriter = row_rewriter(collection, list(wanted))
    copies = _copies(collection, name, wanted, rewriter)
    moved = {old: free_path(collection, *posixpath.split(new), old) for old, new in wanted.items() if old not in copies}
    relocation = Relocation(collection, moved, merged=copies, emptied=name)
    about, lines, objections = [whole.digest], [], []
    for old in filter(has_note_suffix, wanted):
        try:
            note, data = collection.read_with_bytes(old)
        except DeskhandError:  # It moves as it is.
            continue
        about.append(note.digest)
        if old in copies:
            objections += objections_to_merging(collection, note, collection.read(copies[old]))
        else:
            lines += add_properties(collection, relocation, note, data, properties_for(note), rewrite=rewriter(old))
    archived = {old: relocation.archive_file(old, SET_ASIDE) for old in copies}
    folder = posixpath.commonpath([new for new in wanted.values() if posixpath.dirname(new) != topic] or [topic])
    folder = posixpath.dirname(folder) if folder in wanted.values() else folder
    numbered = sum(new != wanted[old] for old, new in moved.items())
    files = counted_files(len(wanted))
    heading = join(
        " ",
        [msg("File {name} as {folder}/, with {files}.", name=name, folder=folder, files=files)]
        + [msg("Set aside, since the library has them there already: {count:,}.", count=len(copies))] * bool(copies)
        + [msg("Numbered, since a different file has the name: {count:,}.", count=numbered)] * bool(numbered),
    )
    listed = shortened([f"{old.removeprefix(INBOX)} → {new}" for old, new in moved.items()])
    caution = new_topic or msg("It moves {files} at once.", files=files)
    move = relocation.finish(folder, [heading], about, caution, *objections)
    preview = join("\n", [heading, *listed, *shortened(list(dict.fromkeys(lines))), *move.side_effects])
    return replace(move, preview=preview, followers={**move.followers, **moved, **archived})


def _wanted_paths(collection: Collection, name: str, topic: str) -> dict[str, str]:
    """A symbolic link, or a file that is closed to us, stays in the inbox."""
    members = [each for each in members_of(name, collection.inbox_files) if file_digest(collection.location(each))]
    if not members:
        raise DeskhandError(msg("{name} holds no file that can be moved.", name=name))
    start = start_of(name)

    @cache
    def as_spelled(folder: str) -> str:
        return folder_named(collection, posixpath.join(topic, folder).removesuffix("/"))[0]

    paths = filed_paths([each.removeprefix(start) for each in members])
    return {
        start + old: posixpath.join(as_spelled(posixpath.dirname(new)), posixpath.basename(new))
        for old, new in paths.items()
    }


def _copies(collection: Collection, name: str, wanted: dict[str, str], rewriter: Rewriter) -> dict[str, str]:
    """The files whose place holds just what they would be there, as after an earlier export of the same pages."""
    there = {old: new for old, new in wanted.items() if os.path.lexists(as_path(collection.location(new)))}
    if not there:
        return {}
    trial, copies = Relocation(collection, wanted, emptied=name), {}
    for old, new in there.items():
        path = collection.location(old)
        patch, rewrite, digest = trial.patch(path), has_note_suffix(old) and rewriter(old), file_digest(path)
        if patch or rewrite:
            data = patched(collection.links.page(path).saved.data, patch)
            digest = digest_of(rewrite(data.decode(errors="replace")).encode() if rewrite else data)
        if digest == file_digest(collection.location(new)):
            copies[old] = new
    return copies
