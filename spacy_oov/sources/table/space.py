"""The table's geometry."""

from dataclasses import dataclass

import numpy as np

from spacy_oov.sources.table.index import TableIndex
from spacy_oov.util.arrays import Array, project, runs, unit, weighted_sums


@dataclass(frozen=True)
class Space:
    """The table as evidence sees it: unit vectors less their mean, looked up by entry."""

    table_index: TableIndex
    data: Array

    def vectors(self, entries: Array) -> Array:
        vectors = self.data.take(self.table_index.rows.take(entries), axis=0)
        vectors *= self.table_index.scales.take(entries)[:, None]
        vectors -= self.table_index.mean
        return vectors

    def sharpened(self, vectors: Array, strengths: Array) -> Array:
        """Unit `vectors` with less of the table's main directions, by `strengths` (n,); 1 is the usual damping.

        Those directions say how rare or how foreign a word is, not what it means, and averaging
        several words leaves too much of them.
        """
        table_index = self.table_index
        along = project(vectors - table_index.mean, table_index.axes.T)
        excess = along * np.minimum(strengths[:, None] * table_index.damping, 1)
        return unit(vectors - project(excess, table_index.axes))

    def means(self, owners: Array, entries: Array, weights: Array) -> tuple[Array, Array, Array]:
        """The distinct `owners` (which are sorted), each one's weighted mean vector, and its total weight."""
        if not len(owners):
            return owners, self.data[:0], weights
        distinct, places = runs(owners)
        totals = np.bincount(places, weights, minlength=len(distinct))
        shares = weights / totals[places] * self.table_index.scales.take(entries)
        vectors = weighted_sums(places, self.table_index.rows.take(entries), shares, self.data, len(distinct))
        vectors -= self.table_index.mean
        return distinct, vectors, totals
