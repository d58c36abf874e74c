"""Train the combiner. Its loss needs only dot products, so training does not grow with the table's width."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Adam

from spacy_oov.util.arrays import Array, dots
from spacy_oov.vectors.combiner import (
    Combiner,
    describe,
    sigmoid,
    slot_lengths,
    slot_weights,
)
from spacy_oov.vectors.evidence.base import Slot
from spacy_oov.vectors.fitting.network import exported, new_network

_WIDTHS = (64, 32)
_STEPS = 1_800
_BATCH = 256
_MIN_EXAMPLES = 40  # below this a slot keeps its prior weight
_CONFIDENCE_LOSS = 0.4
_FEW_EXAMPLES = 3_000
_START = 0.15  # every weight before training


@dataclass(frozen=True)
class Examples:
    """Held-out words, reduced to what the combiner needs. `k` is the number of slots."""

    gram: Array  # (n, k + 1, k + 1)
    cues: Array  # (n, c)
    truth: Array  # (n, k + 1): each estimate's dot product with the true unit vector; zeros if there is none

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
        copied = np.flatnonzero(slot_lengths(self.gram)[:, chances < 1].any(axis=1))
        picks = np.concatenate([np.arange(len(self.gram)), copied])
        kept = rng.random((len(picks), len(chances))) < chances
        kept[: len(self.gram)] = True
        return self._keeping(picks, kept, slots)

    def _keeping(self, picks: Array, kept: Array, slots: Sequence[Slot]) -> "Examples":
        """The examples `picks` (n,) with the estimates `kept` (n, k + 1), and always with the table's mean."""
        kept[:, -1] = True
        cued = kept[:, :-1].repeat([len(slot.cues) for slot in slots], axis=1)
        return Examples(
            self.gram[picks] * kept[:, :, None] * kept[:, None, :],
            self.cues[picks] * with_sources(cued, self.cues),
            self.truth[picks] * kept,
        )


def with_sources(mask: Array, cues: Array) -> Array:
    """A mask over the slots' cues, widened to let through the lexicons' shares that follow them."""
    return np.pad(mask, ((0, 0), (0, cues.shape[1] - mask.shape[1])), constant_values=True)


def train_combiner(
    slots: Sequence[Slot],
    examples: Examples,
    rng: np.random.Generator,
    *,
    own_knowledge: bool = False,
    steps: int | None = None,
) -> Combiner:
    """Maximise the cosine with the true vector; the last output learns to predict that cosine.

    Given `steps`, it trains for so many, on the examples just as they are.
    """
    seen = np.count_nonzero(slot_lengths(examples.gram)[:, :-1], axis=0)
    learned = (seen >= np.minimum(_MIN_EXAMPLES, seen.max())) & [slot.learned for slot in slots]
    if len(examples.gram) < _FEW_EXAMPLES and steps is None:
        examples = examples.thinned(slots, rng)
    elif own_knowledge:
        examples = examples.with_glossary_terms(slots, rng)
    # The network is kept blind to the other slots: it has too few examples to know what they mean.
    visible = np.append(learned, True)
    gram = examples.gram * np.outer(visible, visible)
    truth = examples.truth * visible
    cued = with_sources(np.repeat(learned, [len(slot.cues) for slot in slots])[None], examples.cues)
    inputs = describe(gram, examples.cues * cued)
    columns = np.flatnonzero(np.count_nonzero(inputs, axis=0) >= min(_MIN_EXAMPLES, len(gram) // 2))
    inputs = inputs.take(columns, axis=1)
    centres = inputs.mean(axis=0)
    scales = 1 / np.maximum(inputs.std(axis=0), 0.15)
    inputs = (inputs - centres) * scales

    network = new_network([len(columns), *_WIDTHS, len(visible)], rng)
    optimizer = Adam(use_averages=False, L2=1e-2)
    present = slot_lengths(gram)[:, :-1] > 0
    steps = steps or min(_STEPS, 100 + len(inputs) // 20)
    for step in range(steps):
        optimizer.learn_rate = 4e-3 * (1 - step / steps)
        chosen = rng.integers(len(inputs), size=_BATCH)
        signal, backprop = network.begin_update(inputs[chosen])
        products = gram[chosen]
        target = truth[chosen]
        weights = slot_weights(signal, present[chosen], _START)
        pulled = (products @ weights[:, :, None])[:, :, 0]
        length = np.sqrt(np.maximum(dots(weights, pulled), 1e-9))[:, None]
        gradient = (dots(weights, target)[:, None] * pulled / length**2 - target) / length
        gradient[:, :-1] *= present[chosen]
        cosines = np.clip(dots(weights, target) / length[:, 0], 0, 1)
        gradient[:, -1] = _CONFIDENCE_LOSS * (sigmoid(signal[:, -1]) - cosines)
        backprop(gradient / _BATCH)
        network.finish_update(optimizer)
    priors = np.array([slot.prior for slot in slots]) * ~learned
    bonuses = np.array([slot.bonus for slot in slots], dtype=np.float32) * learned
    cues = [list(slot.cues) for slot in slots]
    return Combiner(learned, priors, bonuses, cues, columns, exported(network, centres, scales), _START)
