"""How a language makes new words, as its word list shows it: its prefixes, its endings and its compounds.

A word that the dictionary lacks is often right, and made just as many of the listed ones are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Prefix

from spacy_oov.spelling.dictionary import WordScores, among, keys_of
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import Letters, short_hashes

_WORDS = 50_000  # the commonest are learned from. A shorter list's counts are scaled up to this
_SHORTEST_STEM = 4
_LONGEST_AFFIX = 3  # of two that alternate
_LEAST_COUNT = 3
_MOST_RELATIVES = 40  # of one stem


class _Cuts(NamedTuple):
    """Every way to cut some words in two."""

    owners: Array
    heads: Array  # short hashes
    tails: Array
    head_is_word: Array
    tail_is_word: Array

    @classmethod
    def of(cls, words: Sequence[str], dictionary: Array) -> Self:
        letters = Letters.of(words)
        owners = letters.owners()
        (positions,) = (np.arange(len(owners)) > letters.starts.take(owners)).nonzero()
        owners = owners.take(positions)
        starts, ends = letters.starts.take(owners), letters.ends.take(owners)
        heads = short_hashes(letters.span(starts, positions))
        tails = short_hashes(letters.span(positions, ends))
        head_is_word = (positions - starts >= _SHORTEST_STEM) & among(heads, dictionary)
        tail_is_word = (ends - positions >= _SHORTEST_STEM) & among(tails, dictionary)
        return cls(owners, heads, tails, head_is_word, tail_is_word)


@dataclass(frozen=True)
class Morphology:
    """A score is log(1 + a count of listed words). `dictionary` is a `key_set`, and words are in lower case."""

    openings: WordScores  # a prefix or a compound's first part: how many words are it and another word
    closings: WordScores  # an ending or a compound's last part, likewise
    alternations: WordScores  # two endings, or two openings: how many pairs of words differ in just those
    compounding: float  # the share of the words that are two words

    @classmethod
    def fit(cls, words: Sequence[str], dictionary: Array) -> Self:
        """`words` come commonest first."""
        words = words[:_WORDS]
        cuts = _Cuts.of(words, dictionary)
        scale = _WORDS / max(len(words), 1)
        alternations = [*_alternations(words, ">"), *_alternations([word[::-1] for word in words], "<")]
        compounds = np.unique(cuts.owners[cuts.head_is_word & cuts.tail_is_word])
        return cls(
            openings=_scores(cuts.heads[cuts.tail_is_word], scale),
            closings=_scores(cuts.tails[cuts.head_is_word], scale),
            alternations=_scores(keys_of(alternations), scale),
            compounding=round(len(compounds) / max(len(words), 1), 3),
        )

    def word_cues(self, words: Sequence[str], dictionary: Array) -> dict[str, Array]:
        """Per word, of its best cut: how usual it is to make a word in that way."""
        cuts = _Cuts.of(words, dictionary)
        openings = self.openings(cuts.heads)
        closings = self.closings(cuts.tails)
        is_compound = cuts.head_is_word & cuts.tail_is_word
        per_cut = {
            "opening and a word": openings * cuts.tail_is_word,
            "a word and a closing": closings * cuts.head_is_word,
            "two words": is_compound,
            "two usual parts": np.minimum(openings, closings) * (cuts.head_is_word | cuts.tail_is_word),
        }
        cues = {name: np.zeros(len(words)) for name in per_cut}
        for name, values in per_cut.items():
            np.maximum.at(cues[name], cuts.owners, values)
        return cues

    def alternation(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """Per pair of words: how usual it is for two right words to differ as these do."""
        at_the_end = keys_of([_difference(one, other, ">") for one, other in pairs])
        at_the_start = keys_of([_difference(one[::-1], other[::-1], "<") for one, other in pairs])
        return np.maximum(self.alternations(at_the_end), self.alternations(at_the_start))


def _alternations(words: Sequence[str], mark: str) -> Iterator[str]:
    """The `_difference` of each two words that have the same stem."""
    endings = defaultdict(list)
    for word in words:
        for size in range(max(len(word) - _LONGEST_AFFIX, _SHORTEST_STEM), len(word) + 1):
            endings[word[:size]].append(word[size:])
    for found in endings.values():
        for one, other in combinations(sorted(found[:_MOST_RELATIVES]), 2):
            if one[:1] != other[:1]:
                yield one + mark + other


def _difference(one: str, other: str, mark: str) -> str:
    """
    >>> _difference("walks", "walked", ">")
    'ed>s'
    """
    stem = Prefix.similarity(one, other)
    return mark.join(sorted([one[stem:], other[stem:]]))


def _scores(keys: Array, scale: float) -> WordScores:
    distinct, counts = np.unique(keys, return_counts=True)
    kept = counts >= _LEAST_COUNT
    return WordScores(distinct[kept], np.rint(10 * np.log1p(scale * counts[kept])).astype(np.uint8))
