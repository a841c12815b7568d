"""Plans an index note for each topic. Only the part between two marks is ever written again."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from librarian.changes.builder import ChangeBuilder
from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.files.names import portable
from librarian.filing.relocation import Move
from librarian.links.resolving import name_key
from librarian.links.writing import escaped, written_link
from librarian.note import Note, with_newline
from librarian.text.diffs import unified_diff
from librarian.text.encoding import SavedText
from librarian.text.words import is_mostly_chinese
from librarian.tidy import Scope, Suggestion, claim
from librarian.wording import counted_notes
from state.errors import DeskhandError
from state.i18n import join, msg

START, END = "<!-- Deskhand rewrites this list. Write above or below it. -->", "<!-- End of the list. -->"
_LIST = re.compile(f"{re.escape(START)}.*?{re.escape(END)}", re.DOTALL)


def is_index(note: Note) -> bool:
    return START in note.body and bool(_LIST.search(note.body))


def missing_indexes(scope: Scope, collection: Collection, notes: Sequence[Note]) -> Iterator[Suggestion]:
    """`notes` are the scope's and the indexes that exist."""
    for topic, size in Counter(note.topic for note in scope.notes if note.topic).most_common():
        own = [note for note in notes if note.topic == topic]
        index = next(filter(is_index, own), None)
        if index is None or _listing(collection, own) not in index.body:
            reason = msg("{topic} has {notes}, and no index.", topic=topic, notes=counted_notes(size))
            if index:
                reason = msg(
                    "{topic} has {notes}, and its index is out of date.", topic=topic, notes=counted_notes(size)
                )
            yield Suggestion(
                kind="index", sureness=0.3, reason=reason, args={"topic": topic}, claims=[claim("index", topic)]
            )


def plan_index(collection: Collection, topic: str, notes: Sequence[Note]) -> Move:
    """`notes` are the topic's own."""
    if all(map(is_index, notes)):
        raise DeskhandError(msg("{topic} holds no note to list.", topic=topic))
    builder, listing = ChangeBuilder(), _listing(collection, notes)
    for note in notes:
        builder.rely_on(collection.location(note.name), note.digest)
    if index := next(filter(is_index, notes), None):
        name, (index, data) = index.name, collection.read_with_bytes(index.name)
        saved, path = SavedText.of(data, collection.vault.encoding), collection.location(name)
        old = _LIST.search(saved.text)
        if old is None or listing in index.body:
            raise DeskhandError(msg("{name} needs no new list.", name=name))
        patch = saved.patch([(*old.span(), with_newline(listing, index.newline))])
        builder.write(path, path, data, Content(patch=patch), same=False)
        preview = msg("Bring {name} up to date.", name=name) + "\n" + unified_diff(name, old[0], name, listing)
        return Move(builder.change(), name, preview, about=[index.digest])
    name, text = _new_name(collection, topic, notes), f"# {posixpath.basename(topic)}\n\n{listing}\n"
    builder.create(collection.location(name), text)
    return Move(builder.change(), name, join("\n", [msg("Create {name}.", name=name), text.rstrip()]))


def _listing(collection: Collection, notes: Sequence[Note]) -> str:
    listed = sorted((note for note in notes if not is_index(note)), key=lambda note: (note.title.lower(), note.name))
    return "\n".join([START, "", *(_entry(collection, note) for note in listed), "", END])


def _entry(collection: Collection, note: Note) -> str:
    summary = note.front.get("summary")
    link = written_link(collection, note.topic, note.name, note.title, collection.vault.prefers_wiki_links)
    return f"- {link}: {escaped(summary)}" if isinstance(summary, str) and summary.strip() else f"- {link}"


def _new_name(collection: Collection, topic: str, notes: Sequence[Note]) -> str:
    """One that no file has and no link uses, so that it captures nothing."""
    gap = collection.name_style.gap
    stem = posixpath.basename(topic) + (
        "索引" if is_mostly_chinese(" ".join(n.title for n in notes)) else f"{gap}index"
    )
    names = (portable(stem if number == 1 else f"{stem}{gap}{number}", ".md") for number in count(1))
    links = collection.links
    return next(
        f"{topic}/{n}" for n in names if not (links.resolver.named(name_key(n)) or links.mentioning([name_key(n)]))
    )
