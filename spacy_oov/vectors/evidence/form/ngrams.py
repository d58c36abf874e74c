"""A linear function of the word's form, after Larochelle and Bengio (2006)."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.util.arrays import Array, Quantised, starts_of
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.util.solvers import conjugate_gradients
from spacy_oov.util.text import plain, shape
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

_SIZES = np.array([3, 4, 5, 6])  # of n-grams, counting the marks at a word's ends
_SPANS = np.append(_SIZES, 0)
_FITS = np.array([[*(room >= _SIZES), room == 1] for room in range(_SIZES[-1] + 1)])  # by the letters left in a word
_FAMILIAR = [f"familiar {size}-grams" for size in _SIZES]
_LOOKS = {"lower case": str.islower, "upper case": str.isupper, "all letters": str.isalpha}
_BUDGET = 9_600_000  # bytes of weights
_MOST_ENTRIES = 350_000
_PENALTY = 1.5
_STEPS = 4
_COLUMNS = 50  # solved together; few enough for the weights to stay in the processor's cache


@dataclass(frozen=True)
class Form(Evidence):
    """Ridge regression from prefixes, suffixes, character n-grams and shape to the vector."""

    name = "form"
    slots = (Slot("form", (*_FAMILIAR, *_LOOKS, "length", "rarity"), prior=1.0),)

    index: HashIndex
    weights: Quantised

    @classmethod
    def fit(cls, training: TrainingData) -> Self:
        entries = training.sample(_MOST_ENTRIES)
        words = [training.spellings[entry] for entry in entries.tolist()]
        owners, keys, _ = _features(words, [plain(word) for word in words])
        known, counts = np.unique(keys, return_counts=True)
        # A small table gets half as many, coarser weights, which keeps the builtin fit small.
        budget, steps = (_BUDGET // 2, 5) if training.is_small else (_BUDGET, 127)
        kept = np.argsort(-counts, kind="stable")[: budget // training.space.data.shape[1]]
        index = HashIndex.of(known[kept[counts[kept] > 1]])
        asked, features = index.find_all(keys)
        owners = owners[asked]
        layout = (_strengths(owners).astype(np.float32), features, starts_of(owners, len(words)))
        design = sparse.csr_array(layout, shape=(len(words), len(index.checks)))
        return cls(index, Quantised.of(_solve(design, training.space.vectors(entries)), steps))

    def estimate(self, batch: Batch) -> list[Estimate]:
        size = len(batch.words)
        owners, keys, sizes = _features(batch.words, batch.forms)
        asked, features = self.index.find_all(keys)
        answered = owners[asked]
        vectors = self.weights.weighted_sums(answered, features, _strengths(answered), size)
        # How much of the word is familiar, per n-gram size: keyboard mash shows here.
        kinds = len(_SIZES) + 1
        found = np.bincount(answered * kinds + sizes[asked], minlength=size * kinds).reshape(size, kinds)
        lengths = batch.letters.lengths
        familiar = found[:, :-1] / np.maximum(lengths[:, None] + 3 - _SIZES, 1)
        cues = dict(zip(_FAMILIAR, familiar.T, strict=True))
        cues |= {name: np.fromiter(map(test, batch.words), bool, size) for name, test in _LOOKS.items()}
        rarity = np.bincount(answered, np.log1p(features), minlength=size) / np.maximum(found.sum(axis=1), 1)
        return [Estimate(np.arange(size), vectors, cues | {"length": np.log(lengths), "rarity": rarity})]


def _features(words: Sequence[str], forms: Sequence[str]) -> tuple[Array, Array, Array]:
    """Each feature's word, hash and kind (an index into `_SIZES`, or one past it), sorted by word."""
    letters = Letters.of([f"\x02{form}\x03" for form in forms])
    owners = letters.owners()
    room = letters.ends[owners] - np.arange(len(owners))
    # The last position of each word starts no n-gram, so the word's shape takes its place.
    starts, kinds = np.divmod(_FITS.take(room, axis=0, mode="clip").ravel().nonzero()[0], len(_SIZES) + 1)
    is_shape = kinds == len(_SIZES)
    keys = letters.span(starts, starts + _SPANS.take(kinds))
    keys[is_shape] = Letters.of([f"\x01{shape(word)}" for word in words]).whole()
    return owners[starts], keys, kinds


def _strengths(owners: Array) -> Array:
    return (1 / np.sqrt(np.maximum(np.bincount(owners), 1))).take(owners)


def _solve(design: sparse.csr_array, targets: Array) -> Array:
    """(n, f), (n, d) -> (f, d), by a few steps of preconditioned conjugate gradients."""
    # Common features overlap, so each one's step is damped by the weight of all that it occurs with.
    overlap = design.T @ design.sum(axis=1)
    own = design.power(2).sum(axis=0)
    damping = (1 / (np.sqrt(own * overlap) + _PENALTY)).astype(np.float32)[:, None]

    def multiply(weights: Array) -> Array:
        product: Array = design.T @ (design @ weights) + _PENALTY * weights
        return product

    def solve(start: int) -> Array:
        wanted = design.T @ np.ascontiguousarray(targets[:, start : start + _COLUMNS])
        return conjugate_gradients(multiply, wanted, range(_STEPS), preconditioner=damping, jointly=True)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return np.hstack(list(pool.map(solve, range(0, targets.shape[1], _COLUMNS))))
