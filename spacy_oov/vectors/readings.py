"""How a string is read, and the trace that the four stages leave on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.respellings import Searched
from spacy_oov.util.arrays import Array
from spacy_oov.vectors.answers import NOTHING, Answer
from spacy_oov.vectors.estimates import Estimates
from spacy_oov.vectors.evidence.base import Batch, Slot


class Reason(Enum):
    """Why a string is read. Each needs only strings of a later reason, so reading comes to an end."""

    ASKED = auto()
    PART = auto()  # of a string that was asked for: it may be a hashtag itself
    PLAIN = auto()  # of a part: if the table lacks it, it is taken as it is written
    MEANT = auto()  # a correction that has a row, which is trusted


class Ingredient(NamedTuple):
    name: str
    weight: float
    vector: Array


AS_WRITTEN = "as written"  # the ingredient that comes from the evidence about the word itself


@dataclass(frozen=True)
class Contribution:
    evidence: str
    weight: float  # its share of all the evidence's pull; a negative one pushes away
    vector: Array  # what this evidence alone would have given


@dataclass(frozen=True)
class Guesses:
    """For each word of a batch."""

    batch: Batch
    vectors: Array  # of length 1
    confidences: Array
    sources: list[str | None]  # the last lexicon that knows it, or else the last other source that does
    slots: Sequence[Slot]
    estimates: Estimates
    pulls: Array  # (words, slots): each estimate's weight times its length
    described: Array  # (words, inputs): what the combiner saw

    def contributions(self, word: int) -> list[Contribution]:
        pulls = self.pulls[word]
        mean = self.batch.space.table_index.mean
        return [
            Contribution(self.slots[slot].name, float(pulls[slot] / np.abs(pulls).sum()), vector + mean)
            for slot, vector in self.estimates.of(word).items()
            if pulls[slot]
        ]


@dataclass(slots=True, eq=False)
class Reading:
    text: str
    reason: Reason
    row: int = -1  # its own, or that of the table word that it is a variant of
    is_right: bool = False  # its document says that it is no typo
    # Stage 1, read.
    is_variant: bool = False
    is_unmarked: bool = False  # the variant differs by accents
    searched: Searched | None = None
    concepts: Sequence[int] = ()  # that it names in the user's own terms
    options: Sequence[tuple[str, float]] = ()  # every known word that it may be meant as, with the chance
    typo: float = 0.0  # the chance that it is misspelt; 0 if too low to matter
    meant: Sequence[tuple["Reading", float]] = ()  # the likeliest first, each with its share of that chance
    split: float = 0.0  # the chance that it is several words
    parts: Sequence["Reading"] = ()
    # Stage 2, induce.
    guesses: Guesses | None = None
    place: int = -1  # in those
    # Stages 3 and 4, revise and compose.
    agreement: float = 0.0  # of the mix of its corrections: the likely cosine with the word that was meant
    split_share: float = 0.0  # of its parts, in its vector
    answer: Answer = NOTHING
    ingredients: Sequence[Ingredient] = ()

    @property
    def keeps_row(self) -> bool:
        """An own term or a misspelling has no use for its row."""
        return self.row >= 0 and not self.concepts and not self.typo

    @property
    def is_guessed(self) -> bool:
        """Its vector comes from the evidence about it, and from no row or own term."""
        return self.row < 0 and self.guesses is not None and not self.concepts
