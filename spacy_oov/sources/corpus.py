"""One streaming pass over a corpus: for each word, the sums of its neighbours' vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.errors import InputError
from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import can_have_vector, fold

MAX_TYPES = 2_000_000

_WINDOW = 8
_VIEWS = 3  # the window on both sides, which tells the topic; the word before and the word after, the grammar
_CHUNK = 200_000  # tokens
_MOST_NEW = 30_000  # words in a chunk, each of which takes as much memory again while the chunk is added
_COMMON = 1e-4  # in the window, a neighbour with this share of the corpus counts half


@dataclass(frozen=True)
class Contexts:
    forms: list[str]  # the corpus's folded words
    entries: Array  # per form: its table entry, or -1
    counts: Array
    sums: Array  # (forms, views, d), in the units of `Space`
    weights: Array  # (forms, views): the total weight in each sum

    @classmethod
    def read(cls, documents: Iterable[Sequence[str]], space: Space) -> Self:
        """`documents` are lists of tokens. Memory follows the number of distinct words."""
        tally = _Tally(space)
        chunk: list[int] = []
        for tokens in documents:
            chunk += tally.number(tokens)
            chunk += [-1] * _WINDOW  # no context crosses into the next document
            if len(chunk) > _CHUNK or len(tally.forms) - len(tally.entries) > _MOST_NEW:
                tally.add(np.array(chunk))
                chunk = []
        tally.add(np.array(chunk, dtype=np.int64))
        size = len(tally.forms)
        return cls(list(tally.forms), tally.entries, tally.counts[:size], tally.sums[:size], tally.weights[:size])


class _Tally:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.forms: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self.entries = np.zeros(0, dtype=np.int32)
        self.counts, self.weights = np.zeros(0, dtype=np.int64), np.zeros((0, _VIEWS), dtype=np.float32)
        self.sums = np.zeros((0, _VIEWS, space.data.shape[1]), dtype=np.float32)

    def number(self, tokens: Sequence[str]) -> list[int]:
        """The numbers of the tokens' forms, without whitespace."""
        numbers = self._numbers
        for token in tokens:
            if token not in numbers:
                numbers[token] = self.forms.setdefault(fold(token), len(self.forms)) if can_have_vector(token) else -1
        if len(self.forms) > MAX_TYPES:
            raise InputError(f"The corpus has over {MAX_TYPES:,} distinct words. Use a part of it.")
        return [number for token in tokens if (number := numbers[token]) >= 0]

    def add(self, chunk: Array) -> None:
        self._grow()
        present, local = np.unique(chunk, return_inverse=True)
        real = present >= 0
        if not real.any():
            return
        self.counts[present[real]] += np.bincount(local)[real]
        entries = np.where(real, self.entries[present], -1)

        def following(distance: int) -> sparse.csr_array:
            # A word is no neighbour of its own: a table word would give its vector away.
            left, right = local[:-distance], local[distance:]
            return sparse.csr_array(((left != right).astype(np.float32), (left, right)), shape=(len(present),) * 2)

        after = following(1)
        ahead = sum((following(distance) / distance for distance in range(2, _WINDOW + 1)), after)
        rarity = 1 / (1 + self.counts[present] / self.counts.sum() / _COMMON)
        vectors = self.space.vectors(entries)
        for view, (pairs, worth) in enumerate([(ahead + ahead.T, rarity), (after.T, 1), (after, 1)]):
            weighted = (pairs * (worth * (entries >= 0)).astype(np.float32)).tocsr()[real]
            self.sums[present[real], view] += weighted @ vectors
            self.weights[present[real], view] += weighted.sum(axis=1)

    def _grow(self) -> None:
        fresh = list(islice(self.forms, len(self.entries), None))
        self.entries = np.append(self.entries, self.space.table_index.forms.find(hashes(fresh)))
        if (lacking := len(self.forms) - len(self.counts)) > 0:
            room = (0, max(lacking, len(self.counts) // 16))
            self.counts, self.weights = np.pad(self.counts, room), np.pad(self.weights, (room, (0, 0)))
            # In place: a copy would double the memory for a while. No view of the sums outlives `add`.
            self.sums.resize((len(self.counts), *self.sums.shape[1:]), refcheck=False)
