"""A corpus's own space, from the counts among all its words. Jargon that a table lacks stays apart there."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from spacy_oov.util.arrays import Array, unit

_DIMENSIONS = 150
_SMOOTHING = 0.75  # the power of a neighbour's count, so that a rare one does not outweigh all others
_TRUSTED = 20  # mentions; a term with fewer has less say in the axes
_PASSES = 2


def own_space(neighbours: Sequence[sparse.csr_array], counts: Array, rng: np.random.Generator) -> Array:
    """(terms, 150), centred and of length 1: a truncated SVD of the blocks' positive pointwise mutual information."""
    matrix = sparse.hstack([_information(block) for block in neighbours], format="csr")
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    scales = np.sqrt(np.minimum(counts, _TRUSTED)) / np.maximum(lengths, 1e-9)
    matrix.data *= scales.astype(np.float32).repeat(np.diff(matrix.indptr))
    left, strengths = _main_axes(matrix, rng)
    vectors = unit(left * np.sqrt(strengths))
    return unit(vectors - vectors.mean(axis=0))


def _information(counts: sparse.csr_array) -> sparse.csr_array:
    usual = counts.sum(axis=0) ** _SMOOTHING
    expected = counts.sum(axis=1).repeat(np.diff(counts.indptr)) * (usual / max(usual.sum(), 1))[counts.indices]
    values = np.maximum(np.log(counts.data / expected), 0).astype(np.float32)
    information = sparse.csr_array((values, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    information.eliminate_zeros()
    return information


def _main_axes(matrix: sparse.csr_array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The left singular vectors and their values, by random projection (Halko et al. 2011)."""
    width = min(_DIMENSIONS + 30, matrix.shape[0])
    basis = rng.standard_normal((matrix.shape[0], width), dtype=np.float32)
    for _ in range(_PASSES + 1):
        basis = linalg.qr(matrix @ (matrix.T @ basis), mode="economic", check_finite=False)[0]
    projected = matrix.T @ basis
    squares, turns = np.linalg.eigh(projected.T @ projected)
    main = np.argsort(-squares)[:_DIMENSIONS]
    return basis @ turns[:, main], np.sqrt(np.maximum(squares[main], 0))


def rotation(own: Array, truth: Array, trust: Array) -> Array:
    """(n, a), (n, d), (n,) -> (a, d). Unlike regression, it keeps what the table has no direction for (Procrustes)."""
    left, _, right = np.linalg.svd((own * trust[:, None]).T @ truth, full_matrices=False)
    turn: Array = left @ right
    return turn
