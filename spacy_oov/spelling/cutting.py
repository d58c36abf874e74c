"""Cut runs of letters into the likeliest known words, by Viterbi's search on single words' frequencies."""

import math
from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import HashIndex, Letters

_SIZES = np.arange(1, 17)  # of a part
_SKIPPED = -17.0  # the log probability of a letter that belongs to no word, such as German's linking s
_PER_PART = -1.0  # words in a row are likelier than their frequencies say, but so are chance matches


def best_cuts(pieces: Sequence[str], words: HashIndex, log_probs: Array) -> list[list[str]]:
    """`words` leads from a word's hash to its place in `log_probs`. A piece is never its own part."""
    if not pieces:
        return []
    text = "".join(pieces)
    # Per position of `text`: the best score up to it, and the size of the word that ends there; 0 for a skipped letter.
    best = [0.0] + [-math.inf] * len(text)
    sizes = [0] * (len(text) + 1)
    for start, size, score, is_first in _matches(Letters.of(pieces), words, log_probs):
        total = score if is_first else best[start] + score
        end = start + (size or 1)
        if total >= best[end]:
            best[end] = total
            sizes[end] = size
    found = []
    start = 0
    for piece in pieces:
        parts = []
        end = start + len(piece)
        while end > start:
            parts += [text[end - sizes[end] : end]] if sizes[end] else []
            end -= sizes[end] or 1
        found.append(parts[::-1])
        start += len(piece)
    return found


def _matches(letters: Letters, words: HashIndex, log_probs: Array) -> "zip[tuple[int, int, float, bool]]":
    """By start: each known word in the pieces, then the skip of that letter. With: does it open its piece?"""
    owners = letters.owners()
    positions = np.arange(len(owners))
    is_first = letters.starts.take(owners) == positions
    starts, columns = ((letters.ends.take(owners) - positions - is_first)[:, None] >= _SIZES).nonzero()
    found, places = words.find_all(letters.span(starts, starts + columns + 1))
    starts = np.concatenate([starts.take(found), positions])
    sizes = np.concatenate([columns.take(found) + 1, np.zeros_like(positions)])
    scores = np.concatenate([log_probs.take(places).astype(np.float64) + _PER_PART, np.full(len(owners), _SKIPPED)])
    order = starts.argsort(kind="stable")
    return zip(*(column.take(order).tolist() for column in (starts, sizes, scores, is_first.take(starts))), strict=True)
