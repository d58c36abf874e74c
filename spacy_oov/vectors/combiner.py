"""A small network that weighs a word's estimates and says how close the result is likely to be.

It sees which estimates are present, their lengths, how far they agree, and their cues, but never
the vectors. `k` counts the slots; the table's mean comes after them.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from spacy_oov.util.arrays import Array, Network, dots
from spacy_oov.vectors.tuning import Tuning


class WordPriors(NamedTuple):
    """Each is (n,)."""

    bonus: Array  # multiplies the slots' bonuses
    floor: Array  # the least weight of those slots together
    names: Array  # may the word be a name?


@dataclass(frozen=True)
class Combiner:
    learned: Array  # per slot: does the network weigh it?
    priors: Array  # per slot: its fixed weight if not
    bonuses: Array  # per slot: what is added to its learned weight
    cues: list[list[str]]  # per slot: the names of those that it was trained with
    inputs: Array  # which of `describe`'s columns the network reads
    network: Network
    start: float  # is added to each of its outputs

    def weigh(self, gram: Array, described: Array, priors: WordPriors, tuning: Tuning) -> tuple[Array, Array, Array]:
        """(n, k + 1, k + 1) and its `describe` -> weights (n, k + 1), those times lengths (n, k), confidences (n,)."""
        bonus, floor, names = priors
        signal = self.network(described)
        lengths = slot_lengths(gram)[:, :-1]
        present = lengths > 0
        confidences = sigmoid(signal[:, -1])
        weights = slot_weights(signal, present & self.learned, self.start)
        weights = stretched(weights, gram, tuning, names * doubt(confidences, tuning))
        weights[:, :-1] += bonus[:, None] * self.bonuses * present
        if np.count_nonzero(floor):
            lexical = present & (self.bonuses > 0)
            short = np.maximum(floor - (weights[:, :-1] * lexical).sum(axis=1), 0) * (floor > 0)
            weights[:, :-1] += lexical * (short / np.maximum(lexical.sum(axis=1), 1))[:, None]
        fixed = self.priors * present
        if np.count_nonzero(fixed):
            rest = np.maximum(mixed_length(weights * np.append(self.learned, False), gram), tuning.fixed_floor)
            weights[:, :-1] += fixed * rest[:, None] / np.maximum(lengths, 1e-6)
        return weights, weights[:, :-1] * lengths, confidences


def slot_lengths(gram: Array) -> Array:
    return np.sqrt(gram.diagonal(axis1=1, axis2=2))


def mixed_length(weights: Array, gram: Array) -> Array:
    return np.sqrt(np.maximum(dots(weights, (gram @ weights[:, :, None])[:, :, 0]), 1e-12))


def describe(gram: Array, cues: Array, columns: Array | None = None) -> Array:
    """(n, k + 1, k + 1), (n, c) -> the chosen columns of: presence, lengths, cosines and cues."""
    lengths = slot_lengths(gram)
    scales = 1 / np.maximum(lengths, 1e-6)
    (left, right, places) = _pairs(gram.shape[1])
    cosines = gram.reshape(len(gram), -1).take(places, axis=1) * scales.take(left, axis=1) * scales.take(right, axis=1)
    described = np.concatenate([lengths[:, :-1] > 0, lengths[:, :-1], cosines, cues], axis=1, dtype=np.float32)
    return described if columns is None else described.take(columns, axis=1)


def slot_weights(signal: Array, present: Array, start: float) -> Array:
    """The table's mean always has weight 1."""
    weights = signal + start
    weights[:, :-1] *= present
    weights[:, -1] = 1
    return weights


def doubt(confidences: Array, tuning: Tuning) -> Array:
    """1 for a blind guess, falling to 0 as the evidence grows."""
    return np.clip((tuning.doubt_below - confidences) / (tuning.doubt_below - tuning.blind_below), 0, 1)


def stretched(weights: Array, gram: Array, tuning: Tuning, doubts: Array) -> Array:
    own = weights.copy()
    own[:, -1] = 0
    usual = np.sqrt(np.maximum(1 - gram[:, -1, -1], 1e-6))
    shrinkage = np.minimum(np.maximum(usual / mixed_length(own, gram), 1), tuning.most_stretch)
    own *= (shrinkage ** (tuning.stretch + tuning.doubt_stretch * doubts))[:, None]
    own[:, -1] = 1
    return own


def sigmoid(signal: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(signal / 2)


def with_odds(chance: float, factor: float) -> float:
    """The chance after its odds are multiplied by `factor`."""
    return chance * factor / (chance * factor + 1 - chance)


@cache
def _pairs(size: int) -> tuple[Array, Array, Array]:
    left, right = np.tril_indices(size, k=-1)
    return left, right, left * size + right
