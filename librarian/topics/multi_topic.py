"""Finds notes that are about more than one topic, as against notes whose one topic is in doubt."""

import posixpath
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from librarian.text.words import words
from librarian.topics.vectors import Passages

if TYPE_CHECKING:
    from librarian.topics.model import Prediction, TopicModel

_LEAST_CHANCE = 0.02
_SHORTEST_HALF = 60


def spanned_topics(
    model: "TopicModel", notes: Sequence[Passages], predictions: Sequence["Prediction"]
) -> list[tuple[str, ...]]:
    """For each note, two or more of its likely topics, or none. Each is named in its title, or is sure of one half."""
    likely = [[t for t in g.topics if g.chances[model.topics.index(t)] >= _LEAST_CHANCE] for g in predictions]
    halves = {at: _halves(note.body) for at, note in enumerate(notes) if len(likely[at]) > 1}
    judged = iter(model.predict([Passages(half, "", "") for both in halves.values() for half in both]))
    spans: list[tuple[str, ...]] = [()] * len(notes)
    for at, both in halves.items():
        sure = {prediction.topics[0] for _, prediction in zip(both, judged, strict=False) if prediction.sure}
        title = set(words(notes[at].title))
        found = [topic for topic in likely[at] if topic in sure or _is_named(topic, title)]
        apart = [topic for topic in found if not any(other.startswith(f"{topic}/") for other in found)]
        # Two folders of one name, such as recipe and Recipes, are one subject.
        subjects = {frozenset(words(posixpath.basename(topic))) for topic in apart}
        spans[at] = tuple(apart) if len(subjects) == len(apart) > 1 else ()
    return spans


def _is_named(topic: str, title: set[str]) -> bool:
    name = set(words(posixpath.basename(topic)))
    return bool(name) and name <= title


def _halves(body: str) -> list[str]:
    """Cut at the paragraph break nearest the middle."""
    breaks = [found.end() for found in re.finditer(r"\n\s*\n", body)]
    middle = min(breaks, key=lambda at: abs(2 * at - len(body)), default=0)
    return [body[:middle], body[middle:]] if min(middle, len(body) - middle) >= _SHORTEST_HALF else []
