"""Stage 4: mix each string's readings by their chances."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.vectors.answers import NOTHING, Answer
from spacy_oov.vectors.combiner import with_odds
from spacy_oov.vectors.readings import AS_WRITTEN, Ingredient, Reading
from spacy_oov.vectors.stages.guesser import Guesser

_LIKELY = 0.5  # a reading with a higher chance is the word's main one
_LEAST_WORTH = 0.05  # of a guess, however unsure


class _Meant(NamedTuple):
    """The mix of a word's likely corrections."""

    vector: Array  # of length 1
    length: float  # that of the meant word's vector, so that the typo weighs the same in a text's mean


class Composer:
    def __init__(self, guesser: Guesser) -> None:
        self._fit = guesser.fit
        self._tuning = guesser.fit.tuning
        self._data = guesser.space.data
        self._lexicon_names = guesser.lexicon_names
        self._donor_names = guesser.fit.donor_names

    def compose(self, reading: Reading) -> None:
        """Its answer, but for the confidence. The strings that it needs must have theirs."""
        if reading.concepts:
            reading.answer = self._own_term(reading)
        elif reading.row >= 0:
            reading.answer = self._listed(reading)
        elif reading.guesses is not None:
            reading.answer = self._missing(reading)
        elif any(part.answer.source for part in reading.parts):  # a phrase too long for any evidence of its own
            mean = self._mix_parts(reading)
            reading.answer = Answer(mean * self._fit.table_index.length, "features", 0.0)
            reading.ingredients = [Ingredient("its words", 1, mean)]
        if reading.options:
            reading.answer = reading.answer._replace(options=reading.options)

    def _own_term(self, reading: Reading) -> Answer:
        own = self._fit.own_terms
        concepts = np.array(reading.concepts)
        assert own is not None
        vector = _unit(own.meanings.take(concepts).sum(axis=0)) * self._fit.table_index.length
        rows = [Ingredient("table row", 0, self._data[reading.row])] if reading.row >= 0 else []
        reading.ingredients = Ingredient("own term", 1, vector), *rows
        return Answer(vector, self._lexicon_names[own.sources[concepts[0]]], float(own.confidences[concepts].mean()))

    def _listed(self, reading: Reading) -> Answer:
        row = self._data[reading.row]
        answer = reading.answer
        if reading.typo:
            meant = _mix_corrections(reading)
            if reading.typo < self._tuning.sure_for_rows:
                return self._doubted_row(reading, meant)
            reading.ingredients = Ingredient("spelling", 1, meant.vector), Ingredient("table row", 0, row)
            source = "variant" if reading.is_variant else "revised"
            word = reading.meant[0][0].text
            return Answer(meant.vector * meant.length, source, 0.0, word)
        if reading.is_variant:
            reading.is_unmarked = not self._fit.table_index.has(reading.text)
            return Answer(row if answer.vector is None else answer.vector, "variant", 0.0)
        return answer if answer.source else Answer(row, "table", 1.0)

    def _doubted_row(self, reading: Reading, meant: _Meant) -> Answer:
        row = self._data[reading.row]
        share = with_odds(reading.typo, self._tuning.typo_odds)
        reading.ingredients = Ingredient("spelling", share, meant.vector), Ingredient("table row", 1 - share, row)
        vector = _unit(share * meant.vector + (1 - share) * _unit(row)) * math.sqrt(row @ row)
        return Answer(vector, "variant" if reading.is_variant else "revised", 0.0)

    def _missing(self, reading: Reading) -> Answer:
        guesses = reading.guesses
        assert guesses is not None
        source = guesses.sources[reading.place]
        if source is None:
            return NOTHING
        guess = guesses.vectors[reading.place]
        confidence = guesses.confidences.item(reading.place)
        if reading.typo or reading.split:
            return self._mixed(reading, guess, confidence, source)
        reading.ingredients = [Ingredient(AS_WRITTEN, 1, guess)]
        return Answer(guess * self._fit.table_index.length, source, 0.0, searched=reading.searched)

    def _mixed(self, reading: Reading, guess: Array, guess_confidence: float, source: str) -> Answer:
        """The word as it is written, its corrections and its parts, each by its chance."""
        typo = reading.typo
        split = reading.split_share = self._split_share(reading)
        ingredients = [Ingredient(AS_WRITTEN, self._written_weight(typo, split, guess_confidence), guess)]
        length = self._fit.table_index.length
        if typo:
            meant = _mix_corrections(reading)
            ingredients.append(Ingredient("spelling", typo * self._tuning.typo_odds, meant.vector))
            length += typo * (meant.length - length)
        if split:
            ingredients.append(Ingredient("its words", split, self._mix_parts(reading)))
        reading.ingredients = ingredients
        if typo + split > _LIKELY and source in self._donor_names:
            source = "features"  # a donor lists misspellings and hashtags too, but their vectors do not come from it
        mixed = _weighted_sum([(item.vector, item.weight) for item in ingredients])
        size = math.sqrt(mixed.dot(mixed))
        vector = mixed * (length / size) if size else guess * length
        correction = reading.meant[0][0].text if typo > _LIKELY else None
        return Answer(vector, source, 0.0, correction, split=reading.split, searched=reading.searched)

    def _split_share(self, reading: Reading) -> float:
        """The chance that it is several words, with its odds against the word as written scaled by the tuning."""
        odds = self._tuning.split_odds * (self._tuning.name_odds if reading.text.istitle() else 1)
        if not reading.split or odds == 1:
            return reading.split
        no_typo = 1 - reading.typo
        if_no_typo = min(reading.split / max(no_typo, 1e-9), 1)
        return no_typo * with_odds(if_no_typo, odds)

    def _written_weight(self, typo: float, split: float, confidence: float) -> float:
        """A guess is worth its confidence, where a correction or a part is worth 1."""
        chance = max(1 - typo - split, 0)
        kept = self._tuning.kept_spelling * typo * confidence**3  # the cube leaves a share only to a very sure guess
        return (chance + kept) * max(confidence, _LEAST_WORTH)

    def _mix_parts(self, reading: Reading) -> Array:
        """The unit mean of its words' vectors, as spaCy averages a span."""
        answers = [part.answer for part in reading.parts]
        tuning = self._tuning
        weights = [answer.confidence**0.5 for answer in answers]
        if tuning.rare_parts and " " in reading.text:
            weights = (weights * self._rarities(reading.parts) ** tuning.rare_parts).tolist()
        found = [(a.vector, weight) for a, weight in zip(answers, weights, strict=True) if a.vector is not None]
        mean = _unit(_weighted_sum(found)) if found else np.zeros(self._data.shape[1], dtype=np.float32)
        if reading.text.startswith("@") and self._handle_mark is not None:
            mean = _unit(mean + tuning.handle_mark * self._handle_mark)
        return mean

    def _rarities(self, words: Sequence[Reading]) -> Array:
        index = self._fit.table_index
        entries = index.find([word.answer.correction or word.text for word in words])
        return np.where(entries >= 0, 1.0 + index.log_ranks[entries].astype(float), 1 + math.log(len(index.rows)))

    @cached_property
    def _handle_mark(self) -> Array | None:
        index = self._fit.table_index
        entry = index.find(["@"]).item()
        return None if entry < 0 else _unit(self._data[index.rows[entry]])


def _mix_corrections(reading: Reading) -> _Meant:
    found = [(word.answer.vector, share) for word, share in reading.meant if word.answer.vector is not None]
    lengths = [math.sqrt(vector @ vector) for vector, _ in found]
    weights = [share / max(length, 1e-12) for (_, share), length in zip(found, lengths, strict=True)]
    mixed = np.array(weights, dtype=np.float32) @ [vector for vector, _ in found]
    length = sum(share * length for (_, share), length in zip(found, lengths, strict=True))
    reading.agreement = math.sqrt(mixed @ mixed)
    return _Meant(_unit(mixed), length)


def _weighted_sum(items: list[tuple[Array, float]]) -> Array:
    total = items[0][0] * items[0][1]
    for vector, weight in items[1:]:
        total += vector * weight
    return total


def _unit(vector: Array) -> Array:
    return vector / max(math.sqrt(vector.dot(vector)), 1e-12)
