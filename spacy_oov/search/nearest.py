"""The table words nearest to a vector."""

import numpy as np

from spacy_oov.search.top import top
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, lengths_of, unit


class Nearest:
    """A row goes by the first word that has it."""

    def __init__(self, table: Table) -> None:
        self.named_rows, first = np.unique(table.rows, return_index=True)
        self.names = [table.words[i] for i in first.tolist()]
        self._data = table.data
        self._scales = 1 / np.maximum(lengths_of(table.data), 1e-12)

    def words(self, vectors: Array, count: int) -> list[list[tuple[str, float]]]:
        """For each vector, the nearest words with their cosines; none for a zero vector."""
        found = []
        for start in range(0, len(vectors), 64):
            block = unit(vectors[start : start + 64])
            places, cosines = top([(block @ self._data.T * self._scales)[:, self.named_rows]], count)
            for vector, at, scores in zip(block, places.tolist(), cosines.tolist(), strict=True):
                found.append([(self.names[i], score) for i, score in zip(at, scores, strict=True) if vector.any()])
        return found
