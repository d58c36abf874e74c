"""Which strings are words of a language, and how much use the others have. It holds hashes, and no words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import hashes, short_hashes


def keys_of(words: Sequence[str]) -> Array:
    """In lower case and not folded, since "ss" is no way to spell "ß"."""
    return short_hashes(hashes([word.lower().replace("’", "'") for word in words]))


def key_set(words: Iterable[str]) -> Array:
    return np.unique(keys_of(list(words)))


def among(keys: Array, sorted_keys: Array) -> Array:
    if not len(sorted_keys):
        return np.zeros(len(keys), dtype=bool)
    found: Array = sorted_keys.take(sorted_keys.searchsorted(keys), mode="clip") == keys
    return found


@dataclass(frozen=True)
class WordScores:
    """A number from 0 to 25 for some words, and 0 for all others."""

    keys: Array  # sorted
    tenths: Array

    @classmethod
    def of(cls, scores: Mapping[str, float]) -> Self:
        keys, first = np.unique(keys_of(list(scores)), return_index=True)
        return cls(keys, np.rint(10 * np.array(list(scores.values()))[first]).astype(np.uint8))

    def __call__(self, keys: Array) -> Array:
        if not len(self.keys):
            return np.zeros(len(keys))
        return self.tenths.take(self.keys.searchsorted(keys), mode="clip") * among(keys, self.keys) / 10


@dataclass(frozen=True)
class Dictionary:
    words: Array  # a `key_set`, with every inflection
    camel_case: Array  # those that have a capital inside: "iPhone"
    theirs: Array  # what recurs in the user's corpus
    usage: WordScores  # of other strings: the Zipf frequency, by wordfreq
    jargon: WordScores  # of other strings: log(1 + how often technical manuals have them)
    gaps: float = 0.0  # of the words in running text that are not among the commonest, the share that it lacks

    @classmethod
    def empty(cls) -> Self:
        return cls(key_set([]), key_set([]), key_set([]), WordScores.of({}), WordScores.of({}))

    def has(self, keys: Array) -> Array:
        """Such a word is never respelt."""
        return among(keys, self.words) | among(keys, self.theirs)
