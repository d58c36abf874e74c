"""The words that people mean: what typos are corrected to, and run-together words are split into."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_oov.evidence.base import Split
from spacy_oov.util.arrays import Array, Strings
from spacy_oov.util.hashing import Letters
from spacy_oov.util.text import pieces

_MOST_PIECES = 40
_LONGEST_PART, _OPENING = 16, 4
_CUT = range(4, 101)  # the sizes of a piece that is searched for words
_LEAST_MEAN_SIZE = 2.4  # of the words in a marked piece; with shorter ones it is more likely a name
_SKIPPED = -17.0  # the log probability of a letter that belongs to no word, such as German's linking s
_PER_PART = -1.0  # words in a row are likelier than their frequencies say, but so are chance matches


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

    def split(self, word: str) -> Split:
        """The likeliest reading of a word as several. A word is never its own part."""
        marked, parts, skipped = pieces(word)[:_MOST_PIECES], list[str](), 0
        for piece in marked:
            alone = len(piece) == len(word)
            is_cut = (alone or piece not in self.places) and len(piece) in _CUT and piece.isalpha()
            found = self._cut(piece) if is_cut else []
            lost = len(piece) - sum(map(len, found))
            if alone or (not lost and len(piece) > _LEAST_MEAN_SIZE * len(found)):
                parts, skipped = parts + found, skipped + lost
            else:
                parts.append(piece)
        return Split(parts, [self.places.get(part, -1) for part in parts], len(marked), skipped)

    def _cut(self, piece: str) -> list[str]:
        """Viterbi's search, by single words' frequencies. A letter that is no word of its own can be skipped."""
        place_of, scores, longest, size = self.places.get, self._part_scores, self._longest.get, len(piece)
        best, parts = [0.0] + [-math.inf] * size, [""] * (size + 1)  # up to each position, and the word that ends there
        for start in range(size):
            before, reach = best[start], start + longest(piece[start : start + _OPENING], _OPENING - 1)
            for end in range(start + 1, min(reach, size - (not start)) + 1):
                if (place := place_of(part := piece[start:end])) is not None and before + scores[place] >= best[end]:
                    best[end], parts[end] = before + scores[place], part
            if before + _SKIPPED >= best[start + 1]:
                best[start + 1], parts[start + 1] = before + _SKIPPED, ""
        found, end = [], len(piece)
        while end:
            found.append(parts[end])
            end -= len(parts[end]) or 1
        return [part for part in reversed(found) if part]

    @cached_property
    def _longest(self) -> dict[str, int]:
        """A word's first letters -> the size of the longest part that opens so. Most runs of letters open none."""
        return {
            form[:_OPENING]: len(form)
            for form in sorted(self.places, key=len)
            if _OPENING <= len(form) <= _LONGEST_PART
        }

    @cached_property
    def _part_scores(self) -> Sequence[float]:
        return array("d", (self.log_probs.astype(np.float64) + _PER_PART).tobytes())
