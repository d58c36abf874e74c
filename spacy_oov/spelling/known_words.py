"""The words that people mean: what typos are corrected to, and run-together words are split into."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_oov.evidence.base import Split
from spacy_oov.util.arrays import Array, Strings, spread
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.util.text import pieces

_MOST_PIECES = 40
_LONGEST_PART = 16
_CUT = range(4, 101)  # the sizes of a piece that is searched for words
_LEAST_MEAN_SIZE = 2.4  # of the words in a marked piece; with shorter ones it is more likely a name
_SKIPPED = -17.0  # the log probability of a letter that belongs to no word, such as German's linking s
_PER_PART = -1.0  # words in a row are likelier than their frequencies say, but so are chance matches


@dataclass(frozen=True)
class KnownWords:
    """The table's commonest words less its misspellings, and the lexicons' words. The commonest comes first."""

    lines: Array  # the folded words, one a line, in UTF-8
    index: HashIndex  # a folded word -> its place
    spellings: Strings  # per word: how it is written, or "" if just as it is folded
    entries: Array  # per word: its table entry, or -1
    log_probs: Array
    in_lexicon: Array

    @cached_property
    def forms(self) -> Array:
        return np.array(self.lines.tobytes().decode("utf8", "surrogatepass").split("\n"), dtype=object)

    @cached_property
    def letter_bags(self) -> tuple[Array, Array]:
        """Per word: its length, and `Letters.bags`."""
        parts = (Letters.of(self.forms[i : i + 4_000].tolist()) for i in range(0, len(self.forms) + 1, 4_000))
        lengths, bags = zip(*((part.lengths, part.bags()) for part in parts), strict=True)
        return np.concatenate(lengths), np.concatenate(bags)

    def spelt(self, places: Array) -> list[str]:
        return [own or form for own, form in zip(self.spellings.take(places), self.forms[places], strict=True)]

    def split(self, words: Sequence[str]) -> list[Split]:
        """The likeliest reading of each word as several. A word is never its own part."""
        marked = [pieces(word)[:_MOST_PIECES] for word in words]
        flat = [piece for found in marked for piece in found]
        letters = Letters.of(flat)
        places = self.index.find(letters.whole()).tolist()
        alone = [len(piece) == len(word) for word, found in zip(words, marked, strict=True) for piece in found]
        chosen = [
            i for i, piece in enumerate(flat) if (alone[i] or places[i] < 0) and len(piece) in _CUT and piece.isalpha()
        ]
        owners, starts, ends, part_places = self._cut(letters, np.array(chosen, dtype=np.int64))
        firsts = owners.searchsorted(np.arange(len(flat) + 1)).tolist()
        lost = (letters.lengths - np.bincount(owners, ends - starts, len(flat))).astype(np.int64).tolist()
        texts = [
            flat[i][start:end] for i, start, end in zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
        ]
        cut_places, splits, at = part_places.tolist(), [], 0
        for found in marked:
            parts, known, skipped = [], [], 0
            for i, piece in enumerate(found, at):
                first, stop = firsts[i], firsts[i + 1]
                if alone[i] or (not lost[i] and len(piece) > _LEAST_MEAN_SIZE * (stop - first)):
                    parts += texts[first:stop]
                    known += cut_places[first:stop]
                    skipped += lost[i]
                else:
                    parts.append(piece)
                    known.append(places[i])
            splits.append(Split(parts, known, len(found), skipped))
            at += len(found)
        return splits

    def _cut(self, letters: Letters, chosen: Array) -> tuple[Array, Array, Array, Array]:
        """Viterbi's search, by single words' frequencies. Each part's piece, start, end and place, in reading order."""
        if not len(chosen):
            return chosen, chosen, chosen, chosen
        lengths = letters.lengths.take(chosen)
        owners, lasts = spread(lengths)
        at, back = spread(np.minimum(lasts + (lasts + 1 < lengths.take(owners)), _LONGEST_PART))
        stops = (letters.starts.take(chosen).take(owners) + lasts + 1).take(at)
        asked, places = self.index.find_all(letters.span(stops - back - 1, stops))
        at = at.take(asked)
        owners, ends, sizes = owners.take(at), lasts.take(at) + 1, back.take(asked) + 1

        # scores[end, size - 1, piece]. A letter that is no word of its own can still be skipped.
        longest = max(lengths.tolist())
        scores = np.full((longest + 1, _LONGEST_PART, len(chosen)), -np.inf, dtype=np.float32)
        scores[:, 0] = _SKIPPED
        scores[ends, sizes - 1, owners] = found = self.log_probs.take(places).astype(np.float32) + _PER_PART
        scores[:, 0] = np.maximum(scores[:, 0], _SKIPPED)
        best = np.zeros((longest + 1, len(chosen)), dtype=np.float32)
        for end in range(1, longest + 1):
            options = scores[end, :end]
            options += best[end - 1 :: -1][: len(options)]
            np.maximum.reduce(options, out=best[end])
        taken = np.zeros(best.shape, dtype=np.int64)
        position, everyone = lengths, np.arange(len(chosen))
        while np.count_nonzero(position):
            taken[position, everyone] = step = np.minimum(scores[position, :, everyone].argmax(axis=1) + 1, position)
            position = position - step
        (used,) = ((taken[ends, owners] == sizes) & ((sizes > 1) | (found > _SKIPPED))).nonzero()
        return chosen.take(owners.take(used)), (ends - sizes).take(used), ends.take(used), places.take(used)
