"""Finds misfiled notes, and folders that cannot be told apart. A model that never saw a note judges it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from librarian.note import Note
from librarian.tidy import Scope, Suggestion, claim, is_within
from librarian.topics.model import TopicModel
from librarian.topics.multi_topic import spanned_topics
from librarian.topics.vectors import Array, Passages
from state.i18n import msg
from state.progress import progress_listener

_FOLDS = 5
_FEWEST_NOTES = 4
_MISFILED_SHARE = 0.05
"""What is assumed of a library before its notes are read."""
_CONFUSED = 0.75
_FRONT_PAGE = re.compile(r"(?i)(?:^|/)(?:readme|_?index|home|license|contributing|changelog|todo|首页|目录)\.\w+$")


@dataclass(frozen=True)
class HeldOutPredictions:
    """Each library note's topic, as predicted by a model that was fitted without it."""

    notes: Sequence[Note]
    topics: list[str]
    chances: Array
    """Notes by topics."""
    familiar: Array
    """Whether each note resembles its likeliest topic about as much as that topic's own notes do."""
    spans: list[tuple[str, ...]]

    def rows(self, topic: str) -> Array:
        return np.flatnonzero([note.topic == topic for note in self.notes])


def held_out_predictions(notes: Sequence[Note]) -> HeldOutPredictions:
    notes = sorted(notes, key=lambda note: (note.topic, note.name))
    topics = sorted({note.topic for note in notes} - {""})
    predictions = HeldOutPredictions(
        notes, topics, np.zeros((len(notes), len(topics))), np.zeros(len(notes), bool), [()] * len(notes)
    )
    for turn in range(_FOLDS if len(topics) > 1 and len(notes) >= _FOLDS else 0):
        progress_listener().progress(msg("Checking topics"), turn, _FOLDS)
        if not (taught := [note for at, note in enumerate(notes) if at % _FOLDS != turn and note.topic]):
            continue
        held_out = [Passages.of(note) for note in notes[turn::_FOLDS]]
        with threadpool_limits(1):
            model = TopicModel.fit(taught, topics)
            guesses = model.predict(held_out)
            predictions.spans[turn::_FOLDS] = spanned_topics(model, held_out, guesses)
        predictions.chances[turn::_FOLDS] = [guess.chances for guess in guesses]
        predictions.familiar[turn::_FOLDS] = [guess.familiar for guess in guesses]
        progress_listener().progress(msg("Checking topics"), turn + 1, _FOLDS)
    return predictions


def misfiled(scope: Scope, predictions: HeldOutPredictions) -> Iterator[Suggestion]:
    topics, sizes = predictions.topics, {topic: len(predictions.rows(topic)) for topic in predictions.topics}
    for at in np.flatnonzero(predictions.familiar).tolist():
        note, chances = predictions.notes[at], predictions.chances[at]
        best = topics[chances.argmax()]
        if not scope.covers(note.topic) or _FRONT_PAGE.search(note.name) or note.topic in predictions.spans[at]:
            continue
        if note.name in scope.folder_notes:
            continue
        if not note.topic:
            sureness, reason = (
                0.8 * chances.max() ** 4,
                msg("It is in no folder, and is much like the notes in {folder}.", folder=best),
            )
        elif _are_related(best, note.topic) or sizes[note.topic] < _FEWEST_NOTES:
            continue
        else:
            # The owner's choice is evidence too: a slip would have put the note in any one of the other folders.
            slip, own = _MISFILED_SHARE / (len(topics) - 1), chances[topics.index(note.topic)]
            sureness = 0.95 * slip * chances.max() / (slip * (1 - own) + (1 - _MISFILED_SHARE) * own)
            reason = msg(
                "It is much like the notes in {folder}, and not like those in {topic}.", folder=best, topic=note.topic
            )
        if sureness >= 0.5:
            args, claims = {"notes": [note.name], "topic": best}, [scope.claim_on("misfiled", note)]
            yield Suggestion(
                kind="misfiled", sureness=sureness, reason=reason, args=args, claims=claims, moves=[note.name]
            )


def overlapping_folders(scope: Scope, predictions: HeldOutPredictions) -> Iterator[Suggestion]:
    rows = [predictions.rows(topic) for topic in predictions.topics]
    mean = np.array([predictions.chances[own].mean(axis=0) for own in rows])
    for pair in combinations(range(len(rows)), 2):
        small, large = sorted(pair, key=lambda at: len(rows[at]))
        topic, into = predictions.topics[small], predictions.topics[large]
        if _are_related(topic, into) or not scope.covers(topic) or len(rows[small]) < _FEWEST_NOTES:
            continue
        if (mixed := _confusion(mean, small, large)) >= _CONFUSED:
            yield Suggestion(
                kind="overlap",
                sureness=0.9 * min(mixed, 1),
                reason=msg("The notes in {topic} cannot be told from those in {into}.", topic=topic, into=into),
                args={"topic": topic, "into": into},
                claims=[claim("apart", topic, into)],
                moves=[f"{topic}/"],
            )


def _confusion(mean: Array, one: int, other: int) -> float:
    """1 where the notes of both get the same guesses and those guesses are these two folders; 0 where none cross."""
    ours, theirs = mean[one, [one, other]], mean[other, [one, other]]
    if min(ours.sum(), theirs.sum()) < 0.5:
        return 0
    return float(ours[1] / ours.sum() + theirs[0] / theirs.sum())


def _are_related(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)
