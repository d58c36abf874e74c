"""The end of stage 4: a code's identity, and the corpus's say."""

import hashlib
from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold, is_code
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.readings import Ingredient, Reading
from spacy_oov.vectors.stages.guesser import Guesser

_OVERRULED = 0.5  # with a greater share for its contexts, a word is no longer read as a typo


class Finisher:
    def __init__(self, guesser: Guesser) -> None:
        self._guesser = guesser
        self._fit = guesser.fit
        self._corpus = guesser.fit.in_corpus if SOURCE in guesser.sources else None

    @property
    def moves_rows(self) -> bool:
        return self._corpus is not None and self._corpus.moves_rows

    def finish(self, readings: Sequence[Reading]) -> None:
        """They have been composed."""
        guessed = [reading for reading in readings if reading.is_guessed]
        if self._fit.tuning.code_identity:
            self._tell_codes_apart([reading for reading in guessed if _is_unknown_code(reading)])
        if self._corpus is not None and readings:
            self._add_contexts(readings)

    def _tell_codes_apart(self, readings: Sequence[Reading]) -> None:
        if not readings:
            return
        index = self._fit.table_index
        weight = self._fit.tuning.code_identity
        own = unit(np.array([reading.answer.vector for reading in readings]))
        identities = _identities([reading.text for reading in readings], own.shape[1])
        for reading, vector in zip(readings, unit(own + weight * identities) * index.length, strict=True):
            reading.answer = reading.answer._replace(vector=vector)

    def _add_contexts(self, readings: Sequence[Reading]) -> None:
        assert self._corpus is not None
        owners, places = self._corpus.find(readings)
        if not len(owners):
            return
        readings = [readings[i] for i in owners.tolist()]
        own = np.array([_own_vector(reading) for reading in readings])
        moved = self._corpus.move(readings, places, own, self._guesser.batch([reading.text for reading in readings]))
        index = self._fit.table_index
        for i, reading in enumerate(readings):
            answer = reading.answer
            share = moved.shares.item(i)
            if share > _OVERRULED:
                answer = answer._replace(correction=None, options=())
            length = np.linalg.norm(own[i]) if answer.correction else index.length
            is_named = moved.are_named[i] or answer.source in (None, "features", self._fit.recent)
            reading.answer = answer._replace(
                vector=moved.vectors[i] * np.float32(length),
                source=SOURCE if is_named else answer.source,
                confidence=moved.confidences.item(i),
            )
            ingredients = reading.ingredients or [Ingredient("table row", 1, own[i])]
            scale = (1 - share) / max(sum(item.weight for item in ingredients), 1e-9)
            reading.ingredients = [
                *(item._replace(weight=item.weight * scale) for item in ingredients),
                Ingredient("context", share, moved.contexts[i] + index.mean),
            ]


def _own_vector(reading: Reading) -> Array:
    """Without "features" among the sources, a word that only the corpus knows has no vector yet."""
    if reading.answer.vector is not None:
        return reading.answer.vector
    assert reading.guesses is not None
    guess: Array = reading.guesses.vectors[reading.place]
    return guess


def _is_unknown_code(reading: Reading) -> bool:
    return reading.answer.source == "features" and not reading.typo and is_code(reading.text)


def _identities(codes: Sequence[str], width: int) -> Array:
    """(codes, width): a direction drawn from each one's runs of three characters, so that near codes stay near."""
    runs = []
    for code in codes:
        bare = f"^{''.join(filter(str.isalnum, fold(code)))}$"
        runs.append([bare[i : i + 3].encode() for i in range(len(bare) - 2)])
    noise = b"".join(hashlib.shake_128(run).digest(width) for own in runs for run in own)
    sizes = np.array([len(own) for own in runs])
    directions = np.frombuffer(noise, dtype=np.int8).reshape(-1, width) + np.float32(0.5)
    return unit(np.add.reduceat(directions, sizes.cumsum() - sizes))
