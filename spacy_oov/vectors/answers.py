"""What is known of some words' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.spelling.respellings import Searched
from spacy_oov.util.arrays import Array


class Answer(NamedTuple):
    vector: Array | None  # None: the table's own row, if the source is "table", and else no vector
    source: str | None
    confidence: float
    correction: str | None = None  # the word whose vector it mostly has. What users are told is the corrector's
    phrase: str | None = None  # the word itself, if it has a space inside
    options: Sequence[tuple[str, float]] = ()  # the words that it may be meant as, with their chances
    split: float = 0.0  # the chance that it is several words
    searched: Searched | None = None  # what the speller found, so that the corrector need not search again

    def with_confidence(self, confidence: float) -> "Answer":
        return Answer(self[0], self[1], confidence, *self[3:])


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
    def of(cls, answers: Sequence[Answer], width: int) -> Self:
        zeros = np.zeros(width, dtype=np.float32)
        vectors = np.array([zeros if answer.vector is None else answer.vector for answer in answers], np.float32)
        confidences = np.array([answer.confidence for answer in answers], dtype=np.float32)
        return cls(
            vectors.reshape(-1, width), [a.source for a in answers], confidences, [a.correction for a in answers]
        )
