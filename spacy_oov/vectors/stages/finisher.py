"""The end of stage 4, for words without a row: a code's identity, and the corpus's say."""

import hashlib
from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold, is_code
from spacy_oov.vectors.contexts.blend import own_cues
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.readings import Ingredient, Reading
from spacy_oov.vectors.stages.guesser import Guesser

_OVERRULED = 0.5  # with a greater share for its contexts, a word is no longer read as a typo


class Finisher:
    def __init__(self, guesser: Guesser) -> None:
        self._guesser, self._fit = guesser, guesser.fit
        self._corpus = guesser.fit.in_corpus if SOURCE in guesser.sources else None

    def finish(self, readings: Sequence[Reading]) -> None:
        """They have been composed."""
        guessed = [reading for reading in readings if reading.is_guessed]
        if self._fit.tuning.code_identity:
            self._tell_codes_apart([reading for reading in guessed if _is_unknown_code(reading)])
        if self._corpus is not None:
            self._add_contexts([*guessed, *(reading for reading in readings if reading.answer.source == "restored")])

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
