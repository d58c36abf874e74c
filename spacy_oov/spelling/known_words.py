"""The words that people mean: what typos are corrected to, and run-together words are split into."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.cutting import best_cuts
from spacy_oov.util.arrays import Array, Strings
from spacy_oov.util.hashing import HashIndex, Letters, hashes
from spacy_oov.util.text import pieces

_MOST_PIECES = 40
_CUT = range(4, 101)  # the sizes of a piece that is searched for words
_LEAST_MEAN_SIZE = 2.4  # of the words in a marked piece; with shorter ones it is more likely a name


class Split(NamedTuple):
    """A string read as several words."""

    parts: list[str]
    places: list[int]  # per part: its place among the known words, or -1
    pieces: int  # how many parts punctuation, digits and capitals mark off
    skipped: int  # letters


@dataclass(frozen=True)
class KnownWords:
    """The table's commonest words less its misspellings, and the lexicons' words. The commonest comes first."""

    lines: Array  # the folded words, one a line, in UTF-8
    spellings: Strings  # per word: how it is written, or "" if just as it is folded
    entries: Array  # per word: its table entry, or -1
    log_probs: Array
    in_lexicon: Array
    own: Array  # the places of the words in the user's own terms

    @cached_property
    def forms(self) -> Array:
        return np.array(self.lines.tobytes().decode("utf8", "surrogatepass").split("\n"), dtype=object)

    @cached_property
    def places(self) -> dict[str, int]:
        return dict(zip(self.forms.tolist(), range(len(self.forms)), strict=True))

    @cached_property
    def own_places(self) -> frozenset[int]:
        return frozenset(self.own.tolist())

    @cached_property
    def own_forms(self) -> frozenset[str]:
        return frozenset(self.forms[self.own].tolist())

    @cached_property
    def letter_bags(self) -> tuple[Array, Array]:
        """Per word: its length, and `Letters.bags`."""
        parts = (Letters.of(self.forms[i : i + 4_000].tolist()) for i in range(0, len(self.forms) + 1, 4_000))
        lengths, bags = zip(*((part.lengths, part.bags()) for part in parts), strict=True)
        return np.concatenate(lengths), np.concatenate(bags)

    def spelt(self, place: int) -> str:
        return self.spellings[place] or str(self.forms[place])

    def split(self, words: Sequence[str]) -> list[Split]:
        """The likeliest reading of each word as several. A word is never its own part."""
        marked = [pieces(word)[:_MOST_PIECES] for word in words]
        searched = [
            piece
            for word, own in zip(words, marked, strict=True)
            for piece in own
            if len(piece) in _CUT and piece.isalpha() and (len(piece) == len(word) or piece not in self.places)
        ]
        cuts = dict(zip(searched, self.cuts(searched), strict=True))
        return [self._joined(word, own, cuts) for word, own in zip(words, marked, strict=True)]

    def cuts(self, forms: Sequence[str]) -> list[list[str]]:
        """The likeliest known words in each run of letters. Letters that belong to none are left out."""
        return best_cuts(forms, self._by_hash, self.log_probs)

    def _joined(self, word: str, marked: list[str], cuts: dict[str, list[str]]) -> Split:
        parts: list[str] = []
        skipped = 0
        for piece in marked:
            alone = len(piece) == len(word)
            found = cuts.get(piece, []) if alone or piece not in self.places else []
            lost = len(piece) - sum(map(len, found))
            if alone or (not lost and len(piece) > _LEAST_MEAN_SIZE * len(found)):
                parts = parts + found
                skipped = skipped + lost
            else:
                parts.append(piece)
        return Split(parts, [self.places.get(part, -1) for part in parts], len(marked), skipped)

    @cached_property
    def _by_hash(self) -> HashIndex:
        return HashIndex.of(hashes(self.forms.tolist()))
