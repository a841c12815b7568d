"""Finds notes that say nothing that another does not. Only these may be set aside unasked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from librarian.documents import fingerprint_of, fingerprints_in, is_document, is_made_from
from librarian.duplicates.names import given_name, keeps_name, names_of, names_to_keep
from librarian.duplicates.properties import lost_properties, property_values, values_to_keep
from librarian.duplicates.text import framed, holds_text
from librarian.note import Note, stem_and_suffix
from librarian.wording import comma_list
from state.i18n import msg


def losses(note: Note, keeper: Note) -> Iterator[str]:
    """A sentence for each thing, other than bookkeeping, that `note` has and `keeper` lacks."""
    if is_document(note.name) or is_document(keeper.name):
        # A signature, a stamp or a picture is not in the text.
        if not (note.digest == keeper.digest or is_made_from(keeper, note)):
            yield msg(
                "It is not the same file as {keeper}, and a document holds more than its text.", keeper=keeper.name
            )
        return
    if keys := lost_properties(note, keeper):
        yield msg(
            "It has properties that {keeper} lacks or gives another value: {keys}.",
            keeper=keeper.name,
            keys=comma_list(keys),
        )
    if not holds_text(keeper, note):
        yield msg(
            "It is not an exact copy of {keeper}, so what it adds would leave the library's view.", keeper=keeper.name
        )
    elif not keeps_name(keeper, note):
        yield msg(
            '{keeper} has its text, but not its name, "{name}".', keeper=keeper.name, name=stem_and_suffix(note.name)[0]
        )


def is_copy(note: Note, keeper: Note) -> bool:
    return not any(losses(note, keeper))


def find_copies(notes: Sequence[Note], keepers: Sequence[Note]) -> dict[str, Note]:
    """For each of `notes` that is a copy, the note that stays: one of `keepers`, or another that is no copy."""
    everyone = {note.name: note for note in (*keepers, *notes)}
    texts = {name: framed(note) for name, note in everyone.items()}
    lines = {note.name: set(texts[note.name][1:-1].split("\n")) for note in notes}
    wanted: set[str] = set().union(*lines.values())
    holders: dict[str, list[Note]] = defaultdict(list)
    originals: dict[str, Note] = {}
    names = cache(lambda name: names_of(everyone[name]))
    values = cache(lambda name: property_values(everyone[name]))

    def keep(note: Note) -> None:
        for fingerprint in fingerprints_in(note):
            originals.setdefault(fingerprint, note)
        for line in wanted.intersection(texts[note.name][1:-1].split("\n")):
            holders[line].append(note)

    def keeper_of(note: Note) -> Note | None:
        if is_document(note.name):
            return originals.get(fingerprint_of(note.digest))
        candidates = min((holders.get(line, []) for line in lines[note.name]), key=len)
        if candidates and (needed := names_to_keep(note)):  # Thousands of records may have one body.
            candidates = [other for other in candidates if not needed.isdisjoint(names(other.name))]
        if candidates and (properties := values_to_keep(note)):
            candidates = [other for other in candidates if properties <= values(other.name)]
        holding = [other for other in candidates if texts[note.name] in texts[other.name]]
        holding.sort(key=lambda other: (other.in_inbox, len(texts[other.name]), *_similarity(note, other)))
        return next((other for other in holding if is_copy(note, other)), None)

    for keeper in keepers:
        keep(keeper)
    copies = {}
    for note in sorted(notes, key=lambda note: (-len(texts[note.name]), *_merit(note))):
        if found := keeper_of(note):
            copies[note.name] = found
        else:
            keep(note)
    return copies


def _merit(note: Note) -> tuple[int, bool, int, str]:
    """Of equals, the one with more properties stays, then one that was given a name: "a.md", not "a copy.md"."""
    return -len(property_values(note)), not given_name(note.name), len(note.name), note.name


def _similarity(note: Note, other: Note) -> tuple[bool, str]:
    """A namesake comes first, since links to the note can stay as they are."""
    return stem_and_suffix(note.name)[0] != stem_and_suffix(other.name)[0], other.name
