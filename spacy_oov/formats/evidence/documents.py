"""Up to format 4, a document's contexts were the plain mean of a word's neighbours, with a fixed weight."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, lengths_of, unit, weighted_sums
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.contexts.document import InDocument, Mentions, Neighbours

_WINDOW = 5  # tokens on each side


@dataclass(frozen=True)
class PlainMean(InDocument):
    context_below: float  # a word with less confidence than this leans on its contexts
    context_weight: float  # their worth when there are many, on the scale of confidence
    context_words: float  # with this many rare neighbours they are worth half of that

    def moves(self, answer: Answer) -> bool:
        return bool(answer.source) and not answer.correction and answer.confidence < self.context_below

    def vectors(self, words: Sequence[Mentions], moving: Collection[int], look_up: Neighbours, space: Space) -> Array:
        numbers: dict[int, int] = {}
        contexts = []
        for word in words:
            near = (key for at in word.places for key in word.keys[max(at - _WINDOW, 0) : at + _WINDOW + 1])
            contexts.append([numbers.setdefault(key, len(numbers)) for key in near if key not in moving])
        own: Array = np.array([word.answer.vector for word in words])
        if not numbers:
            return own
        size = len(words)
        mean = space.table_index.mean
        (vectors, weights) = look_up(list(numbers))
        owners = np.arange(size).repeat([len(context) for context in contexts])
        picks = np.array([pick for context in contexts for pick in context])
        sums = weighted_sums(owners, picks, weights[picks], unit(vectors) - mean, size)
        totals = np.bincount(owners, weights[picks], size)
        suggested = space.sharpened(unit(unit(sums) + mean), np.ones(size))
        confidences = np.array([word.answer.confidence for word in words])
        shares = self.context_weight * totals / (totals + self.context_words) / np.maximum(confidences, 0.05)
        return (unit(unit(own) + shares[:, None] * suggested) * lengths_of(own)[:, None]).astype(np.float32)
