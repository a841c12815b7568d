"""Kernel ridge regression from notes to topics, which cross-validates itself without being fitted again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from librarian.topics.vectors import Array, similarity

_PENALTY = 0.3
# Notes this alike are twins: versions of one text.
_TWIN_SIMILARITY = 0.7
# More than this many are a kind of note, written from one template.
_MOST_TWINS = 30


class Evidence(NamedTuple):
    """What a library says about some notes: one row a note, one column a topic."""

    scores: Array
    """Higher for a typical note of the topic, and near 0 for any other."""
    nearest: Array
    """The similarity of the topic's most similar note."""

    @classmethod
    def pooled(cls, shares: Sequence[Self], shards: Sequence["Shard"]) -> Self:
        """Each topic is judged by the shards that hold some of it."""
        voters = np.bincount(np.concatenate([np.unique(shard.labels) for shard in shards]))
        scores = np.sum([share.scores for share in shares], axis=0) / voters
        return cls(scores, np.max([share.nearest for share in shares], axis=0))


@dataclass(frozen=True)
class Shard:
    """A model of part of the library. Fitting is cubic, so a large library is dealt into several, which then vote."""

    vectors: csr_array
    labels: Array
    """Each row's topic, in rising order."""
    weights: Array

    @classmethod
    def fit(
        cls, vectors: csr_array, labels: Array, sizes: Array, trials: csr_array
    ) -> tuple[Self, Evidence, csr_array]:
        """Also returns the evidence on each trial as if it and its twins were not there, and which rows those are."""
        from scipy.linalg import inv  # Slow to import, and a stored model predicts without it.

        kernel = similarity(vectors, vectors)
        # A large topic is held back more, so that it does not swallow its small neighbours.
        penalties = _PENALTY * sizes[labels] / sizes[labels].mean()
        kernel[np.diag_indices_from(kernel)] += np.maximum(penalties, _PENALTY / 30)
        inverse = inv(kernel, assume_a="pos")
        shard = cls(vectors, labels, inverse @ np.eye(len(sizes), dtype=np.float32)[labels])
        alike = similarity(trials, vectors)
        closest = np.sort(alike, axis=1)[:, -_MOST_TWINS:][:, 0]
        twins = alike >= np.maximum(_TWIN_SIMILARITY * trials.power(2).sum(axis=1), closest).clip(min=1e-6)[:, None]
        alike[twins] = 0
        evidence = shard._weigh(alike)
        reach = alike @ inverse
        for trial in np.flatnonzero(twins.any(axis=1)):
            # Leaving rows out of a ridge model is a small correction by the same block of the inverse.
            out = np.flatnonzero(twins[trial])[:_MOST_TWINS]
            evidence.scores[trial] -= np.linalg.solve(inverse[np.ix_(out, out)], reach[trial, out]) @ shard.weights[out]
        return shard, evidence, csr_array(twins)

    def evidence(self, notes: csr_array) -> Evidence:
        return self._weigh(similarity(notes, self.vectors))

    def _weigh(self, alike: Array) -> Evidence:
        scores = alike @ self.weights
        nearest = np.zeros_like(scores)
        topics, starts = np.unique(self.labels, return_index=True)
        nearest[:, topics] = np.maximum.reduceat(alike, starts, axis=1)
        return Evidence(scores, nearest)
