"""The lexicons, joined into one graph over the table's entries."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.glosses import is_content
from spacy_oov.sources.knowledge.lexicon import Lexicon
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import pieces, plain

_PHRASE = 0.3  # a phrase's words together, against a word that the table has


class Graph:
    """Lexicons side by side, with synsets and words numbered across them all. Used only in fitting."""

    def __init__(self, lexicons: Sequence[Lexicon], table_index: TableIndex) -> None:
        self.lexicons = lexicons
        self.table_index = table_index
        self.first_synsets = np.cumsum([0, *(len(lexicon.ids) for lexicon in lexicons)])
        self.size = int(self.first_synsets[-1])
        self.words = [word for lexicon in lexicons for word in lexicon.words.tolist()]
        self.forms = [plain(word) for word in self.words]
        self.keys = hashes(self.forms)
        self.entries = table_index.forms.find(self.keys)
        first_words = np.cumsum([0, *(len(lexicon.words) for lexicon in lexicons)])
        placed = list(zip(lexicons, self.first_synsets, first_words, strict=False))

        # One item per sense, that is, per lemma of a synset.
        self.synsets = np.repeat(np.arange(self.size), np.concatenate([x.members.sizes for x in lexicons]))
        self.lemmas = np.concatenate([x.members.values + word for x, _, word in placed])
        ranks = np.concatenate([x.sense_ranks for x in lexicons])
        counts = np.concatenate([x.sense_counts for x in lexicons])
        # How often a sense is meant, from its count in a tagged corpus and its rank; and its share of its word.
        self.usage = (1.0 + counts) ** 0.7 / (1.0 + ranks) ** 0.5
        _, spelling = np.unique(self.keys[self.lemmas], return_inverse=True)
        self.shares = self.usage / np.bincount(spelling, self.usage)[spelling]

        self.edges = np.concatenate([x.edges + np.array([synset, synset, 0]) for x, synset, _ in placed])
        self.exceptions = np.concatenate([x.exceptions + word for x, _, word in placed])
        self.misspellings = np.concatenate([x.misspellings + word for x, _, word in placed])
        self.gloss_synsets = np.repeat(np.arange(self.size), np.concatenate([x.glosses.sizes for x in lexicons]))
        self.gloss_words = np.concatenate([x.glosses.values + word for x, _, word in placed])

    @cached_property
    def word_entries(self) -> sparse.csr_array:
        """(words, entries): a word's own entry or, for a phrase that the table lacks, those of its parts."""
        known = np.flatnonzero(self.entries >= 0)
        phrases = [i for i in np.flatnonzero(self.entries < 0).tolist() if not self.forms[i].isalpha()]
        parts = [(i, part) for i in phrases for part in pieces(self.forms[i]) if is_content(part)]
        owners = np.array([i for i, _ in parts], dtype=np.int64)
        entries = self.table_index.forms.find(hashes([part for _, part in parts]))
        owners = owners[entries >= 0]
        entries = entries[entries >= 0]
        weights = np.concatenate([np.ones(len(known)), _PHRASE / np.bincount(owners)[owners]])
        places = np.concatenate([known, owners]), np.concatenate([self.entries[known], entries])
        return _frozen(sparse.csr_array((weights, places), shape=(len(self.words), len(self.table_index.rows))))

    @cached_property
    def member_entries(self) -> sparse.csr_array:
        """(synsets, entries): a synset's lemmas, each weighted by the share of its use that this sense has."""
        weights = self.shares**0.7
        members = sparse.csr_array((weights, (self.synsets, self.lemmas)), shape=(self.size, len(self.words)))
        return _frozen(members @ self.word_entries)

    def lemmas_of(self, source: int, least_usage: float = 0.0) -> Array:
        """The distinct words that one lexicon has as lemmas."""
        senses = slice(*self.synsets.searchsorted(self.first_synsets[source : source + 2]))
        return np.unique(self.lemmas[senses][self.usage[senses] > least_usage])

    def links(self, forwards: dict[int, float], backwards: dict[int, float]) -> sparse.csr_array:
        """(synsets, synsets): edges weighted by relation, read from the origin and from the target."""
        origins, targets, relations = self.edges.T
        total = sparse.csr_array((self.size, self.size))
        for weights, places in ((forwards, (origins, targets)), (backwards, (targets, origins))):
            strengths = np.array([weights.get(relation, 0.0) for relation in range(relations.max(initial=0) + 1)])
            total += sparse.csr_array((strengths[relations], places), shape=total.shape)
        total.eliminate_zeros()
        return total


def _frozen(matrix: sparse.csr_array) -> sparse.csr_array:
    """For threads to share. SciPy sorts a matrix in place when it sees fit, which corrupts memory if one is reading."""
    matrix.sum_duplicates()
    for array in (matrix.data, matrix.indices, matrix.indptr):
        array.setflags(write=False)
    return matrix
