"""Stage 3: blend the rows that are needed with the evidence about their words."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.util.arrays import Array, dots, lengths_of, unit
from spacy_oov.util.text import fold, is_wordlike
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.readings import AS_WRITTEN, Guesses, Ingredient, Reading
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.guesser import Guesser, Purpose

_LEAST_WEIGHT = 0.02  # below this, a row is left exactly as it is
_SHORT = 3  # letters


class Reviser:
    """It restores the shared rows of a pruned table, and improves weak rows."""

    def __init__(self, guesser: Guesser, settings: Settings) -> None:
        self._guesser = guesser
        self._fit = guesser.fit
        self._data = guesser.space.data
        self._revisions = settings.revisions
        self._restoring = settings.restores
        self._chat = self._fit.speller.chat
        is_usual = "weak" in settings.revisions and settings.restores and settings.sources is None
        self._ready = self._fit.revised_rows if is_usual else None

    def may_change(self, row: int) -> bool:
        return row < len(self._fit.table_index.shared) and (bool(self._revisions) or self._is_restored(row))

    def take_ready(self, readings: Sequence[Reading]) -> Sequence[Reading]:
        """Answer for the rows that the fit has revised already, and return the other readings."""
        if self._ready is None:
            return readings
        listed = [reading for reading in readings if reading.keeps_row and not reading.is_variant]
        rows = np.array([reading.row for reading in listed], dtype=np.int64)
        taken = set()
        for i, answer in self._ready.find([reading.text for reading in listed], rows, self._data).items():
            listed[i].answer = answer
            taken.add(listed[i])
        return [reading for reading in readings if reading not in taken]

    def needs(self, readings: Sequence[Reading]) -> dict[Purpose, list[Reading]]:
        """Those whose rows are to be blended with evidence."""
        needed: dict[Purpose, list[Reading]] = {}
        is_weak = "weak" in self._revisions
        index = self._fit.table_index
        if not self._restoring and not is_weak:
            return needed
        listed = [reading for reading in readings if reading.keeps_row]
        is_owner = np.zeros(len(listed), dtype=bool)
        if self._restoring and index.owners is not None and listed:
            is_owner = index.owners[index.find([reading.text for reading in listed])]
        for reading, owns in zip(listed, is_owner.tolist(), strict=True):
            if not reading.is_variant and not owns and self._is_restored(reading.row):
                needed.setdefault(Purpose.RESTORING, []).append(reading)
            elif is_weak and is_wordlike(form := fold(reading.text)) and form not in self._chat:
                needed.setdefault(Purpose.REVISING, []).append(reading)
        return needed

    def revise(self, readings: Sequence[Reading], purpose: Purpose) -> None:
        guesses = readings[0].guesses
        rows = self._data[[reading.row for reading in readings]]
        assert guesses is not None
        if purpose == Purpose.REVISING:
            self._blend(readings, rows, guesses, self._weights(guesses), "revised")
        elif self._fit.table_index.owners is None:
            self._restore(readings, rows, guesses)
        else:  # the row is a near neighbour's, and so worth much
            weights = np.maximum(self._weights(guesses) / self._fit.tuning.borrowed_row, _LEAST_WEIGHT)
            self._blend(readings, rows, guesses, weights, "restored")

    def _is_restored(self, row: int) -> bool:
        """Do different words have this row's vector, as in a pruned table, and is that to be undone?"""
        shared = self._fit.table_index.shared
        return self._restoring and row < len(shared) and bool(shared[row])

    def _restore(self, readings: Sequence[Reading], rows: Array, guesses: Guesses) -> None:
        """The less the evidence knows of a word, the more its shared row counts."""
        index = self._fit.table_index
        tuning = self._fit.tuning
        weights = tuning.shared_row / (2 * np.maximum(guesses.confidences, tuning.least_confidence))
        vectors = unit(guesses.vectors + (unit(rows) - index.mean) * weights[:, None]) * index.length
        for i, reading in enumerate(readings):
            reading.answer = Answer(vectors[i], "restored", guesses.confidences.item(i))
            reading.ingredients = (
                Ingredient("table row", weights.item(i), rows[i]),
                Ingredient(AS_WRITTEN, 1, guesses.vectors[i]),
            )

    def _blend(self, readings: Sequence[Reading], rows: Array, guesses: Guesses, weights: Array, source: str) -> None:
        """A name is revised by donors alone: "Trump" and "Apple" learn nothing from a lexicon or from letters."""
        evidence = guesses.vectors.copy()
        (names, donated) = self._guesser.names(guesses.batch)
        evidence[names] = donated
        veto = self._fit.tuning.row_veto
        if veto:
            # A lexicon or the letters know a short string mostly by chance: "u" is seldom uranium.
            trust = np.clip(dots(unit(rows), evidence) / veto, 0, 1) ** 4
            weights *= np.where(guesses.batch.letters.lengths <= _SHORT, trust, 1)
        damping = self._fit.tuning.row_sharpening * weights / (1 + weights)
        damping[names] = 0
        vectors = unit(self._guesser.space.sharpened(unit(rows), damping) + weights[:, None] * evidence)
        vectors *= lengths_of(rows)[:, None]
        origins = dict.fromkeys(names.tolist(), ", ".join(self._fit.donor_names))
        for i in (weights >= _LEAST_WEIGHT).nonzero()[0].tolist():
            added = Ingredient(origins.get(i, AS_WRITTEN), weights.item(i), evidence[i])
            readings[i].answer = Answer(vectors[i], source, 1.0 if source == "revised" else guesses.confidences.item(i))
            readings[i].ingredients = Ingredient("table row", 1, rows[i]), added

    def _weights(self, guesses: Guesses) -> Array:
        """The evidence's, against a row's weight of 1. It grows with rarity, and with the noise in rows that rare."""
        tuning = self._fit.tuning
        curve = self._fit.row_noise
        index = self._fit.table_index
        entries = index.find(guesses.batch.words)
        log_ranks = index.log_ranks[entries].astype(np.float64)
        rarity = 1 / (1 + tuning.revision_rank * np.exp(-log_ranks))
        noise = np.interp(log_ranks, curve.inputs, curve.outputs) if curve else 1
        return (tuning.revision * rarity * noise * guesses.confidences * (entries >= 0)).astype(np.float32)
