"""A word's confidence: the cosine that its vector is expected to have with the right one. All of it is made here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array, Network
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.combiner import sigmoid
from spacy_oov.vectors.readings import Reading
from spacy_oov.vectors.tuning import Tuning

_FRAGMENT = 1.5  # letters in a part, on average, at which the parts say least of the whole
_WHOLE_WORD = 3.0  # and at which they say most
_LEAST_WORDLIKE = 0.2
_LONG_PART = 8  # letters


@dataclass(frozen=True)
class Confidence:
    network: Network | None = None  # for words that no source knows, which the combiner flatters

    def rate(self, readings: Sequence[Reading], tuning: Tuning, recent: str | None) -> None:
        """Give each composed reading's answer its confidence. `recent` names the shipped donor."""
        for reading in readings:
            if reading.answer.source:
                reading.answer = self._rated(reading, tuning)
        guessed = [reading for reading in readings if is_plain_guess(reading, recent)]
        if guessed and self.network is not None:
            learned = sigmoid(self.network(confidence_cues(guessed))[:, 0])
            for reading, confidence in zip(guessed, learned.tolist(), strict=True):
                reading.answer = reading.answer.with_confidence(confidence)

    def _rated(self, reading: Reading, tuning: Tuning) -> Answer:
        if reading.concepts:
            return reading.answer  # the fit holds one for each concept
        if reading.row >= 0:
            return reading.answer.with_confidence(_of_row(reading, tuning))
        if reading.guesses is None:
            return reading.answer.with_confidence(_of_parts(reading, tuning))
        return reading.answer.with_confidence(_of_missing(reading, tuning))


def overruled(answer: Answer, tuning: Tuning) -> float:
    """Of a mention whose vector is a correction's, where the words around it say that it is no typo."""
    return answer.confidence * tuning.doubtful_correction


def _of_row(reading: Reading, tuning: Tuning) -> float:
    if reading.answer.correction:
        return reading.typo * reading.agreement
    if reading.typo:
        return 1 - reading.typo
    if reading.is_unmarked:
        return tuning.unmarked_confidence
    return 1.0 if reading.is_variant else reading.answer.confidence  # a restored row has its evidence's


def _of_missing(reading: Reading, tuning: Tuning) -> float:
    """Each way to read it, by its chance."""
    assert reading.guesses is not None
    as_written = 1 - reading.typo - reading.split_share
    confidence = as_written * reading.guesses.confidences.item(reading.place)
    if reading.typo:
        worth = 1 if reading.answer.correction else tuning.doubtful_correction
        confidence += reading.typo * reading.agreement * worth
    if reading.split_share:
        confidence += reading.split_share * _of_parts(reading, tuning)
    return min(max(confidence, 0), 1)


def _of_parts(reading: Reading, tuning: Tuning) -> float:
    """A phrase means more than its words, and the more so if they are only fragments."""
    parts = reading.parts
    mean_size = sum(len(part.text) for part in parts) / len(parts)
    wordlike = min(max((mean_size - _FRAGMENT) / (_WHOLE_WORD - _FRAGMENT), _LEAST_WORDLIKE), 1)
    confidence = wordlike * sum(part.answer.confidence for part in parts) / len(parts)
    return confidence * (tuning.compound_confidence if reading.text.isalpha() else tuning.phrase_confidence)


def is_plain_guess(reading: Reading, recent: str | None) -> bool:
    """A plain word that is taken for no typo, and that no source knows but perhaps the recent pack."""
    is_guessed = reading.is_guessed and reading.answer.source in ("features", recent or "features")
    return is_guessed and reading.typo <= 0.5 and reading.text.isalpha()


def confidence_cues(readings: Sequence[Reading]) -> Array:
    """(readings, cues): how each was read, and then all that the combiner saw. They were guessed together."""
    guesses = readings[0].guesses
    assert guesses is not None
    read: list[float] = []
    for reading in readings:
        parts = reading.parts
        shortest = min(_LONG_PART, *(len(part.text) for part in parts)) if parts else 0
        have_rows = all(part.row >= 0 for part in parts) if parts else False
        read += reading.answer.confidence, reading.typo, reading.split
        read += reading.text[0].isupper(), reading.text.isupper(), len(parts), shortest, have_rows
    combined = guesses.described.take([reading.place for reading in readings], axis=0)
    return np.hstack([np.array(read, dtype=np.float32).reshape(len(readings), -1), combined])
