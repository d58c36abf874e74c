"""Numbers, dates, URLs and emoji: the mean of the table's tokens of the same class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, lengths_of
from spacy_oov.util.token_classes import CLASS_COUNT, token_class
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

_NUMERIC = slice(3, 7)  # a rich table has plenty of these, and their digits say more than their class does


@dataclass(frozen=True)
class TokenClass(Evidence):
    name = "token class"
    # Its weight is fixed: a table's few URLs and emoji are too unlike those of today's text to learn it from.
    slots = (Slot("token class", prior=1.1, learned=False),)

    means: Array  # (classes + 1, d); zeros where the table has no such token

    @classmethod
    def fit(cls, training: TrainingData) -> Self:
        classes = np.array([token_class(training.forms[entry]) for entry in training.entries.tolist()])
        order = np.argsort(classes, kind="stable")[np.count_nonzero(classes == 0) :]
        found, vectors, _ = training.space.means(classes[order], training.entries[order], np.ones(len(order)))
        means = np.zeros((CLASS_COUNT + 1, vectors.shape[1]), dtype=np.float32)
        means[found] = vectors
        if training.is_rich_english:
            means[_NUMERIC] = 0
        return cls(means)

    def estimate(self, batch: Batch) -> list[Estimate]:
        found = [token_class(form) for form in batch.forms]
        if not any(found):
            return []
        classes = np.array(found)
        (owners,) = lengths_of(self.means)[classes].nonzero()
        return [Estimate(owners, self.means[classes[owners]], {})]
