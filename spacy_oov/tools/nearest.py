"""The table words nearest to a vector."""

import numpy as np

from spacy_oov.arrays import Array, lengths_of, unit
from spacy_oov.vocabulary import Table


class Nearest:
    def __init__(self, table: Table) -> None:
        self._data = table.data
        self._scales = 1 / np.maximum(lengths_of(table.data), 1e-12)
        self._names: dict[int, str] = {}
        for word, row in zip(table.words, table.rows.tolist(), strict=True):
            self._names.setdefault(row, word)
        self._rows = np.array(sorted(self._names))

    def rows(self, vectors: Array, count: int) -> list[list[tuple[int, float]]]:
        """For each vector, the nearest rows with their cosines; none for a zero vector."""
        found = []
        count = min(count, len(self._rows))
        for start in range(0, len(vectors), 64):
            block = unit(vectors[start : start + 64])
            for vector, cosines in zip(block, (block @ self._data.T * self._scales)[:, self._rows], strict=True):
                best = np.argpartition(-cosines, count - 1)[:count] if vector.any() else self._rows[:0]
                found.append([(int(self._rows[i]), float(cosines[i])) for i in best[np.argsort(-cosines[best])]])
        return found

    def words(self, vectors: Array, count: int) -> list[list[tuple[str, float]]]:
        return [[(self._names[row], cosine) for row, cosine in found] for found in self.rows(vectors, count)]
