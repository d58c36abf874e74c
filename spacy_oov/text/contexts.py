"""A little-known word's vector in one document, from the words around its mentions.

This is à la carte (Khodak et al. 2018), with the table's own damping in place of a map learned from a corpus.
"""

from collections.abc import Collection, Sequence

import numpy as np

from spacy_oov.util.arrays import Array, lengths_of, unit, weighted_sums
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.stages.guesser import Guesser
from spacy_oov.vectors.tuning import Tuning

_WINDOW = 5  # tokens on each side


def is_doubtful(answer: Answer, tuning: Tuning) -> bool:
    return bool(answer.source) and not answer.correction and answer.confidence < tuning.context_below


def neighbours(keys: Sequence[int], mentions: Sequence[int], doubtful: Collection[int]) -> list[int]:
    """The keys around the places in `mentions`, without the doubtful ones."""
    return [key for at in mentions for key in keys[max(at - _WINDOW, 0) : at + _WINDOW + 1] if key not in doubtful]


def lean_on_contexts(
    answers: Sequence[Answer], contexts: Sequence[Sequence[int]], vectors: Array, weights: Array, guesser: Guesser
) -> Array:
    """(answers, d). Each answer's context is a list of places among `vectors` and their `weights`."""
    size, tuning, mean = len(answers), guesser.fit.tuning, guesser.fit.table_index.mean
    owners = np.arange(size).repeat([len(context) for context in contexts])
    picks = np.array([pick for context in contexts for pick in context])
    sums = weighted_sums(owners, picks, weights[picks], unit(vectors) - mean, size)
    heard = np.bincount(owners, weights[picks], size)
    suggested = guesser.space.sharpened(unit(unit(sums) + mean), np.ones(size))
    own: Array = np.array([answer.vector for answer in answers])
    confidences = np.array([answer.confidence for answer in answers])
    shares = tuning.context_weight * heard / (heard + tuning.context_words) / np.maximum(confidences, 0.05)
    return (unit(unit(own) + shares[:, None] * suggested) * lengths_of(own)[:, None]).astype(np.float32)
