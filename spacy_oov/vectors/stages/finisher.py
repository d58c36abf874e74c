"""The end of stage 4, for words without a row: their confidence, their corpus's say, and a code's identity."""

import hashlib
from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold, is_code
from spacy_oov.vectors.combiner import sigmoid
from spacy_oov.vectors.contexts.blend import own_cues
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.stages.guesser import Guesser
from spacy_oov.vectors.stages.readings import Ingredient, Reading

_OVERRULED = 0.5  # with a greater share for its contexts, a word is no longer read as a typo
_LONG_PART = 8  # letters


class Finisher:
    def __init__(self, guesser: Guesser) -> None:
        self._guesser, self._fit = guesser, guesser.fit
        self._corpus = guesser.fit.in_corpus if SOURCE in guesser.sources else None

    def finish(self, readings: Sequence[Reading]) -> None:
        """They have been composed."""
        guessed = [reading for reading in readings if reading.row < 0 and reading.guesses and not reading.concepts]
        self._calibrate([reading for reading in guessed if is_calibrated(reading, self._fit)])
        if self._fit.tuning.code_identity:
            self._tell_codes_apart([reading for reading in guessed if _is_unknown_code(reading)])
        if self._corpus is not None:
            self._add_contexts([*guessed, *(reading for reading in readings if reading.answer.source == "restored")])

    def _calibrate(self, readings: Sequence[Reading]) -> None:
        if readings and (network := self._fit.guess_confidence) is not None:
            confidences = sigmoid(network(confidence_cues(readings))[:, 0]).tolist()
            for reading, confidence in zip(readings, confidences, strict=True):
                reading.answer = reading.answer._replace(confidence=confidence)

    def _tell_codes_apart(self, readings: Sequence[Reading]) -> None:
        if not readings:
            return
        index, weight = self._fit.table_index, self._fit.tuning.code_identity
        own = unit(np.array([reading.answer.vector for reading in readings]))
        identities = _identities([reading.text for reading in readings], own.shape[1])
        for reading, vector in zip(readings, unit(own + weight * identities) * index.length, strict=True):
            reading.answer = reading.answer._replace(vector=vector)

    def _add_contexts(self, readings: Sequence[Reading]) -> None:
        assert self._corpus is not None
        owners, placed = self._corpus.find([reading.text for reading in readings])
        if not (readings := [readings[i] for i in owners.tolist()]):
            return
        space, words = self._guesser.space, [reading.text for reading in readings]
        # Without "features" among the sources, a word that only the corpus knows has no vector yet.
        guesses = [r.guesses.vectors[r.place] if r.guesses else None for r in readings]
        answers = [reading.answer for reading in readings]
        own = np.array([guess if a.vector is None else a.vector for a, guess in zip(answers, guesses, strict=True)])
        cues = own_cues(words, answers, self._guesser.batch(words).in_lexicon.tolist())
        found = self._corpus.blend(own, cues, placed, space)
        for i, (reading, answer) in enumerate(zip(readings, answers, strict=True)):
            share = found.shares.item(i)
            if share > _OVERRULED:
                answer = answer._replace(correction=None, options=())
            length = np.linalg.norm(own[i]) if answer.correction else space.table_index.length
            source = SOURCE if answer.source in (None, "features", self._fit.recent) else answer.source
            vector, confidence = found.vectors[i] * np.float32(length), found.confidences.item(i)
            reading.answer = answer._replace(vector=vector, source=source, confidence=confidence)
            scale = (1 - share) / max(sum(item.weight for item in reading.ingredients), 1e-9)
            reading.ingredients = [
                *(item._replace(weight=item.weight * scale) for item in reading.ingredients),
                Ingredient("context", share, placed.vectors[i] + space.table_index.mean),
            ]


def is_calibrated(reading: Reading, fit: Fit) -> bool:
    """A plain word that is taken for no typo, and that no source knows but perhaps the recent pack."""
    is_guessed = reading.answer.source in ("features", fit.recent or "features")
    return is_guessed and reading.typo <= 0.5 and reading.text.isalpha()


def confidence_cues(readings: Sequence[Reading]) -> Array:
    """(readings, cues): how each was read, and then all that the combiner saw. They were guessed together."""
    guesses, read = readings[0].guesses, list[float]()
    assert guesses is not None
    for reading in readings:
        text, parts = reading.text, reading.parts
        shortest = min(_LONG_PART, *(len(part.text) for part in parts)) if parts else 0
        have_rows = all(part.row >= 0 for part in parts) if parts else False
        read += reading.answer.confidence, reading.typo, reading.split
        read += text[0].isupper(), text.isupper(), len(parts), shortest, have_rows
    combined = guesses.described.take([reading.place for reading in readings], axis=0)
    return np.hstack([np.array(read, dtype=np.float32).reshape(len(readings), -1), combined])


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
