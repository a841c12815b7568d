"""Finds the inbox notes that are copies or versions of other notes."""

from collections.abc import Callable

from librarian.collection import Collection
from librarian.duplicates.clippings import adds_only_boilerplate
from librarian.duplicates.copies import find_copies, losses
from librarian.duplicates.names import are_named_apart
from librarian.duplicates.properties import lost_properties
from librarian.duplicates.records import are_separate, may_be_separate
from librarian.duplicates.relations import one_cites_the_other
from librarian.duplicates.templates import made_from
from librarian.duplicates.text import holds_text
from librarian.links.merge_safety import exposure, is_copy_but_for_links
from librarian.note import Note
from librarian.survey.finding import Finding, finding_for
from librarian.text.boilerplate import recurring_lines
from state.i18n import join, msg


def compare(
    collection: Collection, notes: list[Note], waiting: list[Note], progress: Callable[[str, int, int], None]
) -> list[tuple[Note, Finding]]:
    from librarian.duplicates.versions import find_alike, having
    from librarian.index.catalog import possible_keepers

    progress(msg("Comparing notes"), 0, len(notes))
    cards = collection.cards
    copies = find_copies(notes, possible_keepers(notes, cards) + waiting)
    progress(msg("Comparing notes"), len(copies), len(notes))
    rest = [note for note in notes if note.name not in copies]
    alike = find_alike(rest, [*cards, *waiting], collection.template_lines) if rest else {}
    candidates, doubtful = having(alike, "version", "doubtful"), having(alike, "doubtful")
    related = having(alike, "related")
    # A note that may itself be merged away is nothing to merge into. Fuller notes are classified first.
    matches: dict[str, Note] = {}
    for name, others in candidates.items():
        if other := next((other for other in others if other.name not in matches), None):
            matches[name] = other
    for note in rest:
        if (other := matches.get(note.name)) and is_copy_but_for_links(collection, note, other):
            copies = {name: other if keeper is note else keeper for name, keeper in copies.items()} | {note.name: other}
    recurring = recurring_lines(note.content for note in rest)

    def judge(note: Note) -> Finding:
        if keeper := copies.get(note.name):
            return finding_for(note, "copy", msg("All of its text is already in {keeper}.", keeper=keeper.name), keeper)
        if other := matches.get(note.name):
            return _match(collection, note, other, other in doubtful.get(note.name, ()), recurring)
        if others := candidates.get(note.name):
            return finding_for(
                note,
                "new",
                msg("It shares much of its text with {other}, which waits as a merge.", other=others[0].name),
            )
        finding = finding_for(note, "new", "")
        if (nearest := related.get(note.name)) and not one_cites_the_other(note, nearest[0]):
            finding.related = nearest[0].name
        return finding

    judged = [(note, judge(note)) for note in notes]
    progress(msg("Comparing notes"), len(notes), len(notes))
    return judged


def as_paraphrase(collection: Collection, note: Note, other: Note) -> Finding | None:
    """For notes that are near in meaning, which notes on one subject also are."""
    if are_separate(note, other, made_from(collection.template_lines)) or one_cites_the_other(note, other):
        return None
    finding = finding_for(
        note, "match", msg("It seems to say what {other} says, in other words.", other=other.name), other
    )
    finding.keep_both = are_named_apart(note, other)
    return finding


def _match(collection: Collection, note: Note, other: Note, is_doubtful: bool, recurring: frozenset[str]) -> Finding:
    finding = finding_for(note, "match", "", other)
    if holds_text(other, note):
        finding.reason, finding.keep_both = join(" ", losses(note, other)), may_be_separate(note, other)
    elif adds_only_boilerplate(note, other, recurring) and not lost_properties(note, other):
        finding.reason, finding.boilerplate_only = (
            msg("It adds only a site's boilerplate to {other}.", other=other.name),
            True,
        )
    else:
        exposed = exposure(collection, note, other)
        reason = msg("It shares much of its text with {other}, but differs.", other=other.name)
        if is_doubtful:
            reason = msg("It shares much of its text with {other}, but may be a note of its own.", other=other.name)
        finding.reason = join(" ", [reason, *exposed])
        finding.keep_both = is_doubtful or bool(exposed)
    return finding
