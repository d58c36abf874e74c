"""One vector for several words."""

import re
from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array, lengths_of, weighted_sums
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.weights import word_weights

_WORD = re.compile(r"[#@]?\w+(?:['’.]\w+)*")


def words_of(text: str) -> list[str]:
    """
    >>> words_of("non-Hodgkin's lymphoma (NHL)")
    ['non', 'Hodgkin', 'lymphoma', 'NHL']
    """
    return [word.removesuffix("'s").removesuffix("’s") for word in _WORD.findall(text)] or text.split()


def weighted_means(sizes: Sequence[int], picks: Array, weights: Array, vectors: Array) -> Array:
    """(texts, d). The texts' words stand in a row, `sizes` to each; a word has a weight and a pick among `vectors`.

    Each vector counts at a length of 1, since a row's length says little of its meaning.
    """
    owners = np.arange(len(sizes)).repeat(sizes)
    totals = np.maximum(np.bincount(owners, weights, len(sizes)), 1e-9)
    shares = weights / totals[owners] / np.maximum(lengths_of(vectors), 1e-9)[picks]
    return weighted_sums(owners, picks, shares, vectors, len(sizes))


def mean_vectors(texts: Sequence[Sequence[str]], inducer: Inducer) -> Array:
    """(texts, d), for texts that are lists of words."""
    numbers: dict[str, int] = {}
    picks = np.array([numbers.setdefault(word, len(numbers)) for words in texts for word in words], dtype=np.int64)
    if not numbers:
        return np.zeros((len(texts), inducer.space.data.shape[1]), dtype=np.float32)
    found = inducer.vectors_of(list(numbers))
    meant = [correction or word for word, correction in zip(numbers, found.corrections, strict=True)]
    weights = word_weights(meant, found.confidences, inducer.guesser)
    return weighted_means([len(words) for words in texts], picks, weights[picks], found.vectors)
