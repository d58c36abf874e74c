"""The terms of the user's corpus, each placed by its contexts there."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.util.arrays import Array, Quantised, Strings
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import plain
from spacy_oov.vectors.contexts.blend import mixed
from spacy_oov.vectors.contexts.texts import TextSpace
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.readings import Reading

SOURCE = "corpus"


class Moved(NamedTuple):
    """Words as a corpus places them. Each field has an item per word."""

    vectors: Array  # of length 1
    confidences: Array
    shares: Array  # of the contexts in those vectors
    contexts: Array  # what the contexts alone say, in the units of `Space`
    are_named: Array  # is the corpus their source, whatever else knows them?


@dataclass(frozen=True)
class Corpus(ABC):
    @abstractmethod
    def find(self, readings: Sequence[Reading]) -> tuple[Array, Array]:
        """The positions of the composed readings that it has a say in, and their places here."""

    @abstractmethod
    def move(self, readings: Sequence[Reading], places: Array, own: Array, batch: Batch) -> Moved:
        """`own` (n, d) has their vectors without the corpus."""

    @property
    def moves_rows(self) -> bool:
        return False

    def has_phrases(self, keys: Array) -> Array:
        """The positions of those hashes of plain forms that are its phrases'."""
        return np.zeros(0, dtype=np.int64)

    def words(self) -> list[str]:
        """The terms that it holds as text, those that moved most first."""
        return []

    def without_text(self) -> "Corpus":
        return self

    def text_space(self) -> TextSpace | None:
        return None


@dataclass(frozen=True)
class CorpusTerms(Corpus):
    index: HashIndex  # `keys_of` a term -> its place in the next five
    directions: Quantised  # what its contexts say
    shares: Array
    confidences: Array
    has_row: Array
    if_restored: Array  # it shares a row and has no new meaning, so it counts only under `restore_pruned`
    listed: Strings
    texts: TextSpace | None

    @classmethod
    def empty(cls, width: int) -> Self:
        numbers = np.zeros(0, dtype=np.float32)
        flags = np.zeros(0, dtype=bool)
        directions = Quantised.of(numbers.reshape(0, width))
        return cls(HashIndex.of(hashes([])), directions, numbers, numbers, flags, flags, Strings.of([]), None)

    def find(self, readings: Sequence[Reading]) -> tuple[Array, Array]:
        owners, places = self.index.find_all(keys_of([reading.text for reading in readings]))
        found = zip(owners.tolist(), self.if_restored[places].tolist(), strict=True)
        counts = np.array([_may_move(readings[i], if_restored) for i, if_restored in found], dtype=bool)
        return owners[counts], places[counts]

    def move(self, readings: Sequence[Reading], places: Array, own: Array, batch: Batch) -> Moved:
        contexts = self.directions.take(places)
        shares = self.shares[places]
        are_named = (shares > 0.5) | (self.has_row[places] & ~self.if_restored[places])
        return Moved(mixed(own, contexts, shares, batch.space), self.confidences[places], shares, contexts, are_named)

    @property
    def moves_rows(self) -> bool:
        return bool((self.has_row & ~self.if_restored).any())

    def has_phrases(self, keys: Array) -> Array:
        return np.union1d(self.index.find_all(keys)[0], self.index.find_all(~keys)[0])

    def words(self) -> list[str]:
        return self.listed.tolist()

    def without_text(self) -> Corpus:
        return replace(self, listed=Strings.of([]))

    def text_space(self) -> TextSpace | None:
        return self.texts


def keys_of(words: Sequence[str]) -> Array:
    """A word with a capital has another key than one without, since "Box" may have a meaning that "box" has not."""
    keys = hashes([plain(word) for word in words])
    return np.where([word != word.lower() for word in words], ~keys, keys)


def _may_move(reading: Reading, if_restored: bool) -> bool:
    if reading.concepts or (reading.answer.vector is None and reading.guesses is None):
        return False
    return not if_restored or reading.answer.source == "restored"
