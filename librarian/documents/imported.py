"""Finds which notes of an Evernote export the library or the inbox already has."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from librarian.collection import Collection
from librarian.documents import EXPORT, fingerprint_of, fingerprints_in, suffix_of
from librarian.documents.drafts import Draft
from librarian.files.disk import as_path
from state.errors import DeskhandError


class Unimported(NamedTuple):
    """An export's notes that are new, and those that may have been imported before."""

    new: list[Draft]
    doubtful: list[Draft]
    """Their text was imported, but nothing is left to show with which attributes."""


def unimported(collection: Collection, drafts: Sequence[Draft]) -> Unimported:
    """A fingerprint of the text alone does not vouch for the attributes, so the export that was kept is read."""
    known = collection.converted
    unknown = {draft.digest: draft for draft in drafts if fingerprint_of(draft.digest) not in known}
    by_text = {fingerprint_of(draft.text_digest) for draft in unknown.values()} & known
    earlier = list(_earlier_drafts(collection, by_text)) if by_text else []
    for draft in earlier:
        unknown.pop(draft.digest, None)
    in_doubt = by_text - {fingerprint_of(draft.text_digest) for draft in earlier}
    result = Unimported([], [])
    for draft in unknown.values():
        (result.doubtful if fingerprint_of(draft.text_digest) in in_doubt else result.new).append(draft)
    return result


def _earlier_drafts(collection: Collection, fingerprints: set[str]) -> Iterator[Draft]:
    """What the notes with these fingerprints were made from, in the exports that they link to."""
    from librarian.index.cards import notes_of  # It loads NumPy.

    filed = notes_of(card for card in collection.cards if not fingerprints.isdisjoint(card.made_from))
    waiting = [note for note in collection.inbox_notes if not fingerprints.isdisjoint(fingerprints_in(note))]
    linked = {path for note in (*filed, *waiting) for path in collection.links.targets(collection.location(note.name))}
    for path in sorted(path for path in linked if suffix_of(path) == EXPORT):
        with contextlib.suppress(DeskhandError):
            _, drafts, _ = collection.documents.open(path, as_path(path))
            yield from (draft for draft in drafts if fingerprint_of(draft.text_digest) in fingerprints)
