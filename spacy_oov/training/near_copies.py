"""Which texts are copies of each other, or nearly so: a reply that quotes a ticket, or one that is sent again."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from spacy_oov.util.arrays import Array, ranked, spread
from spacy_oov.util.hashing import Letters, short_hashes
from spacy_oov.util.text import fold

_RUN, _LONGEST, _BITS = 5, 1_000, 22  # letters of a run; those of a text that are read; bits of a run's column
_LEAST_COSINE = 0.8
_KEYS, _NEIGHBOURS = 6, 3  # a text is compared with a few of those that share each of its rarest runs
_CHUNK = 5_000
# Texts from a template are each like the next. Such a chain is cut, or it could take in the whole set.
_LARGEST_SHARE, _LARGEST_SMALL = 0.05, 8
_NO_LETTERS, _DIGITS = re.compile(r"[\s!-/:-@\[-`{-~]+"), re.compile(r"\d+")


def near_copies(texts: Sequence[str]) -> Array:
    """Per text: its group's number, from 0. Runs of letters that many texts have, as in a signature, count for little.

    >>> near_copies(["My card has not arrived", "Where is my refund?", "RE: my card has not arrived!"]).tolist()
    [0, 1, 0]
    """
    numbers: dict[str, int] = {}
    picks = [numbers.setdefault(_plain(text), len(numbers)) for text in texts]
    groups, largest = DisjointSet(range(len(numbers))), max(_LARGEST_SHARE * len(numbers), _LARGEST_SMALL)
    for one, other in _similar_pairs(list(numbers)) if len(numbers) > 1 else ():
        if groups.subset_size(one) + groups.subset_size(other) <= largest:
            groups.merge(one, other)
    roots: dict[int, int] = {}
    return np.array([roots.setdefault(groups[pick], len(roots)) for pick in picks], dtype=np.int64)


def _plain(text: str) -> str:
    words = _NO_LETTERS.sub(" ", fold(text[:_LONGEST])).strip()
    return f" {_DIGITS.sub('0', words) if any(map(str.isalpha, words)) else words or text[:_LONGEST]} ".ljust(_RUN)


def _similar_pairs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """The most alike come first."""
    runs = sparse.vstack([_runs(texts[i : i + _CHUNK]) for i in range(0, len(texts), _CHUNK)], format="csr")
    uses = np.bincount(runs.indices, minlength=runs.shape[1])
    # A run that only one text has would else outweigh all that a text shares with its copy.
    runs.data = np.log1p(len(texts) / np.maximum(uses, 2)).astype(np.float32)[runs.indices]
    lengths = np.sqrt(np.add.reduceat(runs.data**2, runs.indptr[:-1]))
    left, right = _candidates(runs, uses)
    parts = (slice(start, start + _CHUNK) for start in range(0, len(left) + 1, _CHUNK))
    cosines = np.concatenate([(runs[left[part]] * runs[right[part]]).sum(axis=1) for part in parts])
    cosines /= lengths[left] * lengths[right]
    order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= _LEAST_COSINE)]
    return zip(left[order].tolist(), right[order].tolist(), strict=True)


def _runs(texts: list[str]) -> sparse.csr_array:
    letters = Letters.of(texts)
    owners, steps = spread(letters.lengths - _RUN + 1)
    starts = letters.starts[owners] + steps
    columns = (short_hashes(letters.span(starts, starts + _RUN)) >> (32 - _BITS)).astype(np.int32)
    places = owners.astype(np.int32), columns
    return sparse.csr_array((np.ones(len(owners), dtype=np.float32), places), shape=(len(texts), 1 << _BITS))


def _candidates(runs: sparse.csr_array, uses: Array) -> tuple[Array, Array]:
    """Pairs of texts that share a rare run. Those with the same commoner runs too are likeliest to be paired."""
    found = []
    for start in range(0, runs.shape[0], _CHUNK):
        part = runs[start : start + _CHUNK]
        is_shared = uses[part.indices] > 1
        owners, keys = spread(np.diff(part.indptr))[0][is_shared], part.indices[is_shared]
        order, ranks = ranked(owners, -uses[keys].astype(np.float64))
        rarest = order[ranks < _KEYS]
        found.append((owners[rarest] + start, keys[rarest]))
    owners, keys = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((runs.indices[runs.indptr[:-1]][owners], keys))
    owners, keys = owners[order].astype(np.int64), keys[order]
    pairs = [
        (owners[:-step] * runs.shape[0] + owners[step:])[keys[:-step] == keys[step:]]
        for step in range(1, _NEIGHBOURS + 1)
    ]
    left, right = np.divmod(np.unique(np.concatenate(pairs)), runs.shape[0])
    return left, right
