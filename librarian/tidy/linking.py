"""Finds related notes that do not link to each other, and plans the line that links them."""

import re
from collections.abc import Callable, Iterator, Sequence

from librarian.changes.builder import ChangeBuilder
from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.duplicates.templates import is_plugin_file
from librarian.duplicates.text import open_fences
from librarian.duplicates.versions import find_alike, having
from librarian.filing.relocation import Move
from librarian.links.writing import written_link
from librarian.note import Note, stem_and_suffix
from librarian.text.encoding import SavedText
from librarian.text.splice import Splice
from librarian.text.words import is_mostly_chinese
from librarian.tidy import Scope, Suggestion
from librarian.wording import comma_list
from state.errors import DeskhandError
from state.i18n import join, msg

PROPERTY = "related"
_LAST_LINE = re.compile(r"(?:- )?(?:Related: |相关：)\[.*[\])]")
_LOOSE_LINE = re.compile(r"(?m)^(?![-#\s]|\S+:: |$)")


def missing_links(scope: Scope, are_linked: Callable[[Note, Note], bool]) -> Iterator[Suggestion]:
    notes = {note.name: note for note in scope.library}
    for name, (other, *_) in having(find_alike(scope.library, [], scope.templates), "related").items():
        note, claim = notes[name], scope.claim_on("link", notes[name], other)
        if any(scope.covers(each.topic) for each in (note, other)) and not are_linked(note, other):
            yield Suggestion(
                kind="links",
                sureness=0.5,
                reason=msg("It repeats part of {other}, but is a note of its own.", other=other.name),
                args={"note": name, "to": [other.name]},
                claims=[claim],
                moves=[name],
            )


def plan_links(collection: Collection, name: str, others: Sequence[Note]) -> Move:
    """Only the note `name` changes."""
    (note, data), path = collection.read_with_bytes(name), collection.location(name)
    collection.links.refresh([path, *(collection.location(other.name) for other in others)])
    known = {path, *collection.links.targets(path)}
    if not (new := [other for other in others if collection.location(other.name) not in known]):
        is_itself = any(other.name == name for other in others)
        raise DeskhandError(
            msg("{name} cannot link to itself.", name=name)
            if is_itself
            else msg("{name} has that link already.", name=name)
        )
    as_wiki_link = collection.vault.prefers_wiki_links or (not collection.vault.is_obsidian and "[[" in note.body)
    links = [
        written_link(collection, note.topic, other.name, stem_and_suffix(other.name)[0], as_wiki_link) for other in new
    ]
    builder, saved = ChangeBuilder(), SavedText.of(data, collection.vault.encoding)
    splice = _as_property(note, links) if is_plugin_file(note) else _as_last_line(note, saved.text, links)
    builder.write(path, path, data, Content(patch=saved.patch([splice])))
    for other in new:
        builder.rely_on(collection.location(other.name), other.digest)
    heading = msg("Link {name} to {notes}.", name=name, notes=comma_list(other.name for other in new))
    preview = join("\n", [heading, f"+{splice[2].strip().lstrip(', ')}"])
    return Move(builder.change(), name, preview, about=[note.digest], lineage=builder.lineage)


def _as_property(note: Note, links: list[str]) -> Splice:
    """A plugin owns the text of its files, and would drop a line that it does not know."""
    front = note.front
    if (patched := front.with_added({PROPERTY: links}, note.newline)) == front.text:
        raise DeskhandError(
            msg(
                "{note} is a plugin's file, and no `{property}` property can be added to it.",
                note=note.name,
                property=PROPERTY,
            )
        )
    end = len(front.opening + front.source)
    return end, end, patched[end : -len(front.closing)]


def _as_last_line(note: Note, text: str, links: list[str]) -> Splice:
    lines, listed, end = note.body.rstrip().split("\n"), ", ".join(links), len(text.rstrip())
    if list(open_fences([*lines, ""]))[-1]:
        raise DeskhandError(
            msg("{note} ends inside a code block, where a link would be only text. Close the block.", note=note.name)
        )
    if _LAST_LINE.fullmatch(lines[-1]):
        return end, end, f", {listed}"
    line = ("相关：" if is_mostly_chinese(note.body[:2000] or note.title) else "Related: ") + listed
    is_outline = lines[-1].lstrip().startswith("-") and not _LOOSE_LINE.search(note.body)
    gap = "" if not text else note.newline * (1 if is_outline else 2)
    return end, len(text), f"{gap}{'- ' * is_outline}{line}{note.newline}"
