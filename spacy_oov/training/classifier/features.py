"""What the classifier reads of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from spacy_oov.util.arrays import Array, spread, unit
from spacy_oov.util.hashing import Letters, short_hashes
from spacy_oov.util.tf_idf import inverse_frequencies, tf_idf

_BITS = 21  # of a column, for letters and for words each
_COLUMNS = 2 << _BITS
_LONGEST_WORD = 30
_PAIRING = np.uint64(0x9FB21C651E98DF25)


class Features(NamedTuple):
    vectors: Array  # (texts, d), of length 1 or 0
    peaks: Array  # (texts, d): the greatest value among its words in each dimension, which one telling word can set
    counts: sparse.csr_array  # (texts, columns): hashed runs of three and four letters, and then words and word pairs

    def take(self, chosen: Array | slice) -> "Features":
        return Features(*(part[chosen].astype(np.float32, copy=False) for part in self))

    def compact(self) -> "Features":
        """For keeping many. `take` gives them back as they are used."""
        counts = self.counts
        small = np.minimum(counts.data, 2**15 - 1).astype(np.int16), counts.indices, counts.indptr.astype(np.int32)
        return Features(
            self.vectors.astype(np.float16), self.peaks.astype(np.float16), sparse.csr_array(small, shape=counts.shape)
        )


def joined(parts: Sequence[Features]) -> Features:
    if len(parts) == 1:
        return parts[0]
    vectors, peaks, counts = zip(*parts, strict=True)
    return Features(np.concatenate(vectors), np.concatenate(peaks), sparse.vstack(counts, format="csr"))


def peaks_of(sizes: Sequence[int], picks: Array, weights: Array, vectors: Array) -> Array:
    """(texts, d). The texts' tokens stand in a row, `sizes` to each, with a weight and a pick among `vectors`."""
    scales = np.sqrt(weights, dtype=np.float32)[:, None]
    vectors = unit(vectors)
    peaks = np.zeros((len(sizes), vectors.shape[1]), dtype=np.float32)
    for peak, (start, end) in zip(peaks, pairwise([0, *accumulate(sizes)]), strict=True):
        if end > start:
            np.maximum.reduce(vectors.take(picks[start:end], axis=0) * scales[start:end], out=peak)
    return unit(peaks)


def counts_of(words: Sequence[str], picks: Array, sizes: Sequence[int]) -> sparse.csr_array:
    """The texts' tokens stand in a row, `sizes` to each, as `picks` among the lower-case `words`."""
    letters = Letters.of([f" {word[:_LONGEST_WORD]} " for word in words])
    is_word = np.array([not word.isspace() for word in words], dtype=bool)
    texts = np.arange(len(sizes)).repeat(sizes)[is_word[picks]]
    picks = picks[is_word[picks]]
    keys = [letters.whole()]
    owners = [np.arange(len(words))]
    for size in (3, 4):
        found, steps = spread(letters.lengths - size + 1)
        keys.append(letters.span(letters.starts[found] + steps, letters.starts[found] + steps + size) + np.uint64(size))
        owners.append(found)
    columns = _columns(np.concatenate(keys))
    columns[: len(words)] += 1 << _BITS
    (lefts,) = (texts[1:] == texts[:-1]).nonzero()
    pairs, pair_picks = np.unique(keys[0][picks[lefts]] * _PAIRING + keys[0][picks[lefts + 1]], return_inverse=True)
    # The matrices are multiplied in the columns that occur, since SciPy's time grows with their number.
    used, columns = np.unique(np.append(columns, _columns(pairs) + (1 << _BITS)), return_inverse=True)
    terms = len(words) + len(pairs)
    by_term = _ones(np.concatenate([*owners, len(words) + np.arange(len(pairs))]), columns, (terms, len(used)))
    by_text = _ones(np.append(texts, texts[lefts]), np.append(picks, len(words) + pair_picks), (len(sizes), terms))
    counts = by_text @ by_term
    layout = counts.data, used[counts.indices].astype(np.int32), counts.indptr
    return sparse.csr_array(layout, shape=(len(sizes), _COLUMNS))


def _columns(keys: Array) -> Array:
    return (short_hashes(keys) >> (32 - _BITS)).astype(np.int32)


def _commonest(seen: Array, most: int) -> Array:
    columns = np.flatnonzero(seen)
    return np.sort(columns[np.argsort(-seen[columns], kind="stable")[:most]]).astype(np.int32)


def _ones(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class TfIdf:
    columns: Array  # sorted: those that are kept
    rarities: Array  # per kept column, and last for any other
    shares: list[float]  # of the letters and of the words, in the dot product of two texts

    @classmethod
    def fit(cls, parts: Iterable[sparse.csr_array], most: int, shares: Sequence[float]) -> Self:
        """`parts` are the texts' counts."""
        seen = np.zeros(_COLUMNS, dtype=np.int64)
        size = 0
        for counts in parts:
            seen += np.bincount(counts.indices, minlength=_COLUMNS)
            size += counts.shape[0]
        columns = _commonest(seen, most)
        rarities = inverse_frequencies(np.append(seen[columns], 0), size)
        return cls(columns, rarities.astype(np.float32), list(shares))

    def for_columns_of(self, counts: sparse.csr_array, most: int) -> Self:
        """It keeps the columns of other texts, which are too few to tell how rare those are."""
        columns = _commonest(np.bincount(counts.indices, minlength=_COLUMNS), most)
        return replace(self, columns=columns, rarities=self.rarities[np.append(self._places[columns], -1)])

    def __call__(self, counts: sparse.csr_array) -> sparse.csr_array:
        """What training never saw counts towards a text's length, so that a strange text resembles no example."""
        size = counts.shape[0]
        places = self._places.take(counts.indices)
        texts = np.arange(size, dtype=np.int32).repeat(np.diff(counts.indptr))
        is_word = counts.indices >> _BITS
        weights = tf_idf(counts.data, self.rarities[places], 2 * texts + is_word)
        weights *= np.sqrt(self.shares, dtype=np.float32)[is_word]
        kept = places >= 0
        starts = np.append(0, kept.cumsum())[counts.indptr].astype(np.int32)
        return sparse.csr_array((weights[kept], places[kept], starts), shape=(size, len(self.columns)))

    @cached_property
    def _places(self) -> Array:
        places = np.full(_COLUMNS, -1, dtype=np.int32)
        places[self.columns] = np.arange(len(self.columns))
        return places
