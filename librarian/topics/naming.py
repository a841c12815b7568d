"""Groups notes that have no folder, and names each group in its own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from pathvalidate import is_valid_filename

from librarian.note import Note
from librarian.text.words import phrases, words
from librarian.topics.vectors import Array, Passages, Terms, Vocabulary, similarity, without_addresses

# Clustering is quadratic, so past this many notes a sample is clustered and the rest follow their nearest neighbour.
_MOST_CLUSTERED = 1500
_CHANCE_SIMILARITY = 0.025
# This many notes are enough to show how alike any two are by chance, as when all follow one template.
_MANY_NOTES = 30
# A group that no word describes is split into tighter ones, at these multiples of chance.
_TIGHTNESS = (1, 1.4, 2, 2.8, 4, 6)
_OPENING_CHARACTERS = 1500
_LONGEST_NAME = 24
_LEAST_MERIT = 0.45
# A word that more of the library holds names nothing new.
_MOST_OF_LIBRARY = 0.1


def name_groups(notes: Sequence[Note], passages: Sequence[Passages], library: Vocabulary | None) -> list[str | None]:
    """For each note, its group's name; None where it has no group, or no word sets its group apart."""
    if len(notes) < 2:
        return [None] * len(notes)
    texts = [text._replace(body=without_addresses(text.body[:_OPENING_CHARACTERS])) for text in passages]
    step = ceil(len(notes) / _MOST_CLUSTERED)
    terms = [_terms(text) for text in texts[::step]]
    vocabulary = Vocabulary.of(terms)
    sample = vocabulary.vectors(terms)
    candidates = [_candidates(note, text) for note, text in zip(notes[::step], texts[::step], strict=True)]
    named = _name_sample(similarity(sample, sample), candidates, library)
    names: list[str | None] = [None] * len(notes)
    names[::step] = named
    for start in range(1, step):
        alike = similarity(vocabulary.vectors([_terms(text) for text in texts[start::step]]), sample)
        names[start::step] = [named[row.argmax()] if row.max() > 2 * _CHANCE_SIMILARITY else None for row in alike]
    return names


def _terms(text: Passages) -> Terms:
    # Any two Chinese texts share many single characters, whatever they are about.
    return Terms.of([*([word for word in words(passage) if len(word) > 1] for passage in text), []])


def _candidates(note: Note, text: Passages) -> dict[str, float]:
    """The phrases that could name the note's group, each with how prominent it is in the note."""
    found = {phrase: min(0.3 + 0.1 * count, 0.8) for phrase, count in Counter(phrases(text.body)).items()}
    # The lead may end in the middle of a word.
    found |= {phrase: 0.9 for phrase in phrases(text.lead) if phrase in found}
    return found | dict.fromkeys(phrases(text.title), 1.0) | dict.fromkeys(phrases(" ".join(note.tags)), 1.5)


def _name_sample(alike: Array, candidates: Sequence[dict[str, float]], library: Vocabulary | None) -> list[str | None]:
    everywhere = Counter(phrase for found in candidates for phrase in found)
    names: list[str | None] = [None] * len(candidates)
    smallest = 3 if len(candidates) >= _MANY_NOTES else 2
    for members in _groups(alike):
        if len(members) >= smallest and names[members[0]] is None:
            name = _name([candidates[member] for member in members], everywhere, library)
            for member in members:
                names[member] = name
    return names


def _groups(alike: Array) -> Iterator[list[int]]:
    """Groups by average linkage, the loosest first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    pairs = alike[np.triu_indices_from(alike, 1)]
    chance = max(_CHANCE_SIMILARITY, 1.3 * pairs.mean() if len(alike) >= _MANY_NOTES else 0)
    tree = linkage((1 - pairs).clip(min=0), "average")
    for tightness in _TIGHTNESS:
        members = defaultdict(list)
        for member, group in enumerate(fcluster(tree, 1 - chance * tightness, "distance")):
            members[group].append(member)
        yield from members.values()


def _name(members: Sequence[dict[str, float]], everywhere: Counter[str], library: Vocabulary | None) -> str | None:
    """The phrase that is most prominent in the group and rarest outside it."""
    holders = Counter(phrase for found in members for phrase in found)

    def merit(phrase: str) -> float:
        prominence = sum(found.get(phrase, 0) for found in members) / len(members)
        elsewhere = library.holders_of(phrase) if library else 0
        if library and elsewhere > library.notes * _MOST_OF_LIBRARY:
            return 0
        return float(round(prominence * (holders[phrase] / (everywhere[phrase] + elsewhere)) ** 0.5, 6))

    shared = [phrase for phrase, count in holders.items() if count >= max(2, len(members) / 2)]
    apt = [phrase for phrase in shared if len(phrase) <= _LONGEST_NAME and merit(phrase) >= _LEAST_MERIT]
    # Of equals, the longer is a whole word where the shorter may be a piece of it.
    return max(filter(is_valid_filename, apt), key=lambda phrase: (merit(phrase), len(phrase), phrase), default=None)
