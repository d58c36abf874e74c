"""The forward pass from strings to vectors: read, induce, revise, compose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy_oov.util.arrays import Array
from spacy_oov.vectors.answers import NOTHING, Answer, Answers
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.readings import AS_WRITTEN, Contribution, Reading, Reason
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.composer import Composer
from spacy_oov.vectors.stages.finisher import Finisher
from spacy_oov.vectors.stages.guesser import Guesser, Purpose
from spacy_oov.vectors.stages.reader import Reader
from spacy_oov.vectors.stages.reviser import Reviser

_CHUNK = 1_024  # words


class Inducer:
    def __init__(self, fit: Fit, data: Array, settings: Settings | None = None) -> None:
        self.fit = fit
        self.settings = settings or Settings()
        fit.check(self.settings)
        self.guesser = Guesser(fit, data, self.settings.sources)
        self.space = self.guesser.space
        self.reader = Reader(self.guesser, self.settings)
        self.reviser = Reviser(self.guesser, self.settings)
        self._composer = Composer(self.guesser)
        self._finisher = Finisher(self.guesser)
        self._moves_rows = self._finisher.moves_rows
        self.changes_rows = self.settings.changes_rows or self._moves_rows
        # Missing words must match the revised rows.
        self._purpose = Purpose.REVISING if "weak" in self.settings.revisions else Purpose.PLAIN

    def may_change(self, row: int) -> bool:
        return self.reviser.may_change(row) or (self._moves_rows and row < len(self.fit.table_index.shared))

    def answers(self, words: Sequence[str], rows: Sequence[int]) -> list[Answer]:
        """`rows` has each word's own, or -1. A missing word below `min_confidence` gets no vector."""
        least = self.settings.min_confidence
        found = zip(
            self._run([Reading(word, Reason.ASKED, row) for word, row in zip(words, rows, strict=True)]),
            rows,
            strict=True,
        )
        return [answer if row >= 0 or answer.confidence >= least else NOTHING for answer, row in found]

    def induce(self, words: Sequence[str]) -> Answers:
        """For words that the table lacks."""
        return Answers.of(self.answers(words, [-1] * len(words)), self.space.data.shape[1])

    def answers_of_any(self, words: Sequence[str]) -> list[Answer]:
        """Whether or not the table has them, and however doubtful."""
        readings = [Reading(word, Reason.ASKED) for word in dict.fromkeys(words)]
        self.reader.find_rows(readings)
        found = dict(zip(dict.fromkeys(words), self._run(readings), strict=True))
        return [found[word] for word in words]

    def vectors_of(self, words: Sequence[str]) -> Answers:
        return Answers.of(self.answers_of_any(words), self.space.data.shape[1])

    def as_written(self, words: Sequence[str]) -> Answers:
        """As `vectors_of`, for words that are known to be no typos."""
        readings = [Reading(word, Reason.ASKED, is_right=True) for word in words]
        self.reader.find_rows(readings)
        return Answers.of(list(self._run(readings)), self.space.data.shape[1])

    def readings(self, words: Sequence[str]) -> Iterator[list[Reading]]:
        """The traces of words that are taken to be missing, a batch at a time."""
        for start in range(0, len(words), _CHUNK):
            readings = [Reading(word, Reason.ASKED) for word in words[start : start + _CHUNK]]
            self._forward(readings)
            yield readings

    def contributions(self, word: str, row: int = -1) -> list[Contribution]:
        """What went into a word's vector, heaviest first, from the trace of its pass."""
        reading = Reading(word, Reason.ASKED, row)
        self._forward([reading], traced=True)
        found = []
        for name, weight, vector in reading.ingredients:
            if name != AS_WRITTEN:
                found.append(Contribution(name, weight, vector))
            elif weight and reading.guesses:
                pieces = reading.guesses.contributions(reading.place)
                found += [replace(piece, weight=piece.weight * weight) for piece in pieces]
        total = sum(abs(item.weight) for item in found)
        return sorted((replace(item, weight=item.weight / total) for item in found), key=lambda item: -item.weight)

    def _run(self, readings: list[Reading]) -> Iterator[Answer]:
        """A trace holds its whole batch's evidence, so each is let go before the next is made."""
        while readings:
            chunk = readings[:_CHUNK]
            readings[:_CHUNK] = []
            self._forward(chunk)
            yield from (reading.answer for reading in chunk)

    def _forward(self, asked: list[Reading], *, traced: bool = False) -> None:
        plan = self.reader.read(asked)

        revised = self.reviser.needs(plan.readings if traced else self.reviser.take_ready(plan.readings))
        for readings, batch in plan.missing:
            self._induce(readings, batch, self._purpose)
        for purpose, readings in revised.items():
            self._induce(readings, self.guesser.batch([reading.text for reading in readings]), purpose)

        for purpose, readings in revised.items():
            self.reviser.revise(readings, purpose)

        for readings in reversed(plan.rounds):
            for reading in readings:
                self._composer.compose(reading)
            self.fit.confidence.rate(readings, self.fit.tuning, self.fit.recent)
            self._finisher.finish(readings)

    def _induce(self, readings: list[Reading], batch: Batch, purpose: Purpose) -> None:
        guesses = self.guesser.guess(batch, purpose)
        for place, reading in enumerate(readings):
            reading.guesses = guesses
            reading.place = place
