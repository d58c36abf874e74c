"""Spherical k-means, so that a query is compared only with the names that lie near it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, unit, weighted_sums

_MOST = 512
_SAMPLE_EACH = 40
_ROUNDS = 5


@dataclass(frozen=True)
class Clusters:
    centres: Array

    @classmethod
    def of(cls, vectors: Array, count: int, rng: np.random.Generator) -> Self:
        count = min(count, _MOST, len(vectors))
        sample = vectors[rng.permutation(len(vectors))[: count * _SAMPLE_EACH]]
        clusters = cls(sample[:count])
        for _ in range(_ROUNDS):
            owners = clusters.assign(sample)
            order = owners.argsort(kind="stable")
            clusters = cls(unit(weighted_sums(owners[order], order, np.ones(len(order)), sample, count)))
        return clusters

    def assign(self, vectors: Array) -> Array:
        parts = np.array_split(vectors, len(vectors) // 10_000 + 1)
        return np.concatenate([(part @ self.centres.T).argmax(axis=1) for part in parts])
