"""How much each word counts in the vector of a text."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.induction.fit import Fit
from spacy_oov.util.arrays import Array

_RAREST = 200_000  # a frequency rank


def word_weights(words: Sequence[str], confidences: Array, fit: Fit) -> Array:
    """From 0 to 1. A word that the table lacks counts as rare, and punctuation as common."""
    entries = fit.table_index.find(words)
    ranks = np.exp(fit.table_index.log_ranks[entries].astype(np.float32))
    is_mark = np.array([word.isascii() and not any(map(str.isalnum, word)) for word in words], dtype=bool)
    ranks = np.where(is_mark, 1, np.where(entries >= 0, np.minimum(ranks, _RAREST), _RAREST))
    rarity = np.log1p(ranks / fit.tuning.common_rank) / np.log1p(_RAREST / fit.tuning.common_rank)
    return rarity * np.minimum(confidences / fit.tuning.full_confidence, 1)
