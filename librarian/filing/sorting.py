"""Plans the value and the index line that a filed note gets in a library that sorts by them."""

from collections.abc import Mapping

from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.conventions.sorting.entries import Entry
from librarian.conventions.sorting.labels import has_label, is_label
from librarian.conventions.sorting.proposal import Sorting
from librarian.conventions.sorting.writing import index_line, with_label
from librarian.filing.relocation import Relocation
from librarian.links.writing import written_link
from librarian.note import Note, stem_and_suffix
from librarian.text.encoding import SavedText
from state.errors import DeskhandError
from state.i18n import msg


def labelled(collection: Collection, note: Note, text: str, labels: Mapping[str, str]) -> str:
    """`text` is that of `note`, with whatever else filing adds."""
    for key, value in labels.items():
        if not is_label(key, value):
            raise DeskhandError(
                msg(
                    "A label is a property such as categories, and a name or a [[link]]: not {key} {value}.",
                    key=repr(key),
                    value=repr(value),
                )
            )
        if not has_label(note, key):
            users = [card for card in collection.cards if key in card.labels]
            text = with_label(text, key, value, users[len(users) // 2].note if users else None)
    return text


def add_to_index(collection: Collection, relocation: Relocation, note: Note, path: str, sorting: Sorting) -> str:
    """Returns the preview's line."""
    index, data = collection.read_with_bytes(sorting.index)
    saved, location = SavedText.of(data, collection.vault.encoding), collection.location(index.name)

    def link_like(entry: Entry) -> str:
        is_bare = entry.line["wiki"] and "|" not in entry.line["alias"]
        label = stem_and_suffix(path)[0] if is_bare else note.title
        return written_link(collection, index.topic, path, label, as_wiki_link=bool(entry.line["wiki"]))

    splice = index_line(saved.text, sorting.section, path, link_like)
    if splice is None or index.in_inbox or index.name == note.name:
        raise DeskhandError(
            msg(
                "{index} is no library note that lists notes under the heading {section}.",
                index=index.name,
                section=repr(sorting.section),
            )
        )
    if relocation.patch(location):
        raise DeskhandError(
            msg("{index} has a link that this move rewrites. File the note without an index line.", index=index.name)
        )
    relocation.builder.write(location, location, data, Content(patch=saved.patch([splice])), same=False)
    return msg("In {index}, add the line: {line}", index=index.name, line=splice[2].strip())
