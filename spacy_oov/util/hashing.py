"""Look up many substrings at once without making strings of them.

A string's hash is the polynomial sum of its code points, modulo 2**64. The hash of any substring,
or of two joined, then follows from running sums by a few array operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, Ragged, running

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_STIR, _HALF, _ONE = (np.array(value, dtype=np.uint64) for value in (0xBF58476D1CE4E5B9, 32, 1))
_FEW_KEYS = 8
_WORDS_AT_ONCE = 4_000  # few enough for the ready powers, and for the processor's cache
_MANY_KEYS = 100_000  # at once; a search needs twenty times its keys' memory


def _powers(count: int) -> Array:
    """(2, count): the powers of the base and of its inverse."""
    powers = np.array([[_BASE], [_INVERSE]], dtype=np.uint64).repeat(count, axis=1)
    powers[:, 0] = 1
    return powers.cumprod(axis=1)


_READY_POWERS = _powers(50_000)


class Letters:
    """Words laid end to end. Positions count code points from the start of the first word."""

    def __init__(self, codes: Array, lengths: Array) -> None:
        self.codes = codes
        self.lengths = lengths
        self.ends = running(lengths)
        self.starts = self.ends - lengths
        size = len(codes) + 1
        powers = _READY_POWERS if size <= _READY_POWERS.shape[1] else _powers(size)
        self._powers = powers[0]
        self._inverses = powers[1]
        self._sums = np.zeros(size, dtype=np.uint64)
        running((codes.astype(np.uint64) + _ONE) * self._powers[: size - 1], out=self._sums[1:])

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        codes = np.frombuffer("".join(words).encode("utf-32", "surrogatepass"), np.uint32, offset=4)  # past the BOM
        return cls(codes, np.fromiter(map(len, words), dtype=np.int64, count=len(words)))

    def owners(self) -> Array:
        """The word that each position belongs to."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def squeezed(self, codes: Array) -> Self:
        """The same words spelt with `codes`, leaving out zeros and letters that repeat the one before."""
        (kept,) = codes.nonzero()
        owners = self.owners()[kept]
        codes = codes[kept]
        fresh = np.empty(len(codes), dtype=bool)
        fresh[:1] = True
        fresh[1:] = (codes[1:] != codes[:-1]) | (owners[1:] != owners[:-1])
        return type(self)(codes[fresh], np.bincount(owners[fresh], minlength=len(self.lengths)))

    def bags(self) -> Array:
        """Per word, which may not be empty: a bit for each letter that it has. Some letters share a bit."""
        return np.bitwise_or.reduceat(np.uint32(1) << (self.codes & 31), self.starts)

    def whole(self) -> Array:
        return self._sums[-1:] if len(self.lengths) == 1 else self.span(self.starts, self.ends)

    def span(self, starts: Array, ends: Array) -> Array:
        return (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts)

    def extended(self, starts: Array, ends: Array, endings: Array) -> Array:
        """The hash of each span followed by the string whose hash is in `endings`."""
        return self.span(starts, ends) + endings * self._powers[ends - starts]

    def deletions(self) -> tuple[Array, Array]:
        """For every letter: its word, and the hash of that word without it."""
        owners = self.owners()
        gaps = np.arange(len(owners))
        return owners, self.extended(self.starts[owners], gaps, self.span(gaps + 1, self.ends[owners]))


def hashes(words: Sequence[str]) -> Array:
    if len(words) <= _WORDS_AT_ONCE:
        return Letters.of(words).whole()
    return np.concatenate(
        [hashes(words[start : start + _WORDS_AT_ONCE]) for start in range(0, len(words), _WORDS_AT_ONCE)]
    )


def short_hashes(keys: Array) -> Array:
    """32 bits of each hash."""
    return (((keys ^ (keys >> _HALF)) * _STIR) >> _HALF).astype(np.uint32)


@dataclass(frozen=True)
class HashIndex:
    """A multimap from hashes to integers. A stranger matches about once in 2**32 look-ups."""

    buckets: Ragged
    checks: Array

    @classmethod
    def of(cls, keys: Array, values: Array | None = None, *, rough: bool = False) -> Self:
        """`values` defaults to each key's position. A `rough` index is smaller, and errs once in 2**14."""
        size = len(keys) // (4 if rough else 2) + 1
        buckets, checks = _address(keys, size)
        order = Ragged.grouping(buckets, np.arange(len(keys)), size)
        stored = order.values if values is None else values[order.values].astype(np.int32)
        return cls(Ragged(order.starts, stored), checks[order.values].astype(np.uint16 if rough else np.uint32))

    def find_all(self, keys: Array) -> tuple[Array, Array]:
        """For every match, in the keys' order: the key's position and the value."""
        if len(keys) <= _FEW_KEYS:
            return self._find_few(keys.tolist())
        if len(keys) > _MANY_KEYS:
            starts = range(0, len(keys), _MANY_KEYS)
            parts = [self.find_all(keys[start : start + _MANY_KEYS]) for start in starts]
            asked = np.concatenate([places + start for (places, _), start in zip(parts, starts, strict=True)])
            return asked, np.concatenate([values for _, values in parts])
        buckets, checks = _address(keys, len(self.buckets))
        asked, places = self.buckets.locate(buckets)
        (found,) = (self.checks.take(places) == checks.astype(self.checks.dtype).take(asked)).nonzero()
        return asked.take(found), self.buckets.values.take(places.take(found))

    def find(self, keys: Array) -> Array:
        """One value for each key, or -1."""
        asked, values = self.find_all(keys)
        result = np.empty(len(keys), dtype=np.int32)
        result[:] = -1
        result[asked] = values
        return result

    def _find_few(self, keys: list[int]) -> tuple[Array, Array]:
        """As `find_all`, in plain integers: for a few keys, setting up arrays costs more than the search."""
        starts = self.buckets.starts
        checks = self.checks
        size = len(self.buckets)
        stir = int(_STIR)
        wrap = 2**64 - 1
        mask = 256**checks.itemsize - 1
        asked = []
        values = []
        for position, key in enumerate(keys):
            stirred = (key ^ key >> 32) * stir & wrap
            bucket = (stirred >> 32) * size >> 32
            check = stirred & mask
            for place in range(starts.item(bucket), starts.item(bucket + 1)):
                if checks.item(place) == check:
                    asked.append(position)
                    values.append(self.buckets.values.item(place))
        return np.array(asked, dtype=np.int64), np.array(values, dtype=np.int32)


def _address(keys: Array, size: int) -> tuple[Array, Array]:
    stirred = (keys ^ (keys >> _HALF)) * _STIR
    return (((stirred >> _HALF) * np.uint64(size)) >> _HALF).view(np.int64), stirred
