"""Summaries and tags that notes lack, and plans that patch them in."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from itertools import accumulate, islice
from typing import Literal

from librarian.changes.builder import ChangeBuilder
from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.files.disk import digest_of
from librarian.filing.lead_sentence import lead_sentence
from librarian.filing.relocation import Move
from librarian.note import Note, topic_of
from librarian.text.bases import base_tags, is_base
from librarian.text.boilerplate import is_boilerplate
from librarian.text.encoding import SavedText
from librarian.text.splice import Splice
from librarian.text.tags import added, all_tags, renamed, renamed_tag, tag_for
from librarian.text.words import fold, words
from librarian.tidy import Scope, Suggestion, claim
from librarian.wording import counted_notes
from state.errors import DeskhandError
from state.i18n import join, msg

MOST_AT_ONCE = 200
_FEWEST_WORDS = 3
# What a clipper saves when it is shown a wall and not the page.
_WALL = re.compile(
    r"(?i)(?:enable|requires?|turn on) (?:javascript|cookies)|we use cookies|access denied|page not found|just a moment"
    r"|(?:sign in|log in|subscribe) to (?:continue|read|view)|are (?:you )?(?:a )?(?:human|robot)"
    r"|请先?登录|登录后|页面不存在|访问被拒绝|启用 ?javascript|环境异常"
)


def missing_summaries(scope: Scope, limit: int) -> Iterator[Suggestion]:
    lacking = (note.name for note in scope.notes if _summary_splices(note, limit))
    batch = list(islice(lacking, MOST_AT_ONCE))
    reason = msg("{notes} could open with a summary.", notes=counted_notes(len(batch)))
    yield from _batch(scope, "summaries", "notes", batch, reason)


def missing_topic_tags(scope: Scope, spans: Mapping[str, Sequence[str]]) -> Iterator[Suggestion]:
    tags = {}
    for note in (note for note in scope.notes if note.topic in spans.get(note.name, ())):
        own = set(map(fold, all_tags(note)))
        wanted = (tag_for(topic) for topic in spans[note.name] if topic != note.topic)
        new = [tag for tag in wanted if tag and fold(tag) not in own]
        if new and added(note.front.text + note.saved_body, new, note.newline):
            tags[note.name] = new
    batch = dict(islice(tags.items(), MOST_AT_ONCE))
    reason = msg("{notes} could be tagged with another topic that the text is about.", notes=counted_notes(len(batch)))
    yield from _batch(scope, "spans", "tags", batch, reason)


def weakness(note: Note) -> str | None:
    summary = note.front.get("summary")
    if not isinstance(summary, str) or not (summary := summary.strip()):
        return None
    if is_boilerplate(summary) or _WALL.search(summary):
        return msg("it is a site's notice")
    if words(summary) == words(note.title):
        return msg("it repeats the title")
    if summary.endswith(("...", "…")):
        return msg("it is cut off")
    return msg("it is too short") if len(summary.split()) < _FEWEST_WORDS > len(words(summary)) else None


def plan_summaries(collection: Collection, notes: Sequence[Note], limit: int) -> Move:
    def edit(note: Note, text: str) -> tuple[list[Splice], str]:
        return _summary_splices(note, limit), str(lead_sentence(note, limit))

    return _plan(
        collection,
        [note.name for note in notes],
        edit,
        lambda notes: msg("Give {notes} the first sentence as a summary:", notes=notes),
    )


def plan_tagging(collection: Collection, notes: Sequence[Note], tags: Mapping[str, Sequence[str]]) -> Move:
    def edit(note: Note, text: str) -> tuple[list[Splice], str]:
        new = [tag for tag in tags[note.name] if fold(tag) not in map(fold, note.tags)]
        return added(text, new, note.newline) if new else [], " ".join(f"#{tag}" for tag in new)

    return _plan(collection, [note.name for note in notes], edit, lambda notes: msg("Tag {notes}:", notes=notes))


def plan_renaming(collection: Collection, notes: Sequence[Note], old: str, new: str, bases: Sequence[str] = ()) -> Move:
    """`bases` are the .base files whose filters follow the tag, as those in the notes' base blocks do."""

    def edit(note: Note, text: str) -> tuple[list[Splice], str]:
        named = [(start, end, renamed_tag(tag, old, new), tag) for start, end, tag in base_tags(note.name, text)]
        splices = [(start, end, after) for start, end, after, tag in named if after != tag]
        return splices + ([] if is_base(note.name) else renamed(text, old, new)), msg(
            "#{old} becomes #{new}", old=old, new=new
        )

    tagged = [note.name for note in notes if fold(old) in fold(note.front.source + note.body)]
    return _plan(collection, [*tagged, *bases], edit, lambda notes: msg("Retag {notes}:", notes=notes))


def _batch(
    scope: Scope, kind: Literal["summaries", "spans"], key: str, batch: Sized, reason: str
) -> Iterator[Suggestion]:
    """One question for many notes. A no holds for the folder and all under it."""
    above = ["", *accumulate(scope.folder.split("/"), posixpath.join)]
    if batch and not any(claim(kind, folder) in scope.decided for folder in above):
        yield Suggestion(kind=kind, sureness=0.4, reason=reason, args={key: batch}, claims=[claim(kind, scope.folder)])


def _summary_splices(note: Note, limit: int) -> list[Splice]:
    front = note.front
    if "summary" in map(str.lower, front.values) or not (summary := lead_sentence(note, limit)):
        return []
    patched = front.with_added({"summary": summary}, note.newline)
    return [(0, len(front.text), patched)] if patched != front.text else []


def _read(collection: Collection, name: str) -> tuple[Note, bytes]:
    if not is_base(name):
        return collection.read_with_bytes(name)
    data = collection.links.page(collection.location(name)).saved.data
    return Note(name, topic_of(name), name, "", digest=digest_of(data)), data


def _plan(
    collection: Collection,
    names: Sequence[str],
    edit: Callable[[Note, str], tuple[list[Splice], str]],
    heading: Callable[[str], str],
) -> Move:
    builder, lines, about = ChangeBuilder(), [], []
    for note, data in (_read(collection, name) for name in names):
        saved, path = SavedText.of(data, collection.vault.encoding), collection.location(note.name)
        splices, told = edit(note, saved.text)
        if splices:
            builder.write(path, path, data, Content(patch=saved.patch(splices)))
            lines.append(f"{note.name}: " + told)
            about.append(note.digest)
    if not lines:
        raise DeskhandError(msg("No note needs this change any more, or none has front matter that can be patched."))
    preview = join("\n", [heading(counted_notes(len(lines))), *lines])
    return Move(builder.change(), "", preview, about=about, lineage=builder.lineage)
