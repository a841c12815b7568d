"""The vector half of an index: filling it, and how near each document is to a query."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ledger.locks import Locks
from memory.search.bm25 import Analysis, Floats, Ints, Reader
from memory.search.chroma import BATCH, Chroma, ChromaFailed
from memory.search.chroma_server import ChromaServer
from memory.search.embedder import Embedder
from memory.search.text import content_key, passages
from memory.search.vectors import VectorStore

SAMPLE = 512
"""So many vectors are kept at hand to tell what is usual for a query. Where that is all, Chroma is not asked."""
NEAREST = 100
MOST_LOOKED_UP = 200
AT_ONCE = 20


class Similarities(NamedTuple):
    """Each document's cosine with a query, and the usual value and spread to judge it by."""

    cosine: Floats  # For each document, of its nearest passage; -1 if it was not looked at.
    usual: float
    spread: float


class DenseIndex:
    """Embeds an index's documents, and compares them with a query's vector."""

    def __init__(
        self, folder: Path, analysis: Analysis, read: Reader, embedder: Embedder, locks: Locks, server: str | None
    ) -> None:
        self._folder = folder / embedder.id  # Another model's vectors are never mixed in.
        self._analysis, self._read, self._embedder = analysis, read, embedder
        self._store = VectorStore(self._folder / "vectors.sqlite")
        self._chroma = ChromaServer(server, self._folder, locks) if server else Chroma(self._folder, locks)
        self._keys, self._slots = np.unique(analysis.passages, return_inverse=True)
        self._version: tuple[int, ...] | None = None
        self._embedded = np.zeros(len(self._keys), bool)
        self._covered = np.zeros(len(analysis.keys), bool)
        self._at_hand: tuple[Ints, Floats, bool] | None = None

    def missing(self) -> int:
        self._refresh()
        return len(self._keys) - int(np.count_nonzero(self._embedded))

    def covered(self) -> np.ndarray:
        """For each document, whether it has a vector."""
        self._refresh()
        return self._covered

    def embed_missing(self) -> Iterator[int]:
        """Yields how many passages each step embedded. Each step is saved, so it can stop anywhere."""
        self._refresh()
        wanted = set(self._keys[~self._embedded].tolist())
        holders = np.unique(self._analysis.passage_holders[~self._embedded[self._slots]])[::-1].tolist()
        for start in range(0, len(holders), AT_ONCE):
            texts = (text for each in self._read(holders[start : start + AT_ONCE]) for text in passages(each.meaning))
            todo = [(key, text) for key, text in {content_key(text): text for text in texts}.items() if key in wanted]
            for first in range(0, len(todo), AT_ONCE):
                keys, batch = zip(*todo[first : first + AT_ONCE], strict=True)
                self._store.add(keys, self._embedder.embed(batch))
                wanted.difference_update(keys)
                yield len(keys)

    def publish(self) -> None:
        """Bring Chroma up to date, and drop what no document needs, other models' vectors included."""
        self._prune()
        self._refresh()
        self._at_hand = None
        with suppress(ChromaFailed):  # A failure drops the folder, so the second try starts clean.
            self._chroma.sync(self._keys[self._embedded], self._store)
            return
        self._chroma.sync(self._keys[self._embedded], self._store)

    def purge(self) -> None:
        """Leave no vector of a document that has gone. Chroma keeps what it deletes, so it is built anew."""
        self._chroma.drop()
        self._prune()

    def _prune(self) -> None:
        self._store.remove(np.setdiff1d(self._store.keys(), self._keys).tolist())
        for other in self._folder.parent.iterdir():
            if other.is_dir() and other != self._folder:
                shutil.rmtree(other, ignore_errors=True)

    def similarity(self, vector: Floats, likely: Ints) -> Similarities | None:
        """`likely` documents are measured even if they are not among the nearest."""
        try:
            return self._nearness(vector, likely, *self._sample())
        except ChromaFailed:
            self._at_hand = None  # The next search builds it again.
            return self._nearness(vector, likely, *self._store.get(self._keys.tolist()), is_all=True)

    def _nearness(self, vector: Floats, likely: Ints, keys: Ints, matrix: Floats, is_all: bool) -> Similarities | None:
        if not len(keys) or matrix.shape[1] != len(vector):
            self._store.drop_other_sizes(len(vector))
            self._chroma.drop()
            return None
        sampled = matrix @ vector
        by_slot = np.full(len(self._keys), -1, np.float32)
        by_slot[np.searchsorted(self._keys, keys)] = sampled
        if not is_all:
            keys, cosines = self._chroma.nearest(vector, NEAREST)
            slots = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            known = self._keys[slots] == keys  # Another process may have added some since.
            by_slot[slots[known]] = cosines[known]
            slots = self._slots_of(likely)
            keys, matrix = self._store.get(self._keys[slots[by_slot[slots] == -1][:MOST_LOOKED_UP]].tolist())
            if len(keys):
                by_slot[np.searchsorted(self._keys, keys)] = matrix @ vector
        cosine = np.full(len(self._analysis.keys), -1, np.float32)
        np.maximum.at(cosine, self._analysis.passage_holders, by_slot[self._slots])
        # A handful of documents says little about the spread.
        return Similarities(cosine, float(sampled.mean()), max(float(sampled.std()), 0.5 / len(sampled)))

    def of_documents(self) -> Floats:
        """One vector for each document: the mean of its passages', or zeros unless all of them have one."""
        keys, matrix = self._store.get(self._keys.tolist())
        by_slot = np.zeros((len(self._keys), matrix.shape[1]), np.float32)
        by_slot[np.searchsorted(self._keys, keys)] = matrix
        sums = np.zeros((len(self._analysis.keys), matrix.shape[1]), np.float32)
        np.add.at(sums, self._analysis.passage_holders, by_slot[self._slots])
        sums[self._analysis.passage_holders[~np.isin(self._analysis.passages, keys)]] = 0
        means: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), np.float32(1e-12))
        return means

    def _slots_of(self, documents: Ints) -> Ints:
        chosen = np.zeros(len(self._analysis.keys), bool)
        chosen[documents] = True
        return self._slots[chosen[self._analysis.passage_holders]]

    def _refresh(self) -> None:
        if (version := self._store.version()) != self._version:
            embedded = np.isin(self._keys, self._store.keys() if version else [])
            covered = np.zeros(len(self._analysis.keys), bool)
            covered[self._analysis.passage_holders[embedded[self._slots]]] = True
            self._embedded, self._covered, self._at_hand, self._version = embedded, covered, None, version

    def _sample(self) -> tuple[Ints, Floats, bool]:
        """The vectors at hand, and whether they are all. They are where Chroma is too far behind to wait for."""
        self._refresh()
        if (at_hand := self._at_hand) is None:
            keys = self._keys[self._embedded]  # Hashes in order, so the first are a fair sample.
            is_all = len(keys) <= SAMPLE or not self._catch_up(keys)
            self._at_hand = at_hand = (*self._store.get((keys if is_all else keys[:SAMPLE]).tolist()), is_all)
        return at_hand

    def _catch_up(self, keys: Ints) -> bool:
        if len(np.setdiff1d(keys, self._chroma.keys())) <= BATCH:
            with suppress(ChromaFailed):
                self._chroma.sync(keys, self._store)
                return True
        return False
