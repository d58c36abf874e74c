"""The words of the user's corpus, each placed by its contexts there."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy_oov.util.arrays import Array, Quantised
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import fold
from spacy_oov.vectors.contexts.blend import Blend, Placed

SOURCE = "corpus"


@dataclass(frozen=True)
class InCorpus:
    """It holds those that have no row of their own."""

    index: HashIndex  # a folded word -> its place in the rest
    vectors: Quantised
    counts: Array
    weights: Array
    blend: Blend

    def find(self, words: Sequence[str]) -> tuple[Array, Placed]:
        """The positions of the words that it has, and their contexts."""
        owners, found = self.index.find_all(hashes([fold(word) for word in words]))
        return owners, Placed(self.vectors.take(found), self.counts[found], self.weights[found])
