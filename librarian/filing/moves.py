"""Plans the filing, setting aside or merging of a note. Planning reads the disk and changes nothing."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from librarian.changes.folders import ORIGINALS, SET_ASIDE
from librarian.changes.journal import Content
from librarian.collection import Collection
from librarian.conventions.sorting.proposal import Sorting
from librarian.duplicates.merging import MergedText, merge
from librarian.files.disk import as_path
from librarian.files.names import fold
from librarian.filing.destinations import free_path, note_folder
from librarian.filing.relocation import Move, Relocation
from librarian.filing.sorting import add_to_index, labelled
from librarian.links.merge_safety import objections_to_merging, objections_to_retiring
from librarian.naming.filing_name import filing_name
from librarian.note import Note, parse_note, with_newline
from librarian.text.diffs import unified_diff
from librarian.text.front_matter import FrontMatter
from librarian.text.page_properties import added_page_properties
from librarian.text.splice import patched, spliced
from librarian.text.tags import added
from librarian.wording import comma_list
from state.errors import DeskhandError
from state.i18n import join, msg, unless_changed
from state.text.clip import clip

_MOST_QUOTED = 1000


def plan_filing(
    collection: Collection,
    name: str,
    topic: str,
    summary: str | None,
    tags: list[str],
    sorting: Sorting | None = None,
    /,
    **more: str,
) -> Move:
    """The topic "" is the top of the library. Tags go only on a note that has none."""
    note, data = collection.read_with_bytes(name)
    topic, caution, periodic_name = note_folder(collection, name, topic)
    if not note.in_inbox and note.topic == topic:
        raise DeskhandError(msg("{name} is already there.", name=name))
    old = collection.location(name)
    wanted = periodic_name or filing_name(collection, note, linked=collection.links.is_linked(old))
    path = free_path(collection, topic, wanted, name)
    relocation = Relocation(collection, moved={name: path})
    properties: dict[str, str | list[str]] = {"summary": summary or "", "tags": [] if note.tags else tags}
    lines = add_properties(
        collection, relocation, note, data, {**properties, **more}, sorting.labels if sorting else {}
    )
    if sorting and sorting.index:
        lines.append(add_to_index(collection, relocation, note, path, sorting))
        caution = join(" ", [caution, msg("It adds a line to {index}.", index=sorting.index)])
    return relocation.finish(
        path, [msg("File {name} as {path}.", name=name, path=path), *lines], [note.digest], caution
    )


def add_properties(
    collection: Collection,
    relocation: Relocation,
    note: Note,
    data: bytes,
    properties: Mapping[str, str | list[str]],
    labels: Mapping[str, str] = {},
    rewrite: Callable[[str], str] | None = None,
) -> list[str]:
    """Plan those that a moving note lacks, and its conversion to UTF-8. Returns the preview's lines."""
    old = collection.location(note.name)
    patch = relocation.patch(old)
    linked = parse_note(note.name, patched(data, patch), encoding=note.encoding) if patch else note
    own, outcome = linked.front.text, collection.vault.rulebook.outcome(note)
    properties = outcome.added_to(properties)
    if linked.front.is_page_properties or (collection.vault.logseq and linked.front == FrontMatter()):
        end, _, more = added_page_properties(linked.saved_body, properties, note.newline)
        own = linked.saved_body[:end]
        head = own + more
    else:
        head = linked.front.with_filled(outcome.added_to({})).with_added(properties, note.newline)
    if labels or outcome.tags or rewrite:
        rest = (linked.front.text + linked.saved_body)[len(own) :]
        own, head = own + rest, _with_tags(rewrite(head + rest) if rewrite else head + rest, outcome.tags, note.newline)
        head = labelled(collection, linked, head, labels) if labels else head
    old_lines = {"", "---", *own.splitlines()}
    lines = [f"+{line}" for line in head.splitlines() if line not in old_lines]
    if converted := not note.encoding.startswith("utf-8"):
        lines.append(relocation.keep_unconverted(note.name, data, note.encoding))
    if converted or head != own:
        content = Content(patch=patch, head=head, skip=len(own), encoding=linked.encoding)
        relocation.builder.write(relocation.shift.moved[old], old, data, content)
    return lines


def _with_tags(text: str, tags: Sequence[str], newline: str) -> str:
    """Unlike a guessed tag, a rule's joins those that the note has."""
    own = set(map(fold, parse_note("", text.encode(errors="replace")).tags))
    missing = [tag for tag in tags if fold(tag) not in own]
    return spliced(text, added(text, missing, newline)) if missing else text


def plan_set_aside(collection: Collection, name: str, copy_of: str) -> Move:
    (note, data), keeper = collection.read_with_bytes(name, even_a_document=True), collection.read(copy_of)
    if _are_one_file(collection, name, copy_of):
        raise DeskhandError(msg("{name} cannot be set aside as a copy of itself.", name=name))
    relocation = Relocation(collection, retired={name: copy_of})
    path = relocation.archive(name, data, SET_ASIDE)
    lines = [msg("Set {name} aside as {path}, and keep {copy_of}.", name=name, path=path, copy_of=copy_of)]
    if objections := objections_to_retiring(collection, note, keeper):
        lines += [*objections, comparison(keeper, note)]
    return relocation.finish(path, lines, [note.digest, keeper.digest], *objections)


def plan_merge(
    collection: Collection, names: str | Sequence[str], into: str, combine: Callable[[Note, Note], MergedText] = merge
) -> Move:
    """`combine` is given the notes with their links already fitted to the place of the one that stays."""
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    saved = {name: collection.read_with_bytes(name) for name in [*names, into]}
    for name in names:
        if _are_one_file(collection, name, into):
            raise DeskhandError(msg("{name} cannot be merged into itself.", name=name))
    relocation = Relocation(collection, merged=dict.fromkeys(names, into))
    patches = {name: relocation.patch(collection.location(name)) for name in saved}
    linked = {
        name: parse_note(name, patched(data, patches[name]), note.modified, note.encoding)
        for name, (note, data) in saved.items()
    }
    base = joined = linked[into]
    conflicts, site_lines = 0, list[str]()
    for name in names:
        relocation.archive(name, saved[name][1], SET_ASIDE)
        merged = combine(joined, linked[name])
        joined, conflicts = parse_note(into, merged.text.encode()), conflicts + merged.conflicts
        site_lines += merged.site_lines
    base_text, text = (side.front.text + side.saved_body for side in (base, joined))
    if with_newline(text, "\n").rstrip() == with_newline(base_text, "\n").rstrip():
        outcome = msg("Nothing is added, so that note's text stays as it is.")
    else:
        if not base.encoding.startswith("utf-8"):
            relocation.archive(into, saved[into][1], ORIGINALS)
        content = Content(patch=patches[into], head=text, skip=len(base_text), encoding=base.encoding)
        replacement = collection.location(into)
        relocation.builder.write(replacement, replacement, saved[into][1], content, same=False)
        outcome = msg("All text is kept.") if not site_lines else msg("All other text is kept.")
        outcome = join(" ", [outcome, conflicts_notice(conflicts)])
    if site_lines:
        quoted = clip(" / ".join(site_lines), _MOST_QUOTED)
        outcome = join("\n", [msg("A site's menus and notices are left out: {quoted}", quoted=quoted), outcome])
    lines = [join(" ", [merge_heading(names, into), outcome]), *(comparison(base, linked[name]) for name in names)]
    objections = [each for name in names for each in objections_to_merging(collection, saved[name][0], saved[into][0])]
    return relocation.finish(into, lines, [note.digest for note, _ in saved.values()], *objections)


def merge_heading(names: Sequence[str], into: str) -> str:
    return msg("Merge {notes} into {into}.", notes=comma_list(names), into=into)


def conflicts_notice(count: int) -> str:
    return msg("Conflicting passages to be marked: {count}.", count=count) if count else ""


def _are_one_file(collection: Collection, name: str, other: str) -> bool:
    # Two spellings are one file on a disk that ignores case.
    these, those = collection.location(name), collection.location(other)
    return fold(these) == fold(those) and as_path(these).samefile(as_path(those))


def comparison(base: Note, note: Note) -> str:
    older, newer = sorted([base, note], key=lambda side: side.modified)
    later, earlier = (datetime.fromtimestamp(side.modified).strftime("%Y-%m-%d %H:%M:%S") for side in (newer, older))
    age = msg("{newer} is newer: modified {later}, against {earlier}.", newer=newer.name, later=later, earlier=earlier)
    if later == earlier:
        age = msg("Neither is newer: both were modified {time}.", time=later)
    before, after = (with_newline(side.front.text, "\n") + side.body for side in (base, note))
    diff = unified_diff(base.name, before, note.name, after)
    return join("\n", [age, unless_changed(diff, diff.rstrip())])
