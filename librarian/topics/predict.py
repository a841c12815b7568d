"""Turns the classifier's predictions into a place and a reason for each note."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from threadpoolctl import threadpool_limits

from librarian.note import Note
from librarian.text.boilerplate import recurring_lines
from librarian.text.words import is_mostly_chinese
from librarian.topics.model import Prediction, TopicModel
from librarian.topics.multi_topic import spanned_topics
from librarian.topics.new_folders.groups import Group, Stray, group_strays
from librarian.topics.new_folders.novelty import missing_chances
from librarian.topics.placement import Placement
from librarian.topics.vectors import Passages
from state.i18n import msg

# From these probabilities that its folder is missing, a note is not filed unasked, and may join a new folder.
_DOUBTED_FROM, _STRAY_FROM = 0.2, 0.3
# In a small library that probability is rough, so the first bar rises toward 1 as the library shrinks.
_SMALL_BELOW = 100
# A note that its owner left in no folder is taken to be as likely as not to lack one.
_LOOSE_MISSING = 0.5
_LIKELY_FROM = 0.6


def fit_model(library: Sequence[Note], folders: Sequence[str] = ()) -> TopicModel | None:
    """None for a library with no folders."""
    filed = [note for note in library if note.topic]
    topics = topics_among(folders, {note.topic for note in filed})
    # More threads cost more CPU time than they save, and could round differently from run to run.
    with threadpool_limits(1):
        return TopicModel.fit(filed, topics) if topics else None


def topics_among(folders: Sequence[str], holding: set[str]) -> tuple[str, ...]:
    """Those `holding` a note, and the empty ones. A folder that holds only other folders is not a place for notes."""
    parents = {str(parent) for folder in holding.union(folders) for parent in PurePosixPath(folder).parents}
    return tuple(sorted(holding | (set(folders) - parents - {""})))


def passages_of(notes: Sequence[Note]) -> list[Passages]:
    recurring = recurring_lines(note.content for note in notes)
    return [Passages.of(note, recurring) for note in notes]


def place_with(model: TopicModel | None, notes: Sequence[Note], loose: Iterable[Note] = ()) -> list[Placement]:
    """`loose` are the notes at the library's root; they help to form new topics."""
    passages = passages_of(notes)
    with threadpool_limits(1):
        predictions = model.predict(passages) if model else [Prediction()] * len(notes)
        spans = spanned_topics(model, passages, predictions) if model else [()] * len(notes)
        missing = missing_chances(model, passages, predictions).tolist() if model else [1.0] * len(notes)
        strays = {
            at: Stray(notes[at], passages[at], missing[at])
            for at, prediction in enumerate(predictions)
            if missing[at] >= _STRAY_FROM and not _names_an_empty_folder(prediction)
        }
        others = [Stray(note, Passages.of(note), _LOOSE_MISSING if model else 1) for note in (loose if strays else ())]
        groups = dict(zip(strays, group_strays([*strays.values(), *others], model), strict=False))
    parent = posixpath.commonpath(map(posixpath.dirname, model.topics)) if model else ""
    placements = (
        _in_new_folder(predictions[at], group, parent)
        if (group := groups.get(at))
        else _placement(model, note, predictions[at], missing[at])
        for at, note in enumerate(notes)
    )
    return [replace(placement, spans=span) for placement, span in zip(placements, spans, strict=True)]


def place_in_folders(model: TopicModel, notes: Sequence[Note]) -> list[Placement]:
    """Quicker than `place_with`: it proposes no new folder and finds no second topic."""
    passages = passages_of(notes)
    with threadpool_limits(1):
        predictions = model.predict(passages)
        missing = missing_chances(model, passages, predictions).tolist()
    return [_placement(model, *each) for each in zip(notes, predictions, missing, strict=True)]


def _names_an_empty_folder(prediction: Prediction) -> bool:
    return prediction.familiar and prediction.fit is not None and not prediction.fit.size


def _in_new_folder(prediction: Prediction, group: Group, parent: str) -> Placement:
    """`parent` is the folder that holds every topic, if there is one."""
    first, *others = (posixpath.join(parent, name) for name in group.names)
    reason = msg("It fits no folder, and belongs with other notes about “{name}”.", name=group.names[0])
    likely = group.chance >= _LIKELY_FROM
    return Placement(prediction.topics, False, first, reason, (), likely, tuple(others), group.chance)


def _is_sure(model: TopicModel, prediction: Prediction, missing: float) -> bool:
    if (size := int(model.sizes.sum())) < _SMALL_BELOW:
        return prediction.sure and missing < 1 - (1 - _DOUBTED_FROM) * size / _SMALL_BELOW
    # A note that names its folder may well be about something new within it.
    names_it = prediction.fit is not None and prediction.fit.confident and prediction.fit.named.any()
    return bool(prediction.sure or names_it) and missing < _DOUBTED_FROM


def _placement(model: TopicModel | None, note: Note, prediction: Prediction, missing: float) -> Placement:
    topics = prediction.topics
    if model is None:
        reason = msg("The library has no folders yet, and this note is in no group of similar notes.")
        return Placement((), False, "其他" if is_mostly_chinese(note.title + note.content) else "misc", reason)
    sure = _is_sure(model, prediction, missing)
    confidence, missing = float(prediction.chances.max()), 0 if _names_an_empty_folder(prediction) else missing
    if sure:
        reason = msg("It is much like the notes in {folder}.", folder=topics[0])
    elif not prediction.familiar:
        reason = msg("It is not much like the notes in any folder; the nearest is {folder}.", folder=topics[0])
    elif len(topics) > 1 and not prediction.sure:
        reason = msg(
            "It is most like the notes in {folder}, but could belong in {other}.", folder=topics[0], other=topics[1]
        )
    else:
        reason = msg("It is only somewhat like the notes in {folder}.", folder=topics[0])
    likely = sure or (prediction.familiar and confidence >= _LIKELY_FROM and missing < 0.5)
    chance = confidence * (1 - missing)
    return Placement(topics, sure, None, reason, likely=likely, chance=chance, familiar=sure or prediction.familiar)
