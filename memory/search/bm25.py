"""BM25 over hashed terms. The saved index holds numbers only, and is updated by what changed."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.text import content_key, passages
from state.atomic_write import atomic_write
from state.text.tokenizer import terms

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
LAYOUT = 2
"""Raise it when the same document would get other terms or passages."""
SATURATION = 1.2
LENGTH_WEIGHT = 0.75


class Document(NamedTuple):
    """A document's text for word search, and its text for vectors."""

    words: str  # What word search reads.
    meaning: str  # What gets vectors.


Reader = Callable[[Sequence[int]], Sequence[Document]]
"""Gives the documents at these positions."""


class Analysis(NamedTuple):
    """The term counts of a set of documents.

    Each pair of `terms` and `holders` is one term of one document, in the order of the terms.
    """

    keys: Ints
    terms: Ints
    holders: Ints
    counts: Ints
    passages: Ints
    passage_holders: Ints


_NOTHING = Analysis(*(np.zeros(0, np.int64) for _ in Analysis._fields))


def _hashed(text: str) -> Counter[int]:
    return Counter(zlib.crc32(term.encode(errors="replace")) for term in terms(text))


def analyse(keys: Sequence[int], read: Reader, path: Path) -> Analysis:
    """A key stands for one document and its content. Only documents with new keys are read."""
    old = _load(path)
    if np.array_equal(old.keys, keys):
        return old
    position = {key: at for at, key in enumerate(keys)}
    moved = np.array([position.pop(key, -1) for key in old.keys.tolist()], np.int64)
    fresh = list(position.values())
    postings: list[tuple[int, int, int]] = []
    pieces: list[tuple[int, int]] = []
    for at, document in zip(fresh, read(fresh), strict=True):
        postings += ((term, at, count) for term, count in _hashed(document.words).items())
        pieces += ((content_key(passage), at) for passage in passages(document.meaning))
    table = _joined([old.terms, moved[old.holders], old.counts], postings)
    table = table[:, np.argsort(table[0], kind="stable")]
    new = Analysis(np.array(keys, np.int64), *table, *_joined([old.passages, moved[old.passage_holders]], pieces))
    with atomic_write(path, sync=False) as file:
        np.savez(file, layout=LAYOUT, **new._asdict())
    return new


def _joined(old: list[Ints], new: Sequence[tuple[int, ...]]) -> Ints:
    """The old columns without those whose document has gone, then the new."""
    return np.hstack([np.array(old)[:, old[1] >= 0], np.array(new, np.int64).reshape(-1, len(old)).T])


def _load(path: Path) -> Analysis:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            return Analysis(*(saved[name] for name in Analysis._fields)) if saved["layout"] == LAYOUT else _NOTHING
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return _NOTHING


class Match(NamedTuple):
    """One term of a query. Where it is rare it has more weight."""

    weight: float
    holders: Ints
    strength: Floats  # For each holder: 1 for one use in a document of average length.


class Bm25Index:
    """Finds the documents that match each term of a query."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.lengths = np.bincount(analysis.holders, analysis.counts, len(analysis.keys)).astype(np.float32)
        relative = self.lengths / max(1.0, self.lengths.sum() / max(1, len(self.lengths)))
        self._damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative)

    def matches(self, query: str) -> list[Match]:
        found = []
        for term in _hashed(query):
            start, end = np.searchsorted(self._analysis.terms, [term, term + 1])
            holders, counts = self._analysis.holders[start:end], self._analysis.counts[start:end]
            weight = float(np.log1p((len(self.lengths) - len(holders) + 0.5) / (len(holders) + 0.5)))
            strength = counts * (SATURATION + 1) / (counts + self._damping[holders])
            found.append(Match(weight, holders, strength.astype(np.float32)))
        return found
