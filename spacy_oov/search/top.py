"""The best few of many scores."""

from collections.abc import Iterable

import numpy as np

from spacy_oov.util.arrays import Array


def top(blocks: Iterable[Array], count: int) -> tuple[Array, Array]:
    """Of scores that come as (queries, items) blocks, side by side: each query's best items, and their scores.

    >>> top([np.array([[0.1, 0.7]]), np.array([[0.9]])], 2)
    (array([[2, 1]]), array([[0.9, 0.7]]))
    """
    places = []
    scores = []
    start = 0
    for block in blocks:
        if count < block.shape[1]:
            best = np.sort(np.argpartition(block, -count, axis=1)[:, -count:], axis=1)
        else:
            best = np.indices(block.shape)[1]
        places.append(best + start)
        scores.append(np.take_along_axis(block, best, 1))
        start += block.shape[1]
    order = np.argsort(-np.hstack(scores), axis=1, kind="stable")[:, :count]
    return np.take_along_axis(np.hstack(places), order, 1), np.take_along_axis(np.hstack(scores), order, 1)
