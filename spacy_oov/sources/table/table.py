"""A vector table as plain values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.util.text import fold


@dataclass(frozen=True)
class Table:
    """A vector table as plain values: `words[i]` has the vector `data[rows[i]]`."""

    words: Sequence[str]
    rows: Array
    data: Array


def without(table: Table, hidden: Collection[str]) -> Table:
    """The table less every case and Unicode variant of `hidden`, and less the rows that only those had."""
    forms = {fold(word) for word in hidden}
    kept = [i for i, word in enumerate(table.words) if fold(word) not in forms]
    used, rows = np.unique(table.rows[kept], return_inverse=True)
    return Table([table.words[i] for i in kept], rows, table.data[used])
