import numpy as np
from scipy.sparse import csr_array

from librarian.topics.ridge import Shard
from librarian.topics.vectors import similarity


def unit_rows(rows):
    return csr_array((rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32))


def test_a_trial_scores_as_in_a_model_fitted_without_it_and_its_twin():
    draw = np.random.default_rng(0)
    rows = draw.random((30, 200)) * (draw.random((30, 200)) < 0.1)
    rows[1] = rows[0] + 0.01
    vectors, labels, sizes = unit_rows(rows), np.repeat([0, 1, 2], 10), np.array([10, 10, 10])
    _, evidence, twins = Shard.fit(vectors, labels, sizes, vectors[:1])
    without, _, _ = Shard.fit(vectors[2:], labels[2:], sizes, vectors[:0])
    assert twins.indices.tolist() == [0, 1]
    np.testing.assert_allclose(evidence, without.evidence(vectors[:1]), atol=1e-5)


def test_likeness_is_the_dot_product_for_common_and_rare_terms_alike():
    draw = np.random.default_rng(0)
    rows = draw.random((80, 100)) * (draw.random((80, 100)) < np.linspace(0, 1, 100))
    vectors = unit_rows(rows)
    for count in (1, 80):
        np.testing.assert_allclose(
            similarity(vectors[:count], vectors), (vectors[:count] @ vectors.T).toarray(), atol=1e-5
        )
