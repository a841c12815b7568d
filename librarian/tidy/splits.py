"""Finds folders that hold two subjects."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from librarian.files.names import is_portable
from librarian.note import Note
from librarian.text.words import phrases, words
from librarian.tidy import Scope, Suggestion, claim
from librarian.topics.vectors import Array, Passages, Vocabulary, similarity, without_addresses
from librarian.wording import counted_notes
from state.i18n import msg

_SMALLEST_PART, _SMALLEST_SHARE = 6, 0.15
_MOST_NOTES = 2000
_NEIGHBOURS = 5
# What the two parts have in common, beyond what any two notes do, as a share of what holds the looser part together.
_MOST_IN_COMMON = 0.15
_LEAST_APT = 0.5


def splits(scope: Scope) -> Iterator[Suggestion]:
    rows = defaultdict(list)
    for at, note in enumerate(scope.library):
        rows["" if note.name in scope.folder_notes else note.topic].append(at)
    large = [t for t, own in rows.items() if t and scope.covers(t) and 2 * _SMALLEST_PART <= len(own) <= _MOST_NOTES]
    if not large:
        return
    terms = [Passages.of(note).terms() for note in scope.library]
    vectors = Vocabulary.of(terms).vectors(terms)
    everything = vectors.sum(axis=0)
    for topic in large:
        own, notes = vectors[rows[topic]], [scope.library[at] for at in rows[topic]]
        chance = (own @ (everything - own.sum(axis=0))).mean() / max(1, len(terms) - len(notes))
        alike = similarity(own, own)
        np.fill_diagonal(alike, 0)
        side = _cut(alike)
        if min(side.sum(), (~side).sum()) < max(_SMALLEST_PART, _SMALLEST_SHARE * len(notes)):
            continue
        within = min(alike[np.ix_(part, part)].sum() / (part.sum() * (part.sum() - 1)) for part in (side, ~side))
        in_common = (alike[np.ix_(side, ~side)].mean() - chance) / max(within - chance, 1e-9)
        if within <= chance or in_common > _MOST_IN_COMMON:
            continue
        parts = [[note for note, is_in in zip(notes, part, strict=True) if is_in] for part in (side, ~side)]
        leaving, staying = sorted(parts, key=lambda part: (_naming(part, topic), len(part)))
        if name := _name(leaving, staying, topic):
            new, names = posixpath.join(posixpath.dirname(topic), name), [note.name for note in leaving]
            yield Suggestion(
                kind="split",
                sureness=0.75 - max(in_common, 0),
                reason=msg(
                    "{notes} about “{name}” have little in common with the rest of {topic}.",
                    notes=counted_notes(len(leaving)),
                    name=name,
                    topic=topic,
                ),
                args={"notes": names, "topic": new},
                claims=[claim("whole", topic), claim("apart", topic, new)],
                moves=names,
            )


def _cut(alike: Array) -> Array:
    """The split of the nearest-neighbour graph that cuts the least of it, by the second eigenvector."""
    near = alike * (alike >= np.sort(alike, axis=1)[:, [-_NEIGHBOURS]])
    graph = (near + near.T).astype(float) + near.mean() / 5 + 1e-9  # Weak ties keep a stray pair from being the answer.
    degrees = graph.sum(axis=1)
    order = np.argsort(np.linalg.eigh(graph / np.sqrt(np.outer(degrees, degrees)))[1][:, -2] / np.sqrt(degrees))
    volumes = np.cumsum(degrees[order])[:-1]
    inside = np.cumsum(2 * np.tril(graph[np.ix_(order, order)], -1).sum(axis=1) + graph.diagonal()[order])[:-1]
    size = ((volumes - inside) * (1 / volumes + 1 / (degrees.sum() - volumes))).argmin() + 1
    return np.isin(np.arange(len(order)), order[:size])


def _naming(notes: Sequence[Note], topic: str) -> float:
    """The share of notes that mention the folder's name."""
    name = set(words(posixpath.basename(topic)))
    return sum(name <= set(words(f"{note.title} {note.content[:1500]}")) for note in notes) / len(notes)


def _name(leaving: Sequence[Note], staying: Sequence[Note], topic: str) -> str | None:
    """The phrase that best tells the one part from the other, and of equals the one most used in titles."""

    def holders(notes: Sequence[Note]) -> Counter[str]:
        texts = (" ".join([note.title, *note.tags, without_addresses(note.content[:1500])]) for note in notes)
        return Counter(phrase for text in texts for phrase in set(phrases(text)))

    ours, theirs = holders(leaving), holders(staying)
    titles = Counter(phrase for note in leaving for phrase in set(phrases(note.title)))
    apt = {phrase: count / (len(leaving) + theirs[phrase]) for phrase, count in ours.items()}
    fitting = (
        p for p in apt if apt[p] >= _LEAST_APT and is_portable(p) and words(p) != words(posixpath.basename(topic))
    )
    return max(fitting, key=lambda p: (apt[p] + titles[p] / len(leaving), len(p), p), default=None)
