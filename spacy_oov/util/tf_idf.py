"""TF-IDF on hashed features, for the classifier and the term index."""

import numpy as np

from spacy_oov.util.arrays import Array


def inverse_frequencies(having: Array, texts: int) -> Array:
    """Each feature's smoothed inverse document frequency, from how many of the `texts` have it."""
    return np.log((1 + texts) / (1 + having)) + 1


def tf_idf(counts: Array, rarities: Array, groups: Array) -> Array:
    """Each is (cells,). The weights of the cells in one group, such as a text, make a vector of length 1."""
    weights = (1 + np.log(counts)) * rarities.astype(np.float32)
    return weights / np.sqrt(np.maximum(np.bincount(groups, weights**2), 1e-9)).astype(np.float32)[groups]
