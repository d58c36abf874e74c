"""Which words go together, for choosing among a token's readings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import hashes, short_hashes
from spacy_oov.util.text import fold, is_letters

BOUNDARY = "."  # stands for the start or end of a sentence or clause
_CLAUSE_MARKS = frozenset(".,!?;:…।،؟")
STEP = 0.1  # of the stored numbers

_LEAST_SHARE = -14.5  # a log probability: a commoner pair would have been listed
_MOST = 4.0  # one neighbour says no more than this, either way


@dataclass(frozen=True)
class WordPairs:
    keys: Array  # sorted `pair_keys`
    information: Array  # per pair: its pointwise mutual information, in steps

    @classmethod
    def empty(cls) -> "WordPairs":
        return cls(np.zeros(0, dtype=np.uint32), np.zeros(0, dtype=np.int8))

    def __len__(self) -> int:
        return len(self.keys)

    def scores(self, pairs: Sequence[tuple[str, str]], known: KnownWords) -> list[float]:
        """How much likelier than chance each pair of folded words is, as a logarithm. 0 if nothing is known."""
        if not len(self) or not pairs:
            return [0.0] * len(pairs)
        keys = pair_keys(pairs)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        found = zip(
            pairs, (self.keys[places] == keys).tolist(), (self.information[places] * STEP).tolist(), strict=True
        )
        return [min(max(value if listed else _unlisted(pair, known), -_MOST), _MOST) for pair, listed, value in found]


def as_neighbour(word: str) -> str:
    """Folded; or `BOUNDARY` for the end of a clause; or "" for a number or a sign, which says nothing."""
    return BOUNDARY if _CLAUSE_MARKS.issuperset(word) else fold(word) if word[-1].isalpha() or is_letters(word) else ""


def pair_keys(pairs: Sequence[tuple[str, str]]) -> Array:
    return short_hashes(hashes([f"{left} {right}" for left, right in pairs]))


def _unlisted(pair: tuple[str, str], known: KnownWords) -> float:
    """Two common words that were never seen together do not go together."""
    if not all(word in known.places for word in pair):
        return 0.0
    return min(_LEAST_SHARE - sum(known.log_probs.item(known.places[word]) for word in pair), 0.0)
