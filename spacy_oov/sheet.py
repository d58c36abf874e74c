"""All the estimates for a batch of words, laid out for the combiner."""

from collections.abc import Iterator, Sequence

import numpy as np

from spacy_oov.arrays import Array
from spacy_oov.evidence.base import Batch, Evidence, Slot


def slots_of(evidence: Sequence[Evidence]) -> list[Slot]:
    return [slot for kind in evidence for slot in kind.slots]


class Sheet:
    """`k` counts the slots and, last, the table's mean. The kinds named in `silent` are not asked.

    A word fills few of the slots, so only those are stored: word after word, with words that fill
    equally many side by side. Each such group is then one stack of small matrices.
    """

    def __init__(self, evidence: Sequence[Evidence], batch: Batch, silent: Sequence[str] = ()) -> None:
        slots, size = slots_of(evidence), len(batch.words)
        self._present = present = np.zeros((size, len(slots) + 1), dtype=bool)
        cues = np.zeros((sum(slot.cues for slot in slots), size), dtype=np.float32)
        given = [(len(slots), np.arange(size), batch.space.vocabulary.mean)]
        place = column = 0
        for kind in evidence:
            estimates = [] if kind.name in silent else kind.estimate(batch)
            for i, slot in enumerate(kind.slots):
                if estimates and len((estimate := estimates[i]).owners):
                    given.append((place, estimate.owners, estimate.vectors))
                    if slot.cues:
                        cues[column : column + slot.cues, estimate.owners] = estimate.cues
                place, column = place + 1, column + slot.cues
        self.cues = cues.T
        for place, owners, _ in given:
            present[owners, place] = True
        self._counts = present.sum(axis=1)
        self._order = self._counts.argsort(kind="stable")
        rows = np.empty(present.shape, dtype=np.int64)
        rows[self._order] = present[self._order].cumsum().reshape(present.shape) - 1
        self._vectors = np.empty((self._counts.sum(), batch.space.data.shape[1]), dtype=np.float32)
        for place, owners, vectors in given:
            self._vectors[rows[owners, place]] = vectors

    def groups(self) -> Iterator[tuple[Array, Array, Array]]:
        """Words (n,) with m estimates each, those estimates' slots (n, m), and their vectors (n, m, d)."""
        word = row = 0
        for count, size in enumerate(np.bincount(self._counts).tolist()):
            if size:
                words = self._order[word : word + size]
                slots = self._present[words].nonzero()[1].reshape(size, count)
                yield words, slots, self._vectors[row : row + size * count].reshape(size, count, -1)
                word, row = word + size, row + size * count

    def gram(self) -> Array:
        """(words, k, k): the dot products of each word's estimates, and 0 for an absent one."""
        gram = np.zeros((*self._present.shape, self._present.shape[1]), dtype=np.float32)
        for words, slots, vectors in self.groups():
            gram[words[:, None, None], slots[:, :, None], slots[:, None, :]] = vectors @ vectors.transpose(0, 2, 1)
        return gram

    def against(self, targets: Array) -> Array:
        """(words, d) -> (words, k): each estimate's dot product with its word's target."""
        products = np.zeros(self._present.shape, dtype=np.float32)
        for words, slots, vectors in self.groups():
            products[words[:, None], slots] = (vectors @ targets[words, :, None])[:, :, 0]
        return products

    def mix(self, weights: Array) -> Array:
        """(words, k) -> (words, d)."""
        mixed = np.empty((len(weights), self._vectors.shape[1]), dtype=np.float32)
        for words, slots, vectors in self.groups():
            mixed[words] = (weights[words[:, None], slots][:, None, :] @ vectors)[:, 0]
        return mixed
