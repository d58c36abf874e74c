"""The words that many labelled texts have whatever their label, as those of a greeting or a signature do."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from spacy_oov.util.arrays import Array

WEIGHT = 0.1  # multiplies such a word's
_LEAST_SHARE = 0.04
_LEAST_TEXTS = 12
_CHANCE = 2.5  # standard deviations of chi-squared


def idle_words(texts: Sequence[Array], classes: Array) -> Array:
    """`texts` has each one's keys, and `classes` a number from 0 for each. The result is sorted.

    >>> idle_words([np.array([7, i % 2]) for i in range(40)], np.arange(40) % 2).tolist()
    [7]
    """
    distinct = [np.unique(keys) for keys in texts]
    keys, picks, counts = np.unique(np.concatenate(distinct), return_inverse=True, return_counts=True)
    (common,) = (counts >= max(_LEAST_SHARE * len(texts), _LEAST_TEXTS)).nonzero()
    by_class = sparse.csr_array(
        (np.ones(len(picks)), (picks, classes.repeat(list(map(len, distinct))))), (len(keys), classes.max() + 1)
    )
    shares = counts[common, None] / len(texts)
    sizes = np.bincount(classes)
    spread = np.maximum(sizes * shares * (1 - shares), 1e-9)
    squares = ((by_class[common].toarray() - sizes * shares) ** 2 / spread).sum(axis=1)
    freedom = len(sizes) - 1
    idle: Array = keys[common[squares < freedom + _CHANCE * (2 * freedom) ** 0.5]]
    return idle
