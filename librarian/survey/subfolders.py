"""Chooses where an inbox subfolder that moves as one could go."""

import posixpath
from collections.abc import Container, Sequence
from itertools import chain

from librarian.collection import Collection
from librarian.files.names import fold
from librarian.note import INBOX, has_note_suffix
from librarian.subfolders.members import start_of
from librarian.subfolders.paths import filed_paths
from librarian.subfolders.selection import Subfolder
from librarian.survey.finding import Finding, finding_for
from librarian.survey.place import choose_topics
from librarian.survey.rules import left_alone
from state.i18n import join, msg

_MOST_CHOICES = 3
_IMPORTS = "Imported"


def subfolder_findings(collection: Collection, subfolders: Sequence[Subfolder], held: Container[str]) -> list[Finding]:
    """Each goes to the top of the library, unless its notes together are sure of a topic."""
    notes = [collection.read(subfolder.name) for subfolder in subfolders]
    guesses = [(note, finding_for(note, "new", "")) for note in notes]
    if open_ones := [(note, guess) for note, guess in guesses if note.name not in held]:
        choose_topics(collection, open_ones, tags=False)
    findings = []
    for subfolder, (note, guess) in zip(subfolders, guesses, strict=True):
        reason = msg(
            "{reason}, so it moves as one. To file its notes one by one, organise with --subfolders split.",
            reason=subfolder.reason,
        )
        finding = finding_for(note, "held" if note.name in held else "subfolder", reason)
        # A folder that the library has under the same name is joined, and not nested in.
        topics = [posixpath.dirname(each) if _is_called(each, note.title) else each for each in guess.topics]
        finding.topics = _usable(collection, subfolder, [*topics[: guess.sure], "", *topics])
        members = map(collection.note_or_name, filter(has_note_suffix, subfolder.files))
        if left := next(filter(None, (left_alone(collection, each) for each in chain([note], members))), None):
            finding.kind, finding.rule = "skipped", left.rule
            held_back = msg("Its folder moves as one, and {note} holds it back.", note=left.note.removeprefix(INBOX))
            finding.reason = join(" ", [held_back, left.reason])
        else:
            finding.rule = collection.vault.rulebook.outcome(note).rule
        finding.files = subfolder.files
        findings.append(finding)
    return findings


def _usable(collection: Collection, subfolder: Subfolder, topics: list[str]) -> list[str]:
    """A page may be called Inbox or Templates, and no note goes into the library's folder of that name."""
    paths = filed_paths([file.removeprefix(start_of(subfolder.name)) for file in subfolder.files]).values()
    tops = {path.partition("/")[0] for path in paths if "/" in path}

    def is_usable(topic: str) -> bool:
        folders = [posixpath.join(topic, top) for top in tops]
        is_inbox = any(fold(collection.location(f"{each}/")) == fold(collection.location(INBOX)) for each in folders)
        return not is_inbox and all(map(collection.vault.is_topic, folders))

    return list(dict.fromkeys(topic if is_usable(topic) else _IMPORTS for topic in topics))[:_MOST_CHOICES]


def _is_called(topic: str, name: str) -> bool:
    return fold(posixpath.basename(topic)) == fold(name)
