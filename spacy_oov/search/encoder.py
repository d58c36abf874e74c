"""A name's vector in one catalogue, and how that is learned from the names that a concept has.

It is the mean of the name's word vectors, through a linear map, plus a learned vector for each of its letter
features. Training draws two names of a concept together and pushes other concepts' names away.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.search.clusters import Clusters
from spacy_oov.util.arrays import Array, Quantised, Ragged, dots, lengths_of, unit
from spacy_oov.util.progress import progress

_WHITENING = 0.4  # 0.5 would even out all directions
_FEW_TERMS = 300  # fewer say too little of what they have in common
_FEW_CONCEPTS = 100  # with several names; fewer teach nothing
_MOST_FEATURES = 60_000
_BATCH = 512
_MOST_STEPS = 750
_PASSES = 10
_SHARPNESS = 12.0  # multiplies the cosines in the softmax
_FEATURE_RATE = 0.05
_MAP_RATE = 0.006


@dataclass(frozen=True)
class Encoder:
    transform: Array  # (d, d)
    columns: Array  # sorted: the letter features that have a vector
    vectors: Quantised

    def __call__(self, means: Array, letters: sparse.csr_array) -> Array:
        """(n, d) unit means and (n, FEATURES) unit rows -> (n, d) unit vectors."""
        encoded = means @ self.transform
        if len(self.columns):
            owners, picks, weights = _among(letters, self.columns)
            encoded += self.vectors.weighted_sums(owners, picks, weights, len(means))
        return unit(encoded)

    @classmethod
    def whitening(cls, means: Array) -> Self:
        """It damps what the names have in common. Among diseases, being a disease tells none apart."""
        variances, axes = np.linalg.eigh(means.T @ means)
        floor = max(float(variances.mean()), 1e-9) * (1 + (_FEW_TERMS / len(means)) ** 2)
        transform = axes * (1 + np.maximum(variances, 0) / floor) ** -_WHITENING
        transform /= max(float(lengths_of(means @ transform).mean()), 1e-9)
        return cls(transform.astype(np.float32), np.zeros(0, np.int32), Quantised.of(means[:0]))

    @classmethod
    def learn(cls, means: Array, letters: sparse.csr_array, concepts: Array, rng: np.random.Generator) -> Self:
        """`concepts` has a number for each name."""
        start = cls.whitening(means[:: len(means) // 5_000 + 1])
        names = Ragged.grouping(concepts, np.arange(len(concepts)), int(concepts.max()) + 1)
        if np.count_nonzero(names.sizes > 1) < _FEW_CONCEPTS:
            return start
        counts = np.bincount(letters.indices)
        columns = np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_FEATURES, np.count_nonzero(counts > 1))])
        owners, picks, weights = _among(letters, columns)
        design = sparse.csr_array((weights, (owners, picks)), shape=(len(means), len(columns)))
        transform = start.transform
        vectors = np.zeros((len(columns), means.shape[1]), dtype=np.float32)
        # AdaGrad's, by row:
        map_energy = 1e-12
        energies = np.full(len(columns), 1e-12, dtype=np.float32)
        batches = list(_batches(names, unit(means @ transform), rng))
        for chosen in progress(batches, "learning from the catalogue", unit=" steps"):
            rows = design[chosen]
            used, places = np.unique(rows.indices, return_inverse=True)
            rows = sparse.csr_array((rows.data, places, rows.indptr), shape=(len(chosen), len(used)))
            gradient = _gradient(means[chosen] @ transform + rows @ vectors[used])
            to_map = means[chosen].T @ gradient
            to_vectors = rows.T @ gradient
            map_energy += float(np.mean(to_map**2))
            transform -= _MAP_RATE / map_energy**0.5 * to_map
            energies[used] += dots(to_vectors, to_vectors) / means.shape[1]
            to_vectors *= (_FEATURE_RATE / np.sqrt(energies[used]))[:, None]
            vectors[used] -= to_vectors
        return cls(transform, columns.astype(np.int32), Quantised.of(vectors))


def _among(letters: sparse.csr_array, columns: Array) -> tuple[Array, Array, Array]:
    """For each entry of `letters` that is in one of `columns`: its row, that column's place, and its value."""
    places = np.minimum(columns.searchsorted(letters.indices), len(columns) - 1)
    known = columns[places] == letters.indices
    return np.arange(letters.shape[0]).repeat(np.diff(letters.indptr))[known], places[known], letters.data[known]


def _batches(names: Ragged, vectors: Array, rng: np.random.Generator) -> Iterator[Array]:
    """One name of each of some concepts, then another of each. Concepts that are alike come together."""
    concepts = np.flatnonzero(names.sizes > 1)
    sizes = names.sizes[concepts]
    starts = names.starts[concepts]
    clusters = Clusters.of(vectors, len(concepts) // 64 + 1, rng).assign(vectors)
    draws = min(_MOST_STEPS * _BATCH, _PASSES * int(sizes.sum()) // 2)
    while draws > 0:
        (drawn,) = (rng.random(len(sizes)) < np.sqrt(sizes / np.quantile(sizes, 0.9))).nonzero()
        first = rng.integers(sizes[drawn])
        second = (first + 1 + rng.integers(sizes[drawn] - 1)) % sizes[drawn]
        pairs = names.values[starts[drawn] + np.stack([first, second])]
        order = rng.permutation(clusters.max() + 1)[clusters[pairs[0]]].argsort(kind="stable")
        for part in np.array_split(order, len(order) // _BATCH + 1)[: draws // (_BATCH // 2) + 1]:
            draws -= len(part)
            yield pairs[:, part].ravel()


def _gradient(raw: Array) -> Array:
    """(2n, d) -> (2n, d): of the loss for finding each name's partner among the other half, in both directions."""
    lengths = np.maximum(lengths_of(raw), 1e-6)[:, None]
    units = raw / lengths
    left, right = np.split(units, 2)
    odds = np.exp(_SHARPNESS * (left @ right.T))
    errors = odds / odds.sum(axis=1)[:, None] + odds / odds.sum(axis=0) - 2 * np.eye(len(left), dtype=np.float32)
    to_units = np.concatenate([errors @ right, errors.T @ left])
    gradient: Array = (to_units - dots(to_units, units)[:, None] * units) / lengths
    return gradient
