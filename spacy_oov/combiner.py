"""A small network that weighs a word's estimates and says how close the result is likely to be.

It sees which estimates are present, their lengths, how far they agree, and their cues, but never
the vectors. The loss needs only dot products too, so training does not grow with the table's width.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from thinc.api import Adam, Linear, Model, Relu, chain, use_ops

from spacy_oov.arrays import Array, dots
from spacy_oov.evidence.base import Slot

_WIDTHS = (64, 32)
_STEPS = 2_500
_BATCH = 256
_MIN_EXAMPLES = 40  # below this a slot keeps its prior weight
_STRETCH = 0.25  # 0 leaves the shrinkage, and 1 undoes it all
_CONFIDENCE_LOSS = 0.4
_FEW_EXAMPLES = 3_000
_START = 0.15  # every weight before training


@dataclass(frozen=True)
class Examples:
    """Practice words, reduced to what the combiner needs. `k` is the number of slots."""

    gram: Array  # (n, k + 1, k + 1)
    cues: Array  # (n, c)
    truth: Array  # (n, k + 1): each estimate's dot product with the true unit vector; zeros if there is none
    certainty: Array  # (n,): how far that vector is to be believed
    realism: Array  # (n,): how much the example counts in learning the confidence

    def thinned(self, slots: Sequence[Slot], rng: np.random.Generator) -> "Examples":
        """Eight copies with estimates left out at random: a small table does not show every combination."""
        picks = np.tile(np.arange(len(self.gram)), 8)
        kept = rng.random((len(picks), len(slots) + 1)) >= rng.choice([0, 0.3, 0.6], (len(picks), 1))
        return self._keeping(picks, kept, slots)

    def with_glossary_terms(self, slots: Sequence[Slot], rng: np.random.Generator) -> "Examples":
        """With a copy of each lexicon word that has only what a glossary might say of it.

        In WordNet a definition never stands alone, so the network would not learn to lean on one that does.
        """
        chances = np.array([*(slot.in_glossaries for slot in slots), 1])
        copied = np.flatnonzero(_lengths(self.gram)[:, chances < 1].any(axis=1))
        picks = np.concatenate([np.arange(len(self.gram)), copied])
        kept = rng.random((len(picks), len(chances))) < chances
        kept[: len(self.gram)] = True
        return self._keeping(picks, kept, slots)

    def _keeping(self, picks: Array, kept: Array, slots: Sequence[Slot]) -> "Examples":
        """The examples `picks` (n,) with the estimates `kept` (n, k + 1), and always with the table's mean."""
        kept[:, -1] = True
        return Examples(
            self.gram[picks] * kept[:, :, None] * kept[:, None, :],
            self.cues[picks] * kept[:, :-1].repeat([slot.cues for slot in slots], axis=1),
            self.truth[picks] * kept,
            self.certainty[picks],
            self.realism[picks],
        )


@dataclass(frozen=True)
class Combiner:
    learned: Array  # per slot: does the network weigh it?
    priors: Array  # per slot: its fixed weight if not
    bonuses: Array  # per slot: what is added to its learned weight
    inputs: Array  # which of `_describe`'s columns the network reads
    centres: Array
    scales: Array
    matrices: list[Array]
    biases: list[Array]

    @classmethod
    def fit(cls, slots: Sequence[Slot], examples: Examples, rng: np.random.Generator, *, own_knowledge: bool) -> Self:
        seen = np.count_nonzero(_lengths(examples.gram)[:, :-1], axis=0)
        learned = (seen >= np.minimum(_MIN_EXAMPLES, seen.max())) & [slot.learned for slot in slots]
        if len(examples.gram) < _FEW_EXAMPLES:
            examples = examples.thinned(slots, rng)
        elif own_knowledge:
            examples = examples.with_glossary_terms(slots, rng)
        # The network is kept blind to the other slots: it has too few examples to know what they mean.
        visible = np.append(learned, True)
        gram = examples.gram * np.outer(visible, visible)
        described = _describe(gram, examples.cues * np.repeat(learned, [slot.cues for slot in slots]))
        inputs = np.flatnonzero(np.count_nonzero(described, axis=0) >= min(_MIN_EXAMPLES, len(gram) // 2))
        described = described[:, inputs]
        centres, scales = described.mean(axis=0), 1 / np.maximum(described.std(axis=0), 0.15)
        layers = _train(
            (described - centres) * scales, replace(examples, gram=gram, truth=examples.truth * visible), rng
        )
        return cls(
            learned,
            np.array([slot.prior for slot in slots]) * ~learned,
            np.array([slot.bonus for slot in slots], dtype=np.float32) * learned,
            inputs,
            centres,
            scales,
            [np.array(layer.get_param("W"), dtype=np.float64).T for layer in layers],
            [np.array(layer.get_param("b"), dtype=np.float64) for layer in layers],
        )

    def weigh(self, gram: Array, cues: Array, bonus: Array, floor: Array) -> tuple[Array, Array, Array]:
        """(n, k + 1, k + 1), (n, c) -> weights (n, k + 1), weights times lengths (n, k), and confidences (n,).

        `bonus` (n,) multiplies the slots' bonuses, and `floor` (n,) is the least weight of those slots together.
        """
        # Double precision, for the reason given at `arrays.project`.
        signal = ((_describe(gram, cues).take(self.inputs, axis=1) - self.centres) * self.scales).astype(np.float64)
        for matrix, bias in zip(self.matrices[:-1], self.biases[:-1], strict=True):
            signal = np.maximum(signal @ matrix + bias, 0)
        signal = (signal @ self.matrices[-1] + self.biases[-1]).astype(np.float32)
        lengths = _lengths(gram)[:, :-1]
        weights = _stretched(_weights(signal, (lengths > 0) & self.learned), gram)
        weights[:, :-1] += bonus[:, None] * self.bonuses * (lengths > 0)
        if np.count_nonzero(floor):
            lexical = (lengths > 0) & (self.bonuses > 0)
            short = np.maximum(floor - (weights[:, :-1] * lexical).sum(axis=1), 0) * (floor > 0)
            weights[:, :-1] += lexical * (short / np.maximum(lexical.sum(axis=1), 1))[:, None]
        fixed = self.priors * (lengths > 0)
        if np.count_nonzero(fixed):
            rest = np.maximum(_length(weights * np.append(self.learned, False), gram), 0.3)
            weights[:, :-1] += fixed * rest[:, None] / np.maximum(lengths, 1e-6)
        return weights, weights[:, :-1] * lengths, _sigmoid(signal[:, -1])


def _lengths(gram: Array) -> Array:
    return np.sqrt(gram.diagonal(axis1=1, axis2=2))


def _length(weights: Array, gram: Array) -> Array:
    return np.sqrt(np.maximum(dots(weights, (gram @ weights[:, :, None])[:, :, 0]), 1e-12))


@cache
def _pairs(size: int) -> Array:
    return np.flatnonzero(np.tri(size, k=-1))


def _describe(gram: Array, cues: Array) -> Array:
    lengths = _lengths(gram)
    scales = 1 / np.maximum(lengths, 1e-6)
    cosines = (
        (gram * scales[:, :, None] * scales[:, None, :]).reshape(len(gram), -1).take(_pairs(gram.shape[1]), axis=1)
    )
    return np.concatenate([lengths[:, :-1] > 0, lengths[:, :-1], cosines, cues], axis=1, dtype=np.float32)


def _weights(signal: Array, present: Array) -> Array:
    """The table's mean always has weight 1."""
    weights = signal + _START
    weights[:, :-1] *= present
    weights[:, -1] = 1
    return weights


def _stretched(weights: Array, gram: Array) -> Array:
    """Regression shrinks towards the mean, which makes all induced words alike: undo a part of that."""
    own = weights.copy()
    own[:, -1] = 0
    usual = np.sqrt(np.maximum(1 - gram[:, -1, -1], 1e-6))
    stretched = own * np.minimum(np.maximum(usual / _length(own, gram), 1), 9)[:, None] ** _STRETCH
    stretched[:, -1] = 1
    return stretched


def _sigmoid(signal: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(signal / 2)


def _train(inputs: Array, examples: Examples, rng: np.random.Generator) -> list[Model[Any, Any]]:
    """Maximise the cosine with the true vector; the last output learns to predict that cosine."""

    def he(_: object, shape: tuple[int, ...]) -> Array:
        # thinc's own initialisers would draw from, and so disturb, numpy's global generator.
        return rng.normal(0, (1 / shape[1]) ** 0.5, shape).astype(np.float32)

    gram = examples.gram
    with use_ops("numpy"):
        sizes = zip(_WIDTHS, (inputs.shape[1], *_WIDTHS), strict=False)
        layers: list[Model[Any, Any]] = [Relu(width, before, init_W=he) for width, before in sizes]
        layers.append(Linear(gram.shape[1], _WIDTHS[-1], init_W=lambda _, shape: np.zeros(shape, np.float32)))
        for layer in layers:
            layer.initialize()
        network: Model[Any, Any] = chain(*layers)
    optimizer = Adam(use_averages=False, L2=1e-2)
    present = _lengths(gram)[:, :-1] > 0
    steps = min(_STEPS, 100 + len(inputs) // 20)
    for step in range(steps):
        optimizer.learn_rate = 4e-3 * (1 - step / steps)
        chosen = rng.integers(len(inputs), size=_BATCH)
        signal, backprop = network.begin_update(inputs[chosen])
        products, target = gram[chosen], examples.truth[chosen]
        weights = _weights(signal, present[chosen])
        pulled = (products @ weights[:, :, None])[:, :, 0]
        length = np.sqrt(np.maximum(dots(weights, pulled), 1e-9))[:, None]
        gradient = (dots(weights, target)[:, None] * pulled / length**2 - target) / length
        gradient[:, :-1] *= present[chosen]
        final = _stretched(weights, products)
        cosines = np.clip(dots(final, target) / _length(final, products), 0, 1) * examples.certainty[chosen]
        gradient[:, -1] = _CONFIDENCE_LOSS * examples.realism[chosen] * (_sigmoid(signal[:, -1]) - cosines)
        backprop(gradient / _BATCH)
        network.finish_update(optimizer)
    return layers
