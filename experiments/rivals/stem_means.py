"""A word as the mean of the table words whose beginnings stand inside it."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, unit

_SHORTEST, _MOST_CUT = 4, 3  # letters: of a stem, and that it may leave off its word


def stem_means(table: Table) -> Embed:
    """The table's words must be in order of frequency."""
    plain = [(word, row) for word, row in zip(table.words, table.rows.tolist(), strict=True) if word.islower()]
    stems: dict[str, int] = {}
    for cut in range(_MOST_CUT + 1):
        for word, row in plain:
            if len(word) - cut >= _SHORTEST:
                stems.setdefault(word[: len(word) - cut], row)
    centre = unit(table.data[:: len(table.data) // 50_000 + 1]).mean(axis=0)

    def vector(word: str) -> Array:
        total, reached = np.zeros_like(centre), 0
        for start in range(len(word)):
            end = max((end for end in range(start, len(word) + 1) if word[start:end] in stems), default=0)
            if end > reached:  # it lies in no longer stem
                total += (end - start) * (unit(table.data[[stems[word[start:end]]]])[0] - centre)
                reached = end
        return total

    def embed(words: Sequence[str]) -> Array:
        return np.array([vector(word) for word in words])

    return embed
