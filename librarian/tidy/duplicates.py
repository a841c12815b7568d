"""Suggests merging groups of copies and versions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations

from librarian.duplicates.copies import find_copies
from librarian.duplicates.names import given_name
from librarian.duplicates.relations import Relation, are_both_long, overlap, relation
from librarian.duplicates.series import differ_in_period
from librarian.duplicates.templates import made_from
from librarian.duplicates.versions import find_alike
from librarian.note import Note
from librarian.text.boilerplate import trim
from librarian.text.tokens import tokens
from librarian.tidy import Scope, Suggestion
from state.i18n import msg

_FEWEST_WORDS = 6
_LARGEST_GROUP = 10
# Both notes were filed on purpose, so under different titles they must share more than an inbox note has to.
_SHARED_UNDER_ANOTHER_TITLE = 0.75
_SHARED_IN_DOUBT = 0.95
_NAME_OF_A_COPY = re.compile(r"(?i)(?:copy|conflict|副本|冲突|\(\d+\)$|[ _-](?:\d|old|v\d+)$)")


def duplicates(scope: Scope, links_to: Callable[[Note], int]) -> Iterator[Suggestion]:
    notes = {note.name: note for note in scope.library if len(tokens(note.content[:1000])) >= _FEWEST_WORDS}
    copies = find_copies(list(notes.values()), [])
    alike = find_alike([note for name, note in notes.items() if name not in copies], [], scope.templates)
    pairs = [(notes[name], other, 1.0) for name, other in copies.items()]
    for name, found in alike.items():
        versions = [(_shared(notes[name], *each), each.note) for each in found]
        shared, other = max(versions, key=lambda pair: pair[0])
        if shared:
            pairs.append((notes[name], other, 0.5 + 0.45 * shared))
    pairs = [pair for pair in pairs if scope.claim_on("same", *pair[:2]) not in scope.decided]
    is_template = made_from(scope.templates)
    for group, sureness in _groups(pairs):
        group.sort(key=lambda note: (note.name not in scope.folder_notes, -links_to(note), *_merit(note)))
        keeper, others = group[0], [note for note in group[1:_LARGEST_GROUP] if note.name not in scope.folder_notes]
        # Two projects' empty boards are equal, and two records may each be like a third note.
        others = [note for note in others if relation(note, keeper, is_template) in ("version", "doubtful")]
        if others and any(scope.covers(note.topic) for note in group):
            yield Suggestion(
                kind="duplicates",
                sureness=sureness,
                reason=msg("One of these notes has all the text of the rest.")
                if sureness == 1
                else msg("These notes share much of their text."),
                args={"notes": [note.name for note in others], "into": keeper.name},
                claims=sorted({scope.claim_on("same", *pair) for pair in combinations([keeper, *others], 2)}),
                moves=[note.name for note in (keeper, *others)],
            )


def _groups(pairs: list[tuple[Note, Note, float]]) -> Iterator[tuple[list[Note], float]]:
    """Each pair leads from a note to a fuller one, so a group is all that lead to the same fullest."""
    fuller = {note.name: other for note, other, _ in pairs}
    groups: dict[str, list[tuple[Note, float]]] = defaultdict(list)
    for note, top, sureness in pairs:
        while top.name in fuller:
            top = fuller[top.name]
        groups[top.name] += [(note, sureness)] if groups[top.name] else [(top, 1.0), (note, sureness)]
    return (([note for note, _ in group], min(sureness for _, sureness in group)) for group in groups.values())


def _shared(note: Note, other: Note, related_as: Relation) -> float:
    """How much of the shorter the other has, or 0 if that is too little to propose a merge."""
    shared = overlap(note, other)
    if related_as == "doubtful":
        is_enough = min(shared) >= _SHARED_IN_DOUBT and are_both_long(note, other) and not differ_in_period(note, other)
    else:
        is_titled_alike = note.title.lower() == other.title.lower()
        is_enough = related_as == "version" and (is_titled_alike or max(shared) >= _SHARED_UNDER_ANOTHER_TITLE)
    return max(shared) if is_enough else 0


def _merit(note: Note) -> tuple[bool, bool, int, str]:
    """The lowest is the best note to keep."""
    stem = posixpath.splitext(posixpath.basename(note.name))[0]
    is_named_as_a_copy = not given_name(note.name) or bool(_NAME_OF_A_COPY.search(stem))
    return not note.topic, is_named_as_a_copy, -len(tokens(trim(note.content))), note.name
