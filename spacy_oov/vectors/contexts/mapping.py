"""From the means of a word's neighbours to its vector, by a linear map: à la carte (Khodak et al. 2018).

There are three views of the neighbours: a window on both sides, which tells the topic, and the word before and the
word after, which tell the grammar. Vectors are in the units of `Space`.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.util.arrays import Array, dots

VIEWS = 3
_SHRINKAGE = np.array([1, 3, 3], dtype=np.float32)  # per view: pulls a word seen once or twice to the usual context


class Views(NamedTuple):
    sums: Array  # (words, views, d): of the neighbours' weighted vectors
    weights: Array  # (words, views): the total weight in each sum
    counts: Array  # (words,): of mentions

    def take(self, chosen: Array | slice) -> "Views":
        return Views(*(part[chosen] for part in self))


@dataclass(frozen=True)
class ContextMap:
    centres: Array  # (views, d): the usual context
    transform: Array  # (views * d + 3, d)

    @classmethod
    def plain(cls, centres: Array) -> Self:
        """The map that has learned nothing: it gives the window's mean."""
        return cls(centres, np.eye(centres.size + 3, centres.shape[1], dtype=np.float32))

    def __call__(self, views: Views) -> Array:
        """(words, d)."""
        estimates: Array = self._inputs(views) @ self.transform
        return estimates

    def fitted(self, views: Views, truth: Array, trust: Array, penalty: float) -> tuple[Self, Array]:
        """Ridge regression towards this map, on words with a `truth` (n, d) and a weight `trust` (n,).

        Also the estimate (n, d) that each of those words would get had the map not learned from it.
        """
        inputs = self._inputs(views)
        weighted = inputs.T * trust
        inverse = np.linalg.inv(weighted @ inputs + penalty * np.eye(inputs.shape[1])).astype(np.float32)
        transform = self.transform + inverse @ (weighted @ (truth - inputs @ self.transform))
        leverage = np.minimum(dots(inputs @ inverse, inputs) * trust, 0.99)[:, None]
        return type(self)(self.centres, transform), (inputs @ transform - leverage * truth) / (1 - leverage)

    def _inputs(self, views: Views) -> Array:
        """(words, views * d + 3): how each view's mean differs from the usual one, and how common the word is."""
        weights = views.weights[:, :, None]
        counts = views.counts[:, None]
        means = (views.sums - weights * self.centres) / (weights + _SHRINKAGE[:, None])
        parts = [means.reshape(len(means), self.centres.size), np.ones_like(counts), np.log(counts) / 3, 1 / counts]
        return np.hstack(parts, dtype=np.float32)


def usual_context(views: Views) -> Array:
    """(views, d)."""
    centres: Array = views.sums.sum(axis=0) / np.maximum(views.weights.sum(axis=0), 1e-9)[:, None]
    return centres.astype(np.float32)
