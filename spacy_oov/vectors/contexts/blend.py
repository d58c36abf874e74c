"""Weigh what a word's contexts say against the vector that it has without them.

It is a second, small combiner. It sees how far the two agree and how many mentions there are, and it has learned from
words whose letters mislead as well as from those whose letters tell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, lengths_of, unit
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.combiner import Combiner, describe, sigmoid, slot_lengths
from spacy_oov.vectors.evidence.base import Slot

SLOTS = (
    Slot("own", ("confidence", "typo", "corrected", "split", "guessed", "in a lexicon", "capital")),
    Slot("context", ("count", "neighbours")),
)


class Placed(NamedTuple):
    """Words as their contexts place them."""

    vectors: Array  # (n, d), in the units of `Space`
    counts: Array  # of mentions
    weights: Array  # of the neighbours in their windows

    def take(self, chosen: Array) -> "Placed":
        return Placed(*(part[chosen] for part in self))


class Blended(NamedTuple):
    vectors: Array  # (n, d), of length 1
    confidences: Array
    shares: Array  # of the contexts


def own_cues(words: Sequence[str], answers: Sequence[Answer], in_lexicon: Sequence[bool]) -> Array:
    """(n, cues), in the order of the first slot's."""
    rows = [
        (
            answer.confidence,
            sum(chance for _, chance in answer.options),
            answer.correction is not None,
            answer.split,
            answer.source == "features",
            is_listed,
            word[:1].isupper(),
        )
        for word, answer, is_listed in zip(words, answers, in_lexicon, strict=True)
    ]
    return np.array(rows, dtype=np.float32).reshape(len(words), len(SLOTS[0].cues))


def laid_out(own: Array, cues: Array, placed: Placed, space: Space) -> tuple[Array, Array]:
    """The estimates (n, 3, d): the own vector, the contexts' and the table's mean. And all their cues (n, c)."""
    mean = space.table_index.mean
    estimates = np.stack([unit(own) - mean, placed.vectors, np.broadcast_to(mean, own.shape)], axis=1)
    return estimates.astype(np.float32), np.column_stack([cues, np.log(placed.counts), np.log1p(placed.weights)])


def mixed(own: Array, contexts: Array, shares: Array, space: Space) -> Array:
    """(n, d) each, and (n,) -> (n, d), of length 1. `contexts` are in the units of `Space`."""
    mean = space.table_index.mean
    centred = (unit(own) - mean).astype(np.float32)
    direction = unit((1 - shares[:, None]) * unit(centred) + shares[:, None] * unit(contexts))
    # Regression shrinks towards the table's mean, which would make all doubtful words alike. So the length stays.
    return unit(direction * lengths_of(centred)[:, None] + mean)


@dataclass(frozen=True)
class Blend:
    combiner: Combiner
    # With fewer mentions than this, contexts count for far less than the combiner says. Its examples' letters either
    # tell or mislead, but a real name's mostly tell a little, and one sentence is too weak a reason to give that up.
    full_mentions: int = 1

    def __call__(self, own: Array, cues: Array, placed: Placed, space: Space) -> Blended:
        """`own` (n, d) has the words' vectors without their contexts, and `cues` their `own_cues`."""
        estimates, all_cues = laid_out(own, cues, placed, space)
        gram = np.einsum("nad,nbd->nab", estimates, estimates)
        signal = self.combiner.network(describe(gram, all_cues, self.combiner.inputs))
        lengths = slot_lengths(gram)[:, :2]
        weights = np.maximum(signal[:, :2] + self.combiner.start, 1e-3)
        trust = np.minimum(placed.counts / self.full_mentions, 1).astype(np.float32) ** 2
        pulls = weights * lengths
        shares = trust * pulls[:, 1] / np.maximum(pulls.sum(axis=1), 1e-9)
        vectors = mixed(own, placed.vectors, shares, space)
        return Blended(vectors, trust * sigmoid(signal[:, -1]) + (1 - trust) * cues[:, 0], shares)
