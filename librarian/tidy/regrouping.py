"""Plans that move or merge several library notes as one change."""

import contextlib
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from librarian.collection import Collection
from librarian.duplicates.merging import MergedText, merge
from librarian.duplicates.text import holds_text
from librarian.files.disk import as_path
from librarian.filing.destinations import folder_named, free_path, topic_folder
from librarian.filing.moves import plan_merge
from librarian.filing.relocation import Move, Relocation
from librarian.note import Note, has_note_suffix
from librarian.tidy import is_within
from librarian.wording import counted_notes, folder_or_top
from state.errors import DeskhandError
from state.i18n import msg


def plan_group_merge(collection: Collection, names: Sequence[str], into: str) -> Move:
    return plan_merge(collection, names, into, _merge_unless_a_copy)


def plan_moves(collection: Collection, notes: Sequence[Note], topic: str) -> Move:
    topic, caution = topic_folder(collection, topic)
    if stays := next((note for note in notes if note.topic == topic), None):
        raise DeskhandError(msg("{name} is already there.", name=stays.name))
    moved = {note.name: free_path(collection, topic, posixpath.basename(note.name), note.name) for note in notes}
    lines = [
        msg("Move {notes} to {folder}.", notes=counted_notes(len(notes)), folder=folder_or_top(topic)),
        *_listed(moved),
    ]
    return Relocation(collection, moved).finish(topic, lines, [note.digest for note in notes], caution)


def plan_join(collection: Collection, topic: str, into: str, may_move: Callable[[str], bool]) -> Move:
    """Everything in the folder moves, under the same subfolders."""
    (topic, _), (into, caution) = topic_folder(collection, topic), topic_folder(collection, into)
    if not topic:
        raise DeskhandError(msg("The library cannot be joined to a part of itself."))
    if is_within(into, topic):
        raise DeskhandError(msg("{topic} cannot be joined to a part of itself.", topic=topic))
    moved, about = {}, []
    for name in filter(may_move, collection.files_under(topic)):
        folder, file = posixpath.split(name)
        if collection.vault.ignores(name) or as_path(collection.location(name)).is_symlink():
            continue
        if has_note_suffix(name):
            if not collection.vault.may_file_into(folder):
                continue
            with contextlib.suppress(DeskhandError):  # One that cannot be read moves as it is.
                about.append(collection.read(name).digest)
        folder, _ = folder_named(collection, (into + folder.removeprefix(topic)).strip("/"))
        moved[name] = free_path(collection, folder, file, name)
    for name, folder in collection.folder_notes.items():
        if folder == topic and name not in moved and moved and may_move(name):  # It stands beside the folder.
            about.append(collection.read(name).digest)
            moved[name] = free_path(collection, into, posixpath.basename(name), name)
    if not moved:
        raise DeskhandError(msg("{topic} holds nothing to move.", topic=topic))
    lines = [
        msg("Move all of {topic} into {into}, and remove the empty folder.", topic=topic, into=into),
        *_listed(moved),
    ]
    return Relocation(collection, moved, emptied=topic).finish(into, lines, about, caution)


def _listed(moved: dict[str, str]) -> list[str]:
    return [f"{old} → {new}" for old, new in moved.items()]


def _merge_unless_a_copy(base: Note, other: Note) -> MergedText:
    """A copy adds only its properties: white space that means nothing is no conflict."""
    return merge(base, replace(other, body=base.body) if other.body.strip() and holds_text(base, other) else other)
