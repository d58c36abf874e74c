"""One vector for several words, in which rare words count for more and doubtful ones for less."""

import re
from collections.abc import Sequence

import numpy as np

from spacy_oov.induction.fit import Fit
from spacy_oov.induction.inducer import Inducer
from spacy_oov.util.arrays import Array, unit, weighted_sums

_RAREST = 200_000  # a frequency rank
_WORD = re.compile(r"[#@]?\w+(?:['’.]\w+)*")


def words_of(text: str) -> list[str]:
    """
    >>> words_of("non-Hodgkin's lymphoma (NHL)")
    ['non', 'Hodgkin', 'lymphoma', 'NHL']
    """
    return [word.removesuffix("'s").removesuffix("’s") for word in _WORD.findall(text)] or text.split()


def word_weights(words: Sequence[str], confidences: Array, fit: Fit) -> Array:
    """From 0 to 1. A word that the table lacks counts as rare, and punctuation as common."""
    entries = fit.table_index.find(words)
    ranks = np.exp(fit.table_index.log_ranks[entries].astype(np.float32))
    is_mark = np.array([word.isascii() and not any(map(str.isalnum, word)) for word in words], dtype=bool)
    ranks = np.where(is_mark, 1, np.where(entries >= 0, np.minimum(ranks, _RAREST), _RAREST))
    rarity = np.log1p(ranks / fit.tuning.common_rank) / np.log1p(_RAREST / fit.tuning.common_rank)
    return rarity * np.minimum(confidences / fit.tuning.full_confidence, 1)


def mean_vectors(texts: Sequence[Sequence[str]], inducer: Inducer) -> Array:
    """(texts, d): the weighted sum of each text's unit word vectors."""
    numbers: dict[str, int] = {}
    picks = np.array([numbers.setdefault(word, len(numbers)) for words in texts for word in words], dtype=np.int64)
    if not numbers:
        return np.zeros((len(texts), inducer.space.data.shape[1]), dtype=np.float32)
    found = inducer.vectors_of(list(numbers))
    meant = [correction or word for word, correction in zip(numbers, found.corrections, strict=True)]
    weights = word_weights(meant, found.confidences, inducer.fit)
    owners = np.arange(len(texts)).repeat([len(words) for words in texts])
    return weighted_sums(owners, picks, weights[picks], unit(found.vectors), len(texts))
