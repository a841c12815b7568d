"""Classifies each inbox file as a copy, another version of a note, or something new."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from librarian.collection import Collection
from librarian.documents import is_export
from librarian.documents.link_lists import listed_links
from librarian.duplicates.clippings import adds_only_boilerplate
from librarian.duplicates.copies import find_copies, losses
from librarian.duplicates.records import are_separate, may_be_separate
from librarian.duplicates.templates import made_from
from librarian.duplicates.text import holds_text
from librarian.filing.lead_sentence import lead_sentence
from librarian.links.merge_safety import exposure, is_copy_but_for_links
from librarian.note import INBOX, Note, has_note_suffix
from librarian.text.boilerplate import recurring_lines

Kind = Literal["new", "copy", "match", "held", "skipped", "export", "links"]


class Finding(BaseModel):
    """What the survey concluded about one inbox file."""

    note: str
    digest: str | None = None
    """None for a file that could not be read."""
    kind: Kind
    other: str | None = None
    """The note that it copies or matches. One in the inbox is never a copy, and for a match is new or held."""
    boilerplate_only: bool = False
    """For a match: all that it adds is a site's boilerplate."""
    keep_both: bool = False
    """For a match: it may be a note of its own though the other has its text, or a merge would show it to others."""
    newer: bool = False
    """For a match: it was changed later than the other."""
    topics: list[str] = []
    """Best first. For a match, where to file it if both are kept."""
    new_topic: str | None = None
    sure: bool = False
    summary: str | None = None
    tags_under: dict[str, list[str]] = {}
    """For each topic that it may go to, the tags that it would get there."""
    spans: list[str] = []
    """The topics that it is about, if several. It is filed under one and tagged with the others."""
    reason: str

    @property
    def choices(self) -> list[str]:
        """The folders to offer, best first."""
        proposed = [self.new_topic] if self.new_topic else []
        return list(dict.fromkeys(proposed + self.topics)) or [""]


def survey(
    collection: Collection,
    *,
    held: set[str],
    summaries: bool,
    tags: bool,
    summary_limit: int,
    progress: Callable[[str, int, int], None],
    paraphrases: Callable[[list[Note]], dict[str, Note]] | None = None,
) -> list[Finding]:
    """One finding for each inbox file, by name. `held` notes are not judged, but others are compared with them."""
    progress("Reading notes", 0, 1)
    findings = [_skipped(name, _use_of(collection, name) or cause) for name, cause in collection.unreadable.items()]
    waiting, notes = [], []
    for note in collection.inbox_notes:
        if note.name in held:
            waiting += [] if is_export(note.name) else [note]
            findings.append(_finding(note, "held", "It waits for a decision, or you chose to leave it."))
        elif is_export(note.name):
            findings.append(_finding(note, "export", "It is an Evernote export."))
        elif note.body.strip() or note.front.source.strip():
            notes.append(note)
        else:
            findings.append(_finding(note, "skipped", "It stays in the inbox because it is empty."))
    cards = collection.cards if notes else []
    progress("Reading notes", 1, 1)

    judged = _compare(collection, notes, waiting, progress) if notes else []
    reworded = paraphrases([note for note, finding in judged if not finding.reason]) if paraphrases else {}
    for at, (note, _) in enumerate(judged):
        if (other := reworded.get(note.name)) and not are_separate(note, other, made_from(collection.template_lines)):
            judged[at] = (
                note,
                _finding(note, "match", f"It seems to say what {other.name} says, in other words.", other),
            )
    if unplaced := [(note, finding) for note, finding in judged if finding.kind != "copy"]:
        from librarian.filing.suggest_tags import TagSuggester

        progress("Choosing topics", 0, len(unplaced))
        _choose_topics(collection, unplaced, tags)
        suggester = TagSuggester(cards) if tags else None
        for done, (note, finding) in enumerate(unplaced, 1):
            is_list = finding.kind == "new" and listed_links(note)
            if is_list and not collection.links.is_linked(collection.location(note.name)):
                finding.kind, finding.reason = "links", "It is only links."
            if summaries and "summary" not in map(str.lower, note.front.values):
                finding.summary = lead_sentence(note, summary_limit)
            if suggester and not note.tags:
                finding.tags_under = {
                    topic: own for topic in finding.choices if (own := suggester.tags_for(note, topic))
                }
            progress("Choosing topics", done, len(unplaced))
    return sorted(findings + [finding for _, finding in judged], key=lambda finding: finding.note)


def _compare(
    collection: Collection, notes: list[Note], waiting: list[Note], progress: Callable[[str, int, int], None]
) -> list[tuple[Note, Finding]]:
    from librarian.duplicates.versions import find_matches
    from librarian.index.catalog import possible_keepers

    progress("Comparing notes", 0, len(notes))
    cards = collection.cards
    copies = find_copies(notes, possible_keepers(notes, cards) + waiting)
    progress("Comparing notes", len(copies), len(notes))
    rest = [note for note in notes if note.name not in copies]
    candidates = find_matches(rest, [*cards, *waiting], collection.template_lines) if rest else {}
    # A note that may itself be merged away is nothing to merge into. Fuller notes are classified first.
    matches: dict[str, Note] = {}
    for name, others in candidates.items():
        if other := next((other for other in others if other.name not in matches), None):
            matches[name] = other
    for note in rest:
        if (other := matches.get(note.name)) and is_copy_but_for_links(collection, note, other):
            copies = {name: other if keeper is note else keeper for name, keeper in copies.items()} | {note.name: other}
    recurring = recurring_lines(note.body for note in rest)

    def judge(note: Note) -> Finding:
        if keeper := copies.get(note.name):
            return _finding(note, "copy", f"All of its text is already in {keeper.name}.", keeper)
        if other := matches.get(note.name):
            if holds_text(other, note):
                finding = _finding(note, "match", " ".join(losses(note, other)), other)
                finding.keep_both = may_be_separate(note, other)
                return finding
            if adds_only_boilerplate(note, other, recurring):
                finding = _finding(note, "match", f"It adds only a site's boilerplate to {other.name}.", other)
                finding.boilerplate_only = True
                return finding
            exposed = exposure(collection, note, other)
            reason = " ".join([f"It shares much of its text with {other.name}, but differs.", *exposed])
            finding = _finding(note, "match", reason, other)
            finding.keep_both = bool(exposed)
            return finding
        if others := candidates.get(note.name):
            return _finding(note, "new", f"It shares much of its text with {others[0].name}, which waits as a merge.")
        return _finding(note, "new", "")

    judged = [(note, judge(note)) for note in notes]
    progress("Comparing notes", len(notes), len(notes))
    return judged


def _choose_topics(collection: Collection, unplaced: list[tuple[Note, Finding]], tags: bool) -> None:
    from librarian.topics.refit_policy import place_among

    cards = collection.topic_cards
    placements = place_among(cards, [note for note, _ in unplaced], collection.topics, collection.cache)
    topic_of = {card.name: card.topic for card in cards}
    for (_, finding), placement in zip(unplaced, placements, strict=True):
        finding.topics, finding.new_topic = list(placement.topics), placement.new_topic
        finding.spans = list(placement.spans) if tags else []
        if not finding.reason:
            finding.sure, finding.reason = placement.sure, placement.reason
        elif beside := topic_of.get(finding.other or ""):
            finding.topics, finding.new_topic = list(dict.fromkeys([beside, *placement.topics]))[:3], None


def _finding(note: Note, kind: Kind, reason: str, other: Note | None = None) -> Finding:
    newer = kind == "match" and other is not None and note.modified >= other.modified
    return Finding(
        note=note.name, digest=note.digest, kind=kind, other=other.name if other else None, newer=newer, reason=reason
    )


def _use_of(collection: Collection, name: str) -> str | None:
    if has_note_suffix(name):
        return None
    users = (collection.name_at(source) or source for source, _ in collection.links.uses(collection.location(name)))
    listed = ", ".join(list(dict.fromkeys(user.removeprefix(INBOX) for user in users))[:3])
    return f"it is an attachment of {listed}" if listed else None


def _skipped(name: str, cause: str) -> Finding:
    return Finding(note=name, kind="skipped", reason=f"It stays in the inbox because {cause}.")
