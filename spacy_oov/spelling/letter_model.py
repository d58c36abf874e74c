"""How much a string looks like a word of the table's language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, spread
from spacy_oov.util.hashing import Letters

_BITS = 18
_STIR = np.uint64(0xBF58476D1CE4E5B9)
# Where each counted n-gram starts and ends, from a letter: it with three and two before it, and those alone.
_STARTS = np.array([[-3], [-3], [-2], [-2]])
_ENDS = np.array([[1], [0], [1], [0]])


@dataclass(frozen=True)
class LetterModel:
    """A 4-gram model of letters that backs off to 3-grams, with its counts in hashed buckets."""

    counts: Array

    @classmethod
    def fit(cls, forms: Sequence[str]) -> Self:
        counts = np.bincount(_buckets(forms)[1].ravel(), minlength=1 << _BITS)
        return cls(np.minimum(counts, 65_535).astype(np.uint16))

    def score(self, forms: Sequence[str]) -> tuple[Array, Array]:
        """Each form's log probability, and that of its least likely letter."""
        sizes, buckets = _buckets(forms)
        four, three_before, three, two_before = self.counts.take(buckets).astype(np.float32)
        shorter = np.minimum((three + 0.1) / (two_before + 3), 1)
        logs = np.log(np.minimum((four + 4 * shorter) / (three_before + 4), 1))
        starts = sizes.cumsum() - sizes
        return np.add.reduceat(logs, starts), np.minimum.reduceat(logs, starts)


def _buckets(forms: Sequence[str]) -> tuple[Array, Array]:
    """How many letters each form has, counting its end; and (4, letters) buckets."""
    letters = Letters.of([f"\x02\x02\x02{form}\x03" for form in forms])
    sizes = letters.lengths - 3
    owners, steps = spread(sizes)
    at = letters.starts.take(owners) + steps + 3
    keys = letters.span(at + _STARTS, at + _ENDS) + np.arange(4, dtype=np.uint64)[:, None] * _STIR
    return sizes, (((keys ^ (keys >> np.uint64(32))) * _STIR) >> np.uint64(64 - _BITS)).view(np.int64)
