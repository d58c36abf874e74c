"""The linear algebra that several models share."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import linalg

from spacy_oov.util.arrays import Array


def conjugate_gradients(
    multiply: Callable[[Array], Array],
    targets: Array,
    steps: Iterable[int],
    *,
    preconditioner: Array | float = 1.0,
    tolerance: float = 0.0,
    jointly: bool = False,
) -> Array:
    """(n, k) -> (n, k): the `x` for which `multiply(x)` is `targets`, where that is symmetric and positive definite.

    It ends after `steps`, or when the residual has shrunk to `tolerance` of the targets. SciPy's takes one column at a
    time, which is far slower. Each column has its own step size, unless they are solved `jointly`.
    """
    pattern = "nk,nk->" if jointly else "nk,nk->k"
    solution = np.zeros_like(targets)
    residual = targets.copy()
    direction = residual * preconditioner
    sizes = np.einsum(pattern, residual, direction)
    enough = tolerance**2 * sizes.sum()
    for _ in steps:
        if sizes.sum() <= enough:
            break
        product = multiply(direction)
        step = sizes / np.maximum(np.einsum(pattern, direction, product), 1e-30)
        solution += step * direction
        residual -= step * product
        scaled = residual * preconditioner
        previous = sizes
        sizes = np.einsum(pattern, residual, scaled)
        direction = scaled + sizes / np.maximum(previous, 1e-30) * direction
    return solution


def kernel_ridge(
    kernel: Array, targets: Array, penalties: Array | float, groups: Array | None = None
) -> tuple[Array, Array]:
    """(n, n), (n, k) -> the (n, k) dual weights, and the (n, k) estimate that each example gets from the others.

    `kernel` is overwritten. Examples with the same number in `groups` are left out together.
    """
    kernel[np.diag_indices(len(kernel))] += penalties
    inverse = linalg.inv(kernel, overwrite_a=True)
    duals = inverse @ targets
    residuals = duals / inverse.diagonal()[:, None]
    for group in () if groups is None else np.flatnonzero(np.bincount(groups) > 1):
        members = np.flatnonzero(groups == group)
        residuals[members] = np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    return duals, targets - residuals
