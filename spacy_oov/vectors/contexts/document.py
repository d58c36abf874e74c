"""An unknown word's vector in one document, from the words around its mentions there."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, lengths_of, unit
from spacy_oov.util.text import is_code
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.contexts.blend import Blend, Placed, own_cues
from spacy_oov.vectors.contexts.mapping import VIEWS, ContextMap, Views

WINDOW = 15  # tokens on each side
_MOST_MENTIONS = 30
_UNSURE = 0.5  # a confidence. The blend would hardly move a surer word, so it is not asked
_RARITY_POWER = 1.5  # of a neighbour's weight in a text's mean

Neighbours = Callable[[list[int]], tuple[Array, Array]]  # keys -> their words' vectors and weights


class Mentions(NamedTuple):
    """One word in one document."""

    word: str
    answer: Answer
    keys: Sequence[int]  # of all the document's tokens
    places: Sequence[int]  # the word's own among those


@dataclass(frozen=True)
class InDocument(ABC):
    def word_of(self, written: str) -> str:
        """Mentions that give the same are of one word."""
        return written

    @abstractmethod
    def moves(self, answer: Answer) -> bool:
        """Is a word without a row so little known that its document has a say?"""

    @abstractmethod
    def vectors(self, words: Sequence[Mentions], moving: Collection[int], look_up: Neighbours, space: Space) -> Array:
        """(words, d). The `moving` keys, which are as little known, are no one's neighbours."""


@dataclass(frozen=True)
class Mapped(InDocument):
    mapping: ContextMap
    blend: Blend
    joins_casings: bool = False  # is "Zorbani" the same word as "zorbani"?

    def word_of(self, written: str) -> str:
        return written.lower() if self.joins_casings else written

    def moves(self, answer: Answer) -> bool:
        is_unknown = answer.source == "features" or (answer.source == "recent" and answer.confidence < _UNSURE)
        return is_unknown and not answer.correction

    def vectors(self, words: Sequence[Mentions], moving: Collection[int], look_up: Neighbours, space: Space) -> Array:
        """A code keeps its vector, since two orders are not alike for being complained of alike."""
        own: Array = np.array([word.answer.vector for word in words])
        keys, nearness = nearness_of(((word.keys, word.places[:_MOST_MENTIONS]) for word in words), moving)
        if not keys:
            return own
        counts = np.array([min(len(word.places), _MOST_MENTIONS) for word in words])
        views = views_of(nearness, counts, *look_up(keys), space)
        placed = Placed(self.mapping(views), counts, views.weights[:, 0])
        cues = own_cues([word.word for word in words], [word.answer for word in words], [False] * len(words))
        moved = self.blend(own, cues, placed, space).vectors * lengths_of(own)[:, None]
        stays = (placed.weights == 0) | [is_code(word.word) for word in words]
        return np.where(stays[:, None], own, moved).astype(np.float32)


def nearness_of(
    words: Iterable[tuple[Sequence[int], Sequence[int]]], skipped: Collection[int]
) -> tuple[list[int], sparse.csr_array]:
    """From each word's text and places in it: the neighbours' keys, and (words * views, keys) how near each is."""
    columns: dict[int, int] = {}
    cells: list[tuple[int, int, float]] = []
    row = 0
    for keys, places in words:
        for at in places:
            for other in range(max(at - WINDOW, 0), min(at + WINDOW + 1, len(keys))):
                if keys[other] == keys[at] or keys[other] in skipped:
                    continue
                column = columns.setdefault(keys[other], len(columns))
                cells.append((row, column, abs(other - at) ** -0.5))
                if abs(other - at) == 1:
                    cells.append((row + 1 if other < at else row + 2, column, 1.0))
        row += VIEWS
    rows, picks, values = np.array(cells, dtype=np.float32).reshape(-1, 3).T
    layout = values, (rows.astype(np.int32), picks.astype(np.int32))
    return list(columns), sparse.csr_array(layout, shape=(row, len(columns)))


def views_of(nearness: sparse.csr_array, counts: Array, vectors: Array, weights: Array, space: Space) -> Views:
    """`vectors` and `weights` are the neighbours'. In the window, a rare word counts for more."""
    has_vector = lengths_of(vectors) > 0
    in_window = np.arange(nearness.shape[0]).repeat(np.diff(nearness.indptr)) % VIEWS == 0
    worth = np.where(in_window, weights[nearness.indices] ** _RARITY_POWER, 1) * has_vector[nearness.indices]
    weighted = sparse.csr_array((nearness.data * worth, nearness.indices, nearness.indptr), nearness.shape, np.float32)
    sums = weighted @ (unit(vectors) - space.table_index.mean)
    return Views(sums.reshape(len(counts), VIEWS, -1), weighted.sum(axis=1).reshape(-1, VIEWS), counts)
