"""Vectors for words that have a row, where the row is not the best that can be had.

In order of precedence: the user's own terms, misspellings, shared rows of a pruned table, and weak rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.evidence.base import Batch
from spacy_oov.induction.answers import Answers
from spacy_oov.induction.corrections import corrections_of
from spacy_oov.induction.guesser import Contribution, Guesser
from spacy_oov.induction.settings import Settings
from spacy_oov.util.arrays import Array, lengths_of, unit
from spacy_oov.util.text import fold, is_wordlike

_CHUNK = 1_024  # words
_LEAST_WEIGHT = 0.02  # below this, a row is left exactly as it is


class Reviser:
    """`induce` gives vectors to corrections that the table lacks."""

    def __init__(self, guesser: Guesser, settings: Settings, induce: Callable[[Sequence[str]], Array]) -> None:
        self._guesser, self._fit, self._data, self._induce = guesser, guesser.fit, guesser.space.data, induce
        self._revisions, self._restoring = settings.revisions, settings.restore_pruned
        self._own = self._fit.own_terms if "own" in self._revisions else None
        self._own_sources = set(np.flatnonzero(guesser.lexicons).tolist())
        if self._revisions and self._fit.speller is None:
            raise InputError(
                "`revise` needs a fit of format 2, and this pipeline has one of format 1. Fit anew from the "
                "pipeline that it was made from, with the same knowledge and corpus: "
                "`spacy-oov fit MODEL OUT --revise`."
            )

    def may_change(self, row: int) -> bool:
        return row < len(self._fit.table_index.shared) and (bool(self._revisions) or self.is_restored(row))

    def is_restored(self, row: int) -> bool:
        """Do different words have this row's vector, as in a pruned table, and is that to be undone?"""
        shared = self._fit.table_index.shared
        return self._restoring and row < len(shared) and bool(shared[row])

    def revise(self, words: Sequence[str], rows: Array, *, typos: bool = True) -> Answers:
        """A word that keeps its row has the source "table"."""
        size = len(words)
        answers = Answers(self._data[rows], ["table"] * size, np.ones(size, dtype=np.float32), [None] * size)
        if not self._revisions and not self._restoring:
            return answers
        left = self.apply_own_terms(words, np.arange(size), answers)
        for start in range(0, len(left), _CHUNK):
            chosen = left[start : start + _CHUNK]
            if typos and "typos" in self._revisions:
                chosen = self._correct(words, chosen, answers)
            restored = np.array([self.is_restored(row) for row in rows[chosen].tolist()], dtype=bool)
            self._restore(words, chosen[restored], answers)
            if "weak" in self._revisions:
                self._blend(words, chosen[~restored], answers)
        return answers

    def variants(self, words: Sequence[str], entries: Array) -> Answers:
        """Missing words that differ from table words only in case or letters. A misspelt row is never passed on."""
        size, rows = len(words), self._fit.table_index.rows[entries]
        answers = Answers(self._data[rows], ["variant"] * size, np.ones(size, dtype=np.float32), [None] * size)
        unmarked = self._guesser.batch(words).masked < 0
        answers.confidences[unmarked] = self._fit.tuning.unmarked_confidence
        left = np.arange(size) if self._fit.speller is None else self._correct(words, np.arange(size), answers, entries)
        if "weak" in self._revisions:
            confidences = answers.confidences.copy()
            self._blend(words, left, answers)
            answers.confidences[:] = confidences
        return replace(answers, sources=["variant"] * size)

    def apply_own_terms(self, words: Sequence[str], chosen: Array, answers: Answers) -> Array:
        """Answer for those of the `chosen` words that are the user's own terms. Returns the others."""
        if (own := self._own) is None:
            return chosen
        left = []
        for i in chosen.tolist():
            if concepts := own.find(words[i], self._own_sources):
                answers.vectors[i] = (
                    unit(own.meanings.take(np.array(concepts)).sum(axis=0)) * self._fit.table_index.length
                )
                answers.sources[i] = self._guesser.lexicon_names[own.sources[concepts[0]]]
                answers.confidences[i] = own.confidences[concepts].mean()
            else:
                left.append(i)
        return np.array(left, dtype=np.int64)

    def meant_vectors(self, places: Array) -> Array:
        """The vectors of some known words, as they are after revision."""
        known = self._fit.known_words
        assert known is not None
        entries, words = known.entries[places], known.spelt(places)
        vectors = np.empty((len(places), self._data.shape[1]), dtype=np.float32)
        listed, missing = np.flatnonzero(entries >= 0), np.flatnonzero(entries < 0)
        rows = self._fit.table_index.rows[entries[listed]]
        vectors[listed] = self.revise([words[i] for i in listed.tolist()], rows, typos=False).vectors
        if len(missing):
            vectors[missing] = self._induce([words[i] for i in missing.tolist()])
        return vectors

    def own_contributions(self, word: str) -> list[Contribution]:
        answers = Answers.empty(1, self._data.shape[1])
        if len(self.apply_own_terms([word], np.arange(1), answers)):
            return []
        return [Contribution("own term", 1.0, answers.vectors[0])]

    def contributions(self, word: str, row: int) -> list[Contribution]:
        """The evidence behind a table word's new vector, with its row as one piece."""
        answers, restoring = self.revise([word], np.array([row])), self.is_restored(row)
        outvoted = [Contribution("table row", 0.0, self._data[row])]
        if own := self.own_contributions(word):
            return own + outvoted
        if answers.corrections[0]:
            return [Contribution("spelling", 1.0, answers.vectors[0]), *outvoted]
        batch = self._guesser.batch([word])
        found = self._guesser.contributions(word, restoring=restoring, revising=not restoring)
        if restoring:
            share = 1 / (1 + self._shared_row_weights(self._guesser.guess(batch, restoring=True)[1]).item())
        else:
            mixed, weights, names = self._evidence(batch)
            share = 1 - 1 / (1 + weights.item())
            found = [Contribution(", ".join(self._fit.donor_names), 1.0, mixed[0])] if len(names) else found
        found = [replace(item, weight=item.weight * share) for item in found]
        return sorted([Contribution("table row", 1 - share, self._data[row]), *found], key=lambda item: -item.weight)

    def _correct(self, words: Sequence[str], chosen: Array, answers: Answers, entries: Array | None = None) -> Array:
        """Answer for those of the `chosen` words whose rows are misspellings. Returns the others."""
        fit, index = self._fit, self._fit.table_index
        assert fit.speller is not None
        entries = index.find([words[i] for i in chosen.tolist()]) if entries is None else entries
        batch = self._guesser.batch([words[i] for i in chosen.tolist()])
        # A word with special letters that the table has only in plain ones is no misspelling of anything.
        judged = (entries >= 0) & (batch.masked >= 0)
        readings = fit.speller.read(batch, self._guesser.evidence, entries)
        readings = readings._replace(chances=readings.chances * judged[readings.owners])
        found = corrections_of(readings, batch, max(fit.tuning.row_chance, 0.501), self.meant_vectors)
        (misspelt,) = found.chances.nonzero()
        confidences = (found.chances * found.confidences)[misspelt]
        meant = [found.words[i] for i in misspelt.tolist()]
        vectors = found.vectors * found.lengths[misspelt, None].astype(np.float32)
        answers.put(chosen[misspelt], Answers(vectors, ["revised"] * len(meant), confidences, meant))
        return chosen[found.chances == 0]

    def _restore(self, words: Sequence[str], chosen: Array, answers: Answers) -> None:
        if len(chosen):
            index, batch = self._fit.table_index, self._guesser.batch([words[i] for i in chosen.tolist()])
            mixed, confidences = self._guesser.guess(batch, restoring=True)
            rows = (unit(answers.vectors[chosen]) - index.mean) * self._shared_row_weights(confidences)[:, None]
            vectors = unit(mixed + rows) * index.length
            answers.put(chosen, Answers(vectors, ["restored"] * len(chosen), confidences, [None] * len(chosen)))

    def _shared_row_weights(self, confidences: Array) -> Array:
        """The less the evidence knows of a word, the more its shared row counts."""
        return self._fit.tuning.shared_row / (2 * np.maximum(confidences, self._fit.tuning.least_confidence))

    def _blend(self, words: Sequence[str], chosen: Array, answers: Answers) -> None:
        chosen = chosen[np.array([is_wordlike(fold(words[i])) for i in chosen.tolist()], dtype=bool)]
        if not len(chosen):
            return
        batch = self._guesser.batch([words[i] for i in chosen.tolist()])
        mixed, weights, names = self._evidence(batch)
        damping = self._fit.tuning.row_sharpening * weights / (1 + weights)
        damping[names] = 0
        (kept,) = (weights >= _LEAST_WEIGHT).nonzero()
        rows = answers.vectors[chosen[kept]]
        vectors = unit(self._guesser.space.sharpened(unit(rows), damping[kept]) + weights[kept, None] * mixed[kept])
        vectors *= lengths_of(rows)[:, None]
        answers.put(chosen[kept], Answers(vectors, ["revised"] * len(kept), np.ones(len(kept)), [None] * len(kept)))

    def _evidence(self, batch: Batch) -> tuple[Array, Array, Array]:
        """Unit vectors, their weights against a row's weight of 1, and which of the words are names.

        The weight grows with the word's rarity, and with the noise in rows that rare. A name is revised by
        donors alone: "Trump" and "Apple" have nothing to learn from a lexicon or from their letters.
        """
        tuning, curve, index = self._fit.tuning, self._fit.row_noise, self._fit.table_index
        mixed, confidences = self._guesser.guess(batch, revising=True)
        entries, (names, donated) = index.find(batch.words), self._guesser.names(batch)
        log_ranks = index.log_ranks[entries].astype(np.float64)
        rarity = 1 / (1 + tuning.revision_rank * np.exp(-log_ranks))
        noise = np.interp(log_ranks, curve.inputs, curve.outputs) if curve else 1
        weights = (tuning.revision * rarity * noise * confidences * (entries >= 0)).astype(np.float32)
        mixed[names] = donated
        return mixed, weights, names
