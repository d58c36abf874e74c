"""All the estimates for a batch of words, laid out for the combiner."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot


def slots_of(evidence: Sequence[Evidence]) -> list[Slot]:
    return [slot for kind in evidence for slot in kind.slots]


class Group(NamedTuple):
    """Words that have equally many estimates, `m` each."""

    words: Array  # (n,)
    slots: Array  # (n, m)
    vectors: Array  # (n, m, d)


class Estimates:
    """`k` counts the slots and, last, the table's mean. The `silent` kinds are not asked.

    A word fills few of the slots, so only those are stored, in groups that are each one stack of small matrices.
    """

    def __init__(
        self,
        evidence: Sequence[Evidence],
        batch: Batch,
        cues: Sequence[Sequence[str]] | None = None,
        silent: Sequence[Evidence] = (),
    ) -> None:
        """`cues` names those wanted of each slot; by default, the ones that the slots offer to a new fit."""
        cues = [slot.cues for slot in slots_of(evidence)] if cues is None else cues
        size = len(batch.words)
        index = batch.sense_index
        columns = sum(map(len, cues))
        # After the slots' cues comes each lexicon's share of the word, if there are several to tell apart.
        lexicons = len(index.sources) if index and len(index.sources) > 1 else 0
        self.cues = np.zeros((size, columns + lexicons), dtype=np.float32)
        if index and lexicons:
            self.cues[:, columns:] = index.shares(batch.senses, size)
        given: dict[int, Estimate] = {}
        place = column = 0
        for kind in evidence:
            estimates = [] if silent and any(kind is other for other in silent) else batch.estimates_of(kind)
            for _, estimate in zip_longest(kind.slots, estimates):
                if estimate and len(estimate.owners):
                    given[place] = estimate
                    for at, name in enumerate(cues[place], column):
                        self.cues[estimate.owners, at] = estimate.cues[name]
                column = column + len(cues[place])
                place = place + 1
        given[place] = Estimate(np.arange(size), batch.space.table_index.mean[None], {})
        self._shape = size, place + 1
        self.groups = _grouped(given, *self._shape)

    def of(self, word: int) -> dict[int, Array]:
        """One word's estimates by slot, without the table's mean."""
        group = next(group for group in self.groups if word in group.words)
        at = group.words.tolist().index(word)
        return dict(zip(group.slots[at, :-1].tolist(), group.vectors[at], strict=False))

    def gram(self) -> Array:
        """(words, k, k): the dot products of each word's estimates, and 0 for an absent one."""
        gram = np.zeros((*self._shape, self._shape[1]), dtype=np.float32)
        for words, slots, vectors in self.groups:
            gram[words[:, None, None], slots[:, :, None], slots[:, None, :]] = vectors @ vectors.transpose(0, 2, 1)
        return gram

    def against(self, targets: Array) -> Array:
        """(words, d) -> (words, k): each estimate's dot product with its word's target."""
        products = np.zeros(self._shape, dtype=np.float32)
        for words, slots, vectors in self.groups:
            products[words[:, None], slots] = (vectors @ targets[words, :, None])[:, :, 0]
        return products

    def mix(self, weights: Array) -> Array:
        """(words, k) -> (words, d)."""
        mixed = np.empty((len(weights), self.groups[0].vectors.shape[2]), dtype=np.float32)
        for words, slots, vectors in self.groups:
            mixed[words] = (weights[words[:, None], slots][:, None, :] @ vectors)[:, 0]
        return mixed


def _grouped(given: dict[int, Estimate], size: int, slots: int) -> list[Group]:
    """`given` holds the estimates by slot, in order."""
    if size == 1:
        vectors = np.concatenate([estimate.vectors for estimate in given.values()], dtype=np.float32)
        return [Group(np.arange(1), np.array([list(given)]), vectors[None])]
    present = np.zeros((size, slots), dtype=bool)
    for place, estimate in given.items():
        present[estimate.owners, place] = True
    counts = present.sum(axis=1)
    order = counts.argsort(kind="stable")
    rows = np.empty(present.shape, dtype=np.int64)
    rows[order] = present[order].cumsum().reshape(present.shape) - 1
    vectors = np.empty((counts.sum(), given[slots - 1].vectors.shape[1]), dtype=np.float32)
    for place, estimate in given.items():
        vectors[rows[estimate.owners, place]] = estimate.vectors
    groups = []
    for words in np.split(order, np.diff(counts[order]).nonzero()[0] + 1):
        filled = present[words].nonzero()[1].reshape(len(words), -1)
        first = rows[words[0], -1] + 1 - counts[words[0]]
        groups.append(Group(words, filled, vectors[first : first + filled.size].reshape(*filled.shape, -1)))
    return groups
