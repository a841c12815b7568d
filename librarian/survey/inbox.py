"""Classifies each inbox file as a copy, another version of a note, or something new."""

from collections.abc import Callable, Sequence

from librarian.collection import Collection
from librarian.documents import EXPORTS, is_export, suffix_of
from librarian.documents.link_lists import listed_links
from librarian.note import INBOX, Note, has_note_suffix
from librarian.subfolders.standing import standing_notes
from librarian.survey.compare import as_paraphrase, compare
from librarian.survey.finding import Finding, finding_for
from librarian.survey.loose_files import loose_findings
from librarian.survey.place import choose_topics
from librarian.survey.rules import apply_rules, left_alone
from librarian.wording import comma_list
from state.i18n import msg

_HELD = msg("It waits for a decision, or you chose to leave it.")


def survey(
    collection: Collection,
    *,
    held: set[str],
    summaries: bool | None,
    tags: bool,
    summary_limit: int,
    progress: Callable[[str, int, int], None],
    paraphrases: Callable[[list[Note]], dict[str, Note]] | None = None,
    loose: Sequence[Note] = (),
) -> list[Finding]:
    """One finding for each inbox file, by name. `held` notes are not judged, but others are compared with them.

    `loose` are the files that may be filed as they are.
    """
    progress(msg("Reading notes"), 0, 1)
    as_they_are = {file.name for file in loose}
    findings = [
        _skipped(name, _use_of(collection, name) or cause)
        for name, cause in collection.unreadable.items()
        if name not in as_they_are
    ]
    findings += [finding_for(file, "held", _HELD) for file in loose if file.name in held]
    findings += loose_findings(collection, [file for file in loose if file.name not in held])
    waiting, notes, standing = [], [], standing_notes(collection)
    for note in collection.inbox_notes:
        if left := left_alone(collection, note):
            findings.append(left)
        elif note.name in standing:
            findings.append(
                finding_for(note, "skipped", msg("It stays in the inbox because it is a folder note there."))
            )
        elif note.name in held:
            waiting += [] if is_export(note.name) else [note]
            findings.append(finding_for(note, "held", _HELD))
        elif is_export(note.name):
            findings.append(finding_for(note, "export", EXPORTS[suffix_of(note.name)]))
        elif note.body.strip() or note.front.source.strip():
            notes.append(note)
        else:
            findings.append(finding_for(note, "skipped", msg("It stays in the inbox because it is empty.")))
    if notes:
        _ = collection.cards  # Read now, so that the progress shown is that of reading.
    progress(msg("Reading notes"), 1, 1)

    judged = compare(collection, notes, waiting, progress) if notes else []
    unlike = [note for note, finding in judged if not (finding.reason or finding.related)]
    reworded = paraphrases(unlike) if paraphrases else {}
    for at, (note, _) in enumerate(judged):
        if (other := reworded.get(note.name)) and (match := as_paraphrase(collection, note, other)):
            judged[at] = note, match
    if unplaced := [(note, finding) for note, finding in judged if finding.kind != "copy"]:
        from librarian.survey.additions import Additions

        progress(msg("Choosing topics"), 0, len(unplaced))
        choose_topics(collection, unplaced, tags)
        additions = Additions(collection, summaries, tags, summary_limit)
        for done, (note, finding) in enumerate(unplaced, 1):
            apply_rules(collection, note, finding)
            is_list = finding.kind == "new" and not finding.rule and listed_links(note)
            if is_list and not collection.links.is_linked(collection.location(note.name)):
                finding.kind, finding.reason = "links", msg("It is only links.")
            additions.choose(note, finding)
            progress(msg("Choosing topics"), done, len(unplaced))
    return sorted(findings + [finding for _, finding in judged], key=lambda finding: finding.note)


def _use_of(collection: Collection, name: str) -> str | None:
    if has_note_suffix(name):
        return None
    users = (collection.name_at(source) or source for source, _ in collection.links.uses(collection.location(name)))
    notes = comma_list(list(dict.fromkeys(user.removeprefix(INBOX) for user in users))[:3])
    return msg("it is an attachment of {notes}", notes=notes) if notes else None


def _skipped(name: str, cause: str) -> Finding:
    return Finding(note=name, kind="skipped", reason=msg("It stays in the inbox because {cause}.", cause=cause))
