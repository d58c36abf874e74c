"""Which texts are copies of each other, or nearly so: a reply that quotes a ticket, or one that is sent again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from spacy_oov.util.arrays import Array, ranked, spread
from spacy_oov.util.batches import slices_by_size
from spacy_oov.util.hashing import Letters, short_hashes
from spacy_oov.util.text import fold

_RUN = 5  # letters
_SHORT = 1_000  # characters. A longer text is compared by its runs of words alone
_BITS = 22  # of the column of a run of letters
_LEAST_COSINE = 0.8
# A text is compared with a few of those that share each of its rarest runs:
_KEYS = 6
_NEIGHBOURS = 3
# In a run, and in a text that counts as quoted:
_WORDS = 3
_LEAST_WORDS = 7
_LEAST_INSIDE = 0.8  # the share of such a text's runs that the other has
# It is looked for in so many of the texts that share each of its rarest runs:
_QUOTING_KEYS = 3
_MOST_QUOTING = 40
_CHUNK = 5_000  # texts
_CELLS = 2_000_000
# Texts from a template are each like the next. Such a chain is cut, or it could take in the whole set.
_LARGEST_SHARE = 0.05
_LARGEST_SMALL = 8
_NO_LETTERS = re.compile(r"[\s!-/:-@\[-`{-~]+")
_DIGITS = re.compile(r"\d+")


def near_copies(texts: Sequence[str]) -> Array:
    """Per text: its group's number, from 0. Runs of letters that many texts have, as in a signature, count for little.

    >>> near_copies(["My card has not arrived", "Where is my refund?", "RE: my card has not arrived!"]).tolist()
    [0, 1, 0]
    """
    numbers: dict[str, int] = {}
    picks = [numbers.setdefault(plain_text(text), len(numbers)) for text in texts]
    groups = DisjointSet(range(len(numbers)))
    largest = max(_LARGEST_SHARE * len(numbers), _LARGEST_SMALL)
    distinct = list(numbers)
    for one, other in chain(_renumbered_pairs(distinct), _similar_pairs(distinct), _quoting_pairs(distinct)):
        if groups.subset_size(one) + groups.subset_size(other) <= largest:
            groups.merge(one, other)
    roots: dict[int, int] = {}
    return np.array([roots.setdefault(groups[pick], len(roots)) for pick in picks], dtype=np.int64)


def plain_text(text: str) -> str:
    """Its folded words and numbers, with a space before and after each."""
    return f" {_NO_LETTERS.sub(' ', fold(text)).strip() or text} ".ljust(_RUN)


def _renumbered_pairs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """Texts that differ only in their numbers. Many such come from a template, and the numbers are what they say."""
    families = defaultdict(list)
    for i, text in enumerate(texts):
        if any(map(str.isalpha, text)):
            families[hash(_DIGITS.sub("0", text))].append(i)
    return (pair for family in families.values() if len(family) <= _LARGEST_SMALL for pair in pairwise(family))


def _similar_pairs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """The most alike come first."""
    short = np.flatnonzero([len(text) <= _SHORT for text in texts])
    if len(short) < 2:
        return iter(())
    parts = (short[start : start + _CHUNK].tolist() for start in range(0, len(short), _CHUNK))
    runs = sparse.vstack([_runs([texts[i] for i in part]) for part in parts], format="csr")
    uses = _weigh(runs)
    lengths = np.sqrt(np.add.reduceat(runs.data**2, runs.indptr[:-1]))
    left, right = _candidates(runs, uses)
    cosines = _products(runs, left, right) / (lengths[left] * lengths[right])
    order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= _LEAST_COSINE)]
    return zip(short[left[order]].tolist(), short[right[order]].tolist(), strict=True)


def _quoting_pairs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """A text, and another that has nearly all its runs of words."""
    chosen = np.flatnonzero([text.count(" ") > _LEAST_WORDS for text in texts])
    if len(chosen) < 2:
        return iter(())
    runs = _word_runs([texts[i] for i in chosen.tolist()])
    uses = _weigh(runs)
    totals = np.add.reduceat(runs.data**2, runs.indptr[:-1])
    shared = np.add.reduceat(runs.data**2 * (uses[runs.indices] > 1), runs.indptr[:-1])
    quoted = np.flatnonzero(shared >= _LEAST_INSIDE * totals)
    owners, keys = _rarest_shared(runs[quoted], uses, _QUOTING_KEYS)
    having = runs.tocsc()
    asked, steps = spread(np.minimum(uses[keys], _MOST_QUOTING))
    pairs = quoted[owners[asked]] * len(chosen) + having.indices[having.indptr[keys[asked]] + steps]
    left, right = np.divmod(np.unique(pairs), len(chosen))
    is_inside = (left != right) & (_products(runs, left, right) >= _LEAST_INSIDE * totals[left])
    return zip(chosen[left[is_inside]].tolist(), chosen[right[is_inside]].tolist(), strict=True)


def _weigh(runs: sparse.csr_array) -> Array:
    """In place, by rarity; a run that all texts have weighs next to nothing. Returns how many texts have each."""
    uses = np.bincount(runs.indices, minlength=runs.shape[1])
    # A run that only one text has would else outweigh all that a text shares with its copy.
    runs.data = np.log((runs.shape[0] + 1) / np.maximum(uses - 1, 1)).astype(np.float32)[runs.indices]
    return uses


def _products(runs: sparse.csr_array, left: Array, right: Array) -> Array:
    sizes = np.diff(runs.indptr)
    parts = np.array_split(np.arange(len(left)), int((sizes[left] + sizes[right]).sum()) // _CELLS + 1)
    return np.concatenate([(runs[left[part]] * runs[right[part]]).sum(axis=1) for part in parts])


def _word_runs(texts: list[str]) -> sparse.csr_array:
    owners = []
    keys = []
    for part in slices_by_size(texts, _CHUNK, _CELLS):
        letters = Letters.of(texts[part])
        spaces = np.flatnonzero(letters.codes == ord(" "))
        of_text = letters.starts.searchsorted(spaces, side="right") - 1
        is_whole = of_text[:-_WORDS] == of_text[_WORDS:]
        owners.append((part.start + of_text[:-_WORDS][is_whole]).astype(np.int32))
        keys.append(letters.span(spaces[:-_WORDS][is_whole], spaces[_WORDS:][is_whole]))
    distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
    layout = np.ones(len(columns), dtype=np.float32), (np.concatenate(owners), columns.astype(np.int32))
    return sparse.csr_array(layout, shape=(len(texts), len(distinct)))


def _runs(texts: list[str]) -> sparse.csr_array:
    letters = Letters.of(texts)
    owners, steps = spread(letters.lengths - _RUN + 1)
    starts = letters.starts[owners] + steps
    columns = (short_hashes(letters.span(starts, starts + _RUN)) >> (32 - _BITS)).astype(np.int32)
    places = owners.astype(np.int32), columns
    return sparse.csr_array((np.ones(len(owners), dtype=np.float32), places), shape=(len(texts), 1 << _BITS))


def _rarest_shared(runs: sparse.csr_array, uses: Array, count: int) -> tuple[Array, Array]:
    """Pairs of a text and one of its `count` rarest runs that another text has too."""
    found = []
    for start in range(0, runs.shape[0] + 1, _CHUNK):
        part = runs[start : start + _CHUNK]
        is_shared = uses[part.indices] > 1
        owners = spread(np.diff(part.indptr))[0][is_shared]
        keys = part.indices[is_shared]
        order, ranks = ranked(owners, -uses[keys].astype(np.float64))
        rarest = order[ranks < count]
        found.append((owners[rarest] + start, keys[rarest]))
    owners, keys = map(np.concatenate, zip(*found, strict=True))
    return owners, keys


def _candidates(runs: sparse.csr_array, uses: Array) -> tuple[Array, Array]:
    """Pairs of texts that share a rare run. Those with the same commoner runs too are likeliest to be paired."""
    owners, keys = _rarest_shared(runs, uses, _KEYS)
    order = np.lexsort((runs.indices[runs.indptr[:-1]][owners], keys))
    owners = owners[order].astype(np.int64)
    keys = keys[order]
    pairs = [
        (owners[:-step] * runs.shape[0] + owners[step:])[keys[:-step] == keys[step:]]
        for step in range(1, _NEIGHBOURS + 1)
    ]
    left, right = np.divmod(np.unique(np.concatenate(pairs)), runs.shape[0])
    return left, right
