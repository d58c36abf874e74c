"""The company that the word keeps in the user's own text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.arrays import Array, Quantised, dots
from spacy_oov.contexts import Contexts
from spacy_oov.evidence.base import Batch, Estimate, Evidence, Material, Slot
from spacy_oov.hashing import HashIndex, hashes

_MOST_WORDS = 200_000
_MOST_TEACHERS = 60_000
_PENALTY = 0.5
_SHRINKAGE = np.array([1, 3, 3], dtype=np.float32)  # pulls a word seen once or twice towards the usual context


@dataclass(frozen=True)
class Context(Evidence):
    """The means of a word's neighbours, through a linear map learned on the corpus's table words."""

    name = "context"
    slots = (Slot("context", cues=2, prior=0.7),)

    index: HashIndex
    vectors: Quantised
    counts: Array
    weights: Array

    @classmethod
    def fit(cls, material: Material) -> Self | None:
        if (contexts := material.contexts) is None or not contexts.weights.any():
            return None
        vocabulary, width = material.space.vocabulary, material.space.data.shape[1]
        heard = np.argsort(-contexts.counts, kind="stable")
        heard = heard[contexts.weights[heard, 0] > 0]
        centres = contexts.sums.sum(axis=0) / np.maximum(contexts.weights.sum(axis=0), 1e-9)[:, None]

        teachers = heard[contexts.entries[heard] >= 0][:_MOST_TEACHERS]
        inputs, truth = _inputs(contexts, centres, teachers), material.space.vectors(contexts.entries[teachers])
        trust = (np.minimum(contexts.counts[teachers], 20) / 20).astype(np.float32)
        inverse = np.linalg.inv(inputs.T * trust @ inputs + _PENALTY * np.eye(inputs.shape[1])).astype(np.float32)
        # With few words to learn from, the map stays near the one that returns the window's mean.
        plain = 0.5 * np.eye(inputs.shape[1], width, dtype=np.float32)
        transform = plain + inverse @ (inputs.T * trust @ (truth - inputs @ plain))

        # A table word is kept only if it trains the combiner or has lost its own vector, and then
        # with the estimate that the map would give had it not learned from that word.
        entries = contexts.entries[teachers]
        wanted = ~np.isin(entries, material.lessons) | vocabulary.shared[vocabulary.rows[entries]]
        inputs, truth = inputs[wanted], truth[wanted]
        leverage = np.minimum(dots(inputs @ inverse, inputs) * trust[wanted], 0.99)[:, None]
        left_out = (inputs @ transform - leverage * truth) / (1 - leverage)
        missing = heard[contexts.entries[heard] < 0][:_MOST_WORDS]
        kept = np.concatenate([teachers[wanted], missing])
        return cls(
            HashIndex.of(hashes([contexts.forms[i] for i in kept.tolist()])),
            Quantised.of(np.concatenate([left_out, _inputs(contexts, centres, missing) @ transform])),
            contexts.counts[kept].astype(np.float32),
            contexts.weights[kept, 0],
        )

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, found = self.index.find_all(batch.folded)
        return [Estimate(owners, self.vectors.take(found), [np.log(self.counts[found]), np.log1p(self.weights[found])])]


def _inputs(contexts: Contexts, centres: Array, chosen: Array) -> Array:
    """(n, views * d + 3): how each view's mean differs from the corpus's, and how common the word is."""
    weights, counts = contexts.weights[chosen, :, None], contexts.counts[chosen, None]
    means = (contexts.sums[chosen] - weights * centres) / (weights + _SHRINKAGE[:, None])
    return np.hstack(
        [means.reshape(len(chosen), centres.size), counts**0, np.log(counts) / 3, 1 / counts], dtype=np.float32
    )
