"""The company that the word keeps in the user's own text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.sources.corpus import Contexts
from spacy_oov.util.arrays import Array, Quantised, dots
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

_MOST_WORDS = 200_000
_MOST_EXAMPLES = 60_000
_CHUNK = 4_096
_PENALTY = 0.5
_SHRINKAGE = np.array([1, 3, 3], dtype=np.float32)  # pulls a word seen once or twice towards the usual context


@dataclass(frozen=True)
class Context(Evidence):
    """The means of a word's neighbours, through a linear map learned on the corpus's table words."""

    name = "context"
    slots = (Slot("context", ("count", "neighbours"), prior=0.7),)

    index: HashIndex
    vectors: Quantised
    counts: Array
    weights: Array

    @property
    def source(self) -> str:
        return "corpus"

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        if (placed := CorpusWords.place(training)) is None:
            return None
        kept = placed.kept
        return cls(placed.index, Quantised.of(placed.vectors[kept]), placed.counts[kept], placed.weights[kept])

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, found = self.index.find_all(batch.folded)
        cues = {"count": np.log(self.counts[found]), "neighbours": np.log1p(self.weights[found])}
        return [Estimate(owners, self.vectors.take(found), cues)]


@dataclass(frozen=True)
class CorpusWords:
    """The corpus's table words, commonest first, and then its missing words, each placed by its contexts."""

    forms: list[str]
    vectors: Array
    counts: Array
    weights: Array  # of the neighbours in its windows
    truth: Array  # per table word
    trust: Array  # per table word
    kept: Array  # the words that a fit needs
    index: HashIndex  # a form -> its place in `kept`

    @classmethod
    def place(cls, training: TrainingData) -> Self | None:
        if (contexts := training.contexts) is None or not contexts.weights.any():
            return None
        table_index = training.space.table_index
        heard = np.argsort(-contexts.counts, kind="stable")
        heard = heard[contexts.weights[heard, 0] > 0]
        examples = heard[contexts.entries[heard] >= 0][:_MOST_EXAMPLES]
        words = np.concatenate([examples, heard[contexts.entries[heard] < 0][:_MOST_WORDS]])
        entries, forms = contexts.entries[examples], [contexts.forms[i] for i in words.tolist()]
        counts = contexts.counts[words].astype(np.float32)
        truth, trust = training.space.vectors(entries), np.minimum(counts[: len(examples)], 20) / 20
        # A table word is kept only if it trains the combiner or has lost its own vector.
        wanted = ~np.isin(entries, training.entries) | table_index.shared[table_index.rows[entries]]
        kept = np.concatenate([np.flatnonzero(wanted), np.arange(len(examples), len(words))])
        vectors, index = _mapped(contexts, words, truth, trust), HashIndex.of(hashes(forms)[kept])
        return cls(forms, vectors, counts, contexts.weights[words, 0], truth, trust, kept, index)


def _mapped(contexts: Contexts, words: Array, truth: Array, trust: Array) -> Array:
    """(n,), (t, d), (t,) -> (n, d), by ridge regression on the first `t` words.

    Each of those gets the estimate that the map would give had it not learned from that word.
    """
    centres = contexts.sums.sum(axis=0) / np.maximum(contexts.weights.sum(axis=0), 1e-9)[:, None]
    inputs = _inputs(contexts, centres, words[: len(truth)])
    inverse = np.linalg.inv(inputs.T * trust @ inputs + _PENALTY * np.eye(inputs.shape[1])).astype(np.float32)
    # With few words to learn from, the map stays near the one that returns the window's mean.
    plain = 0.5 * np.eye(inputs.shape[1], truth.shape[1], dtype=np.float32)
    transform = plain + inverse @ (inputs.T * trust @ (truth - inputs @ plain))
    leverage = np.minimum(dots(inputs @ inverse, inputs) * trust, 0.99)[:, None]
    others = [
        _inputs(contexts, centres, words[start : start + _CHUNK]) @ transform
        for start in range(len(truth), len(words), _CHUNK)
    ]
    return np.concatenate([(inputs @ transform - leverage * truth) / (1 - leverage), *others])


def _inputs(contexts: Contexts, centres: Array, chosen: Array) -> Array:
    """(n, views * d + 3): how each view's mean differs from the corpus's, and how common the word is."""
    weights, counts = contexts.weights[chosen, :, None], contexts.counts[chosen, None]
    means = (contexts.sums[chosen] - weights * centres) / (weights + _SHRINKAGE[:, None])
    return np.hstack(
        [means.reshape(len(chosen), centres.size), counts**0, np.log(counts) / 3, 1 / counts], dtype=np.float32
    )
