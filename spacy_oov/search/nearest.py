"""The table words nearest to a vector."""

import numpy as np

from spacy_oov.table.table import Table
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
        count = min(count, len(self.names))
        for start in range(0, len(vectors), 64):
            block = unit(vectors[start : start + 64])
            for vector, cosines in zip(block, (block @ self._data.T * self._scales)[:, self.named_rows], strict=True):
                best = np.argpartition(-cosines, count - 1)[:count] if vector.any() else self.named_rows[:0]
                found.append([(self.names[i], float(cosines[i])) for i in best[np.argsort(-cosines[best])]])
        return found
