"""Guesses again for the notes that wait, from where a person has just put others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from librarian.collection import Collection
from librarian.index.cards import notes_of
from librarian.note import Note
from librarian.survey.finding import Finding
from librarian.topics.placement import Placement
from state.i18n import msg

# A person waits for each fit.
_MOST_EXAMPLES = 1500
_GUESSES = 3


class Answer(NamedTuple):
    """The folder that a person chose for a note."""

    note: Note
    folder: str
    group: str | None = None
    """The new folder that the note was first offered."""


class Refit:
    """Fits the topic classifier to the library and the answers so far. It reads the library once."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection

    def revised(self, waiting: Sequence[tuple[Note, Finding]], answers: Sequence[Answer]) -> dict[str, Finding]:
        """New findings, by note. Only for the notes that an answer bears on, so that nothing else shifts."""
        waiting = [(note, finding) for note, finding in waiting if _is_open_to_revision(finding)]
        answers = [answer for answer in answers if answer.folder]
        if not (waiting and answers):
            return {}
        from librarian.topics.predict import fit_model, place_in_folders

        examples = [replace(answer.note, topic=answer.folder) for answer in answers]
        model = fit_model([*self._library, *examples], self._collection.topics)
        assert model
        taught = {answer.folder for answer in answers}
        made, went_to = taught.difference(self._collection.topics), {a.group: a.folder for a in answers}
        revised = {}
        for (note, finding), placement in zip(waiting, place_in_folders(model, [n for n, _ in waiting]), strict=True):
            if finding.new_topic and finding.new_topic in went_to:
                revised[note.name] = _with_its_group(finding, placement, went_to[finding.new_topic], made)
            elif placement.topics[0] in taught and _is_better(placement, finding, placement.topics[0] in made):
                revised[note.name] = _placed(finding, placement)
            elif added := [topic for topic in placement.topics if topic in made]:
                revised[note.name] = finding.model_copy(update={"topics": [*finding.topics, *added]})
        return revised

    @cached_property
    def _library(self) -> list[Note]:
        """Of a large library, as many notes from each folder as from any other."""
        seen: Counter[str] = Counter()
        ranked = []
        for card in sorted((card for card in self._collection.topic_cards if card.topic), key=lambda card: card.digest):
            seen[card.topic] += 1
            ranked.append((seen[card.topic], card))
        return notes_of(card for _, card in sorted(ranked, key=lambda pair: pair[0])[:_MOST_EXAMPLES])


def sureness(likely: bool, chance: float | None) -> tuple[bool, float]:
    """For asking about the least sure first, whose answers teach the most."""
    return likely, likely if chance is None else chance


def _is_open_to_revision(finding: Finding) -> bool:
    return finding.kind == "new" and not finding.rule and (finding.chance is not None or not finding.likely)


def _is_better(placement: Placement, finding: Finding, is_new: bool) -> bool:
    """The classifier had already weighed the old folders when it proposed a new one."""
    if finding.new_topic:
        return placement.likely and (is_new or not finding.likely)
    return placement.likely or not finding.likely


def _placed(finding: Finding, placement: Placement) -> Finding:
    """The earlier best guess stays on offer, and so does what a model or a default added."""
    topics = list(dict.fromkeys([*placement.topics, finding.choices[0], *finding.topics[_GUESSES:]]))
    same = {name: getattr(placement, name) for name in ("likely", "chance", "reason")}
    return finding.model_copy(update={"topics": topics, "new_topic": None, "other_names": [], **same})


def _with_its_group(finding: Finding, placement: Placement, went_to: str, made: set[str]) -> Finding:
    """`went_to` is where the last note of its group went. A new folder, by any name, is meant for the whole group."""
    if went_to in made and (finding.likely or placement.topics[0] == went_to):
        agrees = placement.topics[0] == went_to
        topics = list(dict.fromkeys([went_to, *placement.topics]))[:_GUESSES]
        chance = max(finding.chance or 0, placement.chance * agrees)
        reason = msg("It belongs with a note that you put in {folder}.", folder=went_to)
        changes = {"topics": topics, "new_topic": None, "other_names": [], "chance": chance, "reason": reason}
        return finding.model_copy(update=changes | {"likely": agrees and (finding.likely or placement.likely)})
    return _placed(finding, placement) if placement.likely else finding.model_copy(update={"likely": False})
