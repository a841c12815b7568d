"""Finds what a merge or a setting aside would lose or expose, in the library and in the links to the note."""

import re

from librarian.collection import Collection
from librarian.documents import is_document
from librarian.duplicates.copies import is_copy, losses
from librarian.duplicates.records import are_separate
from librarian.duplicates.templates import made_from
from librarian.duplicates.text import holds_text
from librarian.files.metadata import has_more_readers
from librarian.files.names import fold
from librarian.filing.attachments import file_digest
from librarian.links.index import holds_links
from librarian.note import Note, parse_note, stem_and_suffix
from librarian.text.splice import spliced
from state.i18n import msg

_ANCHOR = re.compile(
    r"(?m)^[ \t>]*#{1,6}[ \t]+(.+)|^(\S.*)\n(?:==|--)|(?<!\S)(\^[\w-]+)[ \t]*$|\b(?:id|name)=\"(.+?)\""
)
_MOST_NAMED = 3


def objections_to_retiring(collection: Collection, note: Note, keeper: Note) -> list[str]:
    """A sentence for each reason why `note` must not be set aside unasked."""
    objections = list(losses(note, keeper)) and list(losses(*_linking_alike(collection, note, keeper)))
    if not keeper.in_inbox and collection.vault.ignores(keeper.name):
        objections.append(msg("{keeper} is on the library's ignore list.", keeper=keeper.name))
    return objections + _lost_links(collection, note, keeper)


def objections_to_merging(collection: Collection, note: Note, base: Note) -> list[str]:
    objections = exposure(collection, note, base)
    if are_separate(note, base, made_from(collection.template_lines)):
        objections.append(
            msg("{note} and {base} look like separate notes, not versions of one.", note=note.name, base=base.name)
        )
    return objections


def exposure(collection: Collection, note: Note, base: Note) -> list[str]:
    """A merged note keeps its own mode, whatever it takes in."""
    if has_more_readers(collection.path(base.name), collection.path(note.name)) and not holds_text(base, note):
        return [
            msg(
                "A merge would show the text of {note} to users who may read only {base}.",
                note=note.name,
                base=base.name,
            )
        ]
    return []


def is_copy_but_for_links(collection: Collection, note: Note, keeper: Note) -> bool:
    has_links = "](" in note.body or "[[" in note.body
    return has_links and is_copy(*_linking_alike(collection, note, keeper))


def _linking_alike(collection: Collection, note: Note, keeper: Note) -> tuple[Note, Note]:
    """Both notes, with each link's target replaced by what it leads to: filing one may have respelled its links."""

    def canonical(side: Note) -> Note:
        if is_document(side.name):
            return side
        path = collection.location(side.name)
        saved, spots = collection.links.page(path)
        found = ((spot, collection.links.meaning(spot.link, path)) for spot in spots)
        splices = [(spot.start, spot.end, _identity(min(meant))) for spot, meant in found if meant]
        return parse_note(side.name, spliced(saved.text, splices).encode(errors="replace"))

    return canonical(note), canonical(keeper)


def _lost_links(collection: Collection, note: Note, keeper: Note) -> list[str]:
    """Its name, headings and blocks where links use them, and the files that only `note` links to."""
    index, old, replacement = collection.links, collection.location(note.name), collection.location(keeper.name)
    lost = []
    if fold(stem_and_suffix(note.name)[0]) != fold(stem_and_suffix(keeper.name)[0]) and index.is_linked(old):
        lost.append(msg("Links to it would lead to {keeper}, which has another name.", keeper=keeper.name))
    if own := index.targets(old) - {old, replacement}:
        kept = set(map(_identity, index.targets(replacement)))
        missing = [collection.name_at(path) or path for path in sorted(own) if _identity(path) not in kept]
        lost += [msg("It links to {name}, and {keeper} does not.", name=name, keeper=keeper.name) for name in missing]
    for source, spot in index.uses(old):
        anchor = _anchor_key(spot.anchor.rpartition("#")[2])
        if anchor and source != old and anchor in _anchors(note) - _anchors(keeper):
            lost.append(
                msg(
                    "{note} links to #{anchor}, which {keeper} lacks.",
                    note=collection.name_at(source) or source,
                    anchor=spot.anchor,
                    keeper=keeper.name,
                )
            )
    return list(dict.fromkeys(lost))[:_MOST_NAMED]


def _identity(path: str) -> str:
    """Two attachments with the same bytes are one."""
    return path if holds_links(path) else file_digest(path) or path


def _anchors(note: Note) -> set[str]:
    return {_anchor_key("".join(groups)) for groups in _ANCHOR.findall(note.body)}


def _anchor_key(anchor: str) -> str:
    """Equal for a heading, for Obsidian's link to it and for its web-style slug."""
    return re.sub(r"[^\w^]", "", anchor.lower())
