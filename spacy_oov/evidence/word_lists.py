"""Shared by the evidence that keeps, for each synset, a weighted list of table words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.arrays import Array, Ragged, ranked
from spacy_oov.evidence.base import Batch, Estimate


@dataclass(frozen=True)
class WordLists:
    entries: Ragged
    weights: Array

    @classmethod
    def strongest(cls, matrix: sparse.csr_array, most: int) -> Self:
        """`matrix` is (synsets, entries); keep the `most` heaviest of each row."""
        matrix.sort_indices()
        items = matrix.tocoo()
        order, ranks = ranked(items.row, items.data)
        kept = order[(ranks < most) & (items.data[order] > 1e-3)]
        return cls(Ragged.grouping(items.row[kept], items.col[kept], matrix.shape[0]), items.data[kept].astype("f2"))

    def estimate(self, batch: Batch) -> list[Estimate]:
        """The mean over a word's senses. Its cues: the share of senses that spoke, and how much they had."""
        senses = batch.senses
        if not len(senses.owners):
            return []
        sense, places = self.entries.locate(senses.synsets)
        if not len(sense):
            return []
        entries = self.entries.values[places]
        if batch.masks_any:
            usable = entries != batch.masked[senses.owners[sense]]
            sense, entries, places = sense[usable], entries[usable], places[usable]
        weights = self.weights[places].astype(np.float64)
        support = np.bincount(sense, weights, minlength=len(senses.owners))
        weights *= (senses.weights / (support + 1))[sense]  # a sense with little to say counts for less
        owners, vectors, totals = batch.space.means(senses.owners[sense], entries, weights)
        strength = np.bincount(senses.owners, senses.weights * np.log1p(support))[owners]
        return [Estimate(owners, vectors, [totals, strength])]
