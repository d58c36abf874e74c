"""Shared by the evidence that keeps, for each synset, a weighted list of table words."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.util.arrays import Array, Ragged, ranked
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, TrainingData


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


@dataclass(frozen=True)
class ListedEvidence(Evidence):
    most: ClassVar[int]  # words in a synset's list

    lists: WordLists

    @staticmethod
    @abstractmethod
    def relate(graph: Graph) -> sparse.csr_array:
        """(synsets, entries): how much each table word says about each synset."""

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        return None if training.graph is None else cls(WordLists.strongest(cls.relate(training.graph), cls.most))

    def estimate(self, batch: Batch) -> list[Estimate]:
        """The mean over a word's senses. Its cues: the share of senses that spoke, and how much they had."""
        senses = batch.senses
        if not len(senses.owners):
            return []
        sense, places = self.lists.entries.locate(senses.synsets)
        if not len(sense):
            return []
        entries = self.lists.entries.values[places]
        if batch.masks_any:
            usable = entries != batch.masked[senses.owners[sense]]
            sense = sense[usable]
            entries = entries[usable]
            places = places[usable]
        weights = self.lists.weights[places].astype(np.float64)
        support = np.bincount(sense, weights, minlength=len(senses.owners))
        weights *= (senses.weights / (support + 1))[sense]  # a sense with little to say counts for less
        owners, vectors, totals = batch.space.means(senses.owners[sense], entries, weights)
        strength = np.bincount(senses.owners, senses.weights * np.log1p(support))[owners]
        return [Estimate(owners, vectors, {"spoke": totals, "support": strength})]
