"""What is known of some words' vectors."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.util.arrays import Array


class Answer(NamedTuple):
    vector: Array | None  # None: the table's own row, if the source is "table", and else no vector
    source: str | None
    confidence: float
    correction: str | None = None
    phrase: str | None = None  # the word itself, if it has a space inside


TABLE = Answer(None, "table", 1.0)
NOTHING = Answer(None, None, 0.0)


@dataclass(frozen=True)
class Answers:
    """One item per word in each field. A word without a vector has zeros, the source None and a confidence of 0."""

    vectors: Array
    sources: list[str | None]
    confidences: Array
    corrections: list[str | None]  # the word that was meant, for one that is taken to be misspelt

    @classmethod
    def empty(cls, size: int, width: int) -> Self:
        return cls(np.zeros((size, width), np.float32), [None] * size, np.zeros(size, np.float32), [None] * size)

    def put(self, places: Array, other: "Answers") -> None:
        self.vectors[places], self.confidences[places] = other.vectors, other.confidences
        for place, source, correction in zip(places.tolist(), other.sources, other.corrections, strict=True):
            self.sources[place], self.corrections[place] = source, correction
