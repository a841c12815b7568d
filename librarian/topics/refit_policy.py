"""Decides when a large library's stored classifier is fitted again: when its owner has changed enough."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np

from librarian.index.cards import Card, notes_of
from librarian.note import Note
from librarian.topics.model import TopicModel
from librarian.topics.placement import Placement
from librarian.topics.predict import fit_model, passages_of, place_with, topics_among
from librarian.topics.storage import ExampleKey, FittedModel, ModelStore
from librarian.topics.vectors import Passages, similarity

KEPT_FROM_NOTES = 1500
_MOST_CHANGED_SHARE = 0.02
_MOST_MOVES = 20
_MOST_OF_A_FOLDER, _FEWEST_IN_A_FOLDER = 0.25, 5
_AS_NEAR = 0.9
_MOST_LOOSE = 500


def place_among(library: Sequence[Card], notes: Sequence[Note], folders: Sequence[str], cache: Path) -> list[Placement]:
    """As `place`, but it reads no more of the library than it must."""
    filed, loose = [card for card in library if card.topic], [card for card in library if not card.topic]
    sample = loose[:: ceil(len(loose) / _MOST_LOOSE) or 1]
    return place_with(_model_for(notes, filed, folders, cache), notes, (card.note for card in sample if card.note))


def keep_fitted(library: Sequence[Card], folders: Sequence[str], cache: Path) -> None:
    """Fit now, so that the next note need not wait for it."""
    if len(filed := [card for card in library if card.topic]) >= KEPT_FROM_NOTES:
        _model_for([], filed, folders, cache)


def _model_for(notes: Sequence[Note], filed: Sequence[Card], folders: Sequence[str], cache: Path) -> TopicModel | None:
    if len(filed) < KEPT_FROM_NOTES:
        return fit_model(notes_of(filed), folders)
    store, examples = ModelStore(cache), {(card.topic, card.digest[:16]): card for card in filed}
    if model := _still_good(store.load(), examples, folders, notes):
        return model
    if model := fit_model(notes_of(filed), folders):
        store.save(FittedModel(model, {example for example, card in examples.items() if card.note}))
    return model


def _still_good(
    kept: FittedModel | None, examples: dict[ExampleKey, Card], folders: Sequence[str], notes: Sequence[Note]
) -> TopicModel | None:
    if kept is None or kept.model.topics != topics_among(folders, {topic for topic, _ in examples}):
        return None
    new_notes = (card for example, card in examples.items() if example not in kept.examples)
    if _has_drifted(kept.examples, set(examples)) or _is_contradicted(kept.model, notes, notes_of(new_notes)):
        return None
    return kept.model


def _has_drifted(then: set[ExampleKey], now: set[ExampleKey]) -> bool:
    gone, added = then - now, now - then
    moved = {digest for _, digest in gone} & {digest for _, digest in added}
    if len(moved) > _MOST_MOVES or max(len(gone), len(added)) > len(then) * _MOST_CHANGED_SHARE:
        return True
    sizes, lost, gained = (Counter(topic for topic, _ in examples) for examples in (then, gone, added))
    changes = (lost | gained).items()
    return any(count >= max(_FEWEST_IN_A_FOLDER, sizes[topic] * _MOST_OF_A_FOLDER) for topic, count in changes)


def _is_contradicted(model: TopicModel, notes: Sequence[Note], new_notes: Sequence[Note]) -> bool:
    """Whether a note that was put in another folder since the fit is about as near as any in the guessed one."""
    if not (notes and new_notes):
        return False
    ours, theirs = passages_of(notes), map(Passages.of, new_notes)
    alike = similarity(*(model.vocabulary.vectors([text.terms() for text in side]) for side in (ours, theirs)))
    homes = np.array([note.topic for note in new_notes])
    nearest_elsewhere = (
        (row[homes != prediction.topics[0]].max(initial=0), prediction)
        for row, prediction in zip(alike, model.predict(ours), strict=True)
    )
    return any(near > prediction.nearest * _AS_NEAR for near, prediction in nearest_elsewhere)
