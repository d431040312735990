import numpy as np
import pytest
import scipy.sparse as sp

from lexcomp.model.blocks import Symmetric, empty_blocks
from lexcomp.model.svd import truncated_svd


def cosines(values, vectors):
    rows = vectors * values
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


@pytest.mark.parametrize(("size", "rank", "seed"), [(30, 5, 0), (903, 20, 1), (1301, 100, 2), (260, 30, 3)])
def test_it_matches_a_dense_solver_on_indefinite_matrices(size, rank, seed):
    half = sp.random_array((size, size), density=min(40 / size, 0.5), rng=seed, dtype=np.float32)
    matrix = (half + half.T).tocsr()
    values, vectors = np.linalg.eigh(matrix.toarray().astype(float))
    largest = np.argsort(-abs(values))[:rank]
    assert (values[largest] < 0).any()
    found = truncated_svd(matrix, rank)
    assert found[0] == pytest.approx(values[largest], rel=1e-4)
    assert abs(cosines(*found) - cosines(values[largest], vectors[:, largest])).max() < 1e-4


@pytest.mark.parametrize("size", [30, 1500])
def test_a_matrix_of_low_rank_gives_fewer_dimensions(size):
    factor = sp.random_array((size, 11), density=0.3, rng=1, dtype=np.float32)
    matrix = (factor @ factor.T).tocsr()
    values, vectors = truncated_svd(matrix, 100)
    assert len(values) == 11
    assert abs((vectors * values) @ vectors.T - matrix.toarray()).max() < 1e-4


def test_an_empty_matrix_has_no_dimensions():
    assert truncated_svd(sp.csr_array((1000, 1000), dtype=np.float32), 100)[1].shape == (1000, 0)


@pytest.mark.parametrize("size", [1, 7, 1024, 1025, 2051, 70_000])
def test_a_multiply_reads_only_the_upper_triangle_at_any_size(size):
    rng = np.random.default_rng(size)
    places = np.hstack([rng.integers(size, size=(2, 20 * size)), [[size - 1, 0], [size - 1, size - 1]]])
    matrix = sp.csr_array((rng.random(places.shape[1], np.float32), places), (size, size))
    block, out = empty_blocks(2, size)
    block[:] = rng.standard_normal(block.shape)
    expected = (sp.triu(matrix) + sp.triu(matrix, 1).T).astype(float) @ block
    assert abs(Symmetric(matrix).times(block, out) - expected).max() < 1e-4
