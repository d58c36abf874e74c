"""TF-IDF on letter trigrams and whole words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from spacy_oov.search.names import Name
from spacy_oov.util.arrays import Array, spread
from spacy_oov.util.hashing import Letters, short_hashes
from spacy_oov.util.tf_idf import inverse_frequencies, tf_idf

FEATURES = 1 << 20


def columns_of(keys: Array) -> Array:
    return (short_hashes(keys) % FEATURES).astype(np.int32)


def word_columns(forms: Sequence[str]) -> Array:
    return columns_of(~Letters.of([f" {form} " for form in forms]).whole())


def features(names: Sequence[Name], *, of_documents: bool = False) -> sparse.csr_array:
    """(names, FEATURES): which features each has. A document has only its words, and each as often as it occurs."""
    if of_documents:
        return _word_counts(names)
    pieces = [f" {piece} " for name in names for piece in (*name.forms, *name.codes)]
    letters = Letters.of(pieces)
    sizes = [len(name.forms) + len(name.codes) for name in names]
    owners = np.arange(len(names), dtype=np.int32).repeat(sizes)
    (words, steps) = spread(letters.lengths - 2)
    starts = letters.starts[words] + steps
    columns = columns_of(np.concatenate([letters.span(starts, starts + 3), ~letters.whole()]))
    cells = np.unique(np.concatenate([owners[words], owners]).astype(np.int64) * FEATURES + columns)
    rows = np.searchsorted(cells, np.arange(len(names) + 1) * FEATURES).astype(np.int32)
    layout = np.ones(len(cells), dtype=np.float32), (cells % FEATURES).astype(np.int32), rows
    return sparse.csr_array(layout, shape=(len(names), FEATURES))


def _word_counts(names: Sequence[Name]) -> sparse.csr_array:
    words = [word for name in names for word in (*name.forms, *name.codes)]
    owners = np.arange(len(names), dtype=np.int32).repeat([len(name.forms) + len(name.codes) for name in names])
    layout = np.ones(len(words), dtype=np.float32), (owners, word_columns(words))
    return sparse.csr_array(layout, shape=(len(names), FEATURES))


def rarities(found: sparse.csr_array) -> Array:
    """Each feature's inverse document frequency."""
    return inverse_frequencies(np.bincount(found.indices, minlength=FEATURES), found.shape[0]).astype(np.float16)


def weigh(found: sparse.csr_array, rarity: Array) -> sparse.csr_array:
    """In place, to rows of length 1."""
    owners = np.arange(found.shape[0]).repeat(np.diff(found.indptr))
    found.data = tf_idf(found.data, rarity[found.indices], owners)
    return found
