"""Stage 1: what is each string? A row, an own term, a variant, a typo, several words, or a word as it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from spacy_oov.spelling.protected import Protected
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import MAX_LENGTH, can_have_vector
from spacy_oov.vectors.combiner import with_odds
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.readings import Reading, Reason
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.guesser import Guesser

_LEAST_SHARE = 0.1  # of a word's corrections, those less likely than this are left out of the mix
_LEAST_OPTION = 0.05  # a word with a lower chance of being a typo is none in any context
_CHAT_CHANCE = 0.98


@dataclass
class Plan:
    """All the strings that some answers need. Each is a round before those that it needs."""

    rounds: list[list[Reading]]
    missing: list[tuple[list[Reading], Batch]] = field(default_factory=list)  # those that have no row to go by
    _needed: dict[tuple[str, Reason], Reading] = field(default_factory=dict)

    def need(self, text: str, reason: Reason, row: int = -1) -> Reading:
        if (text, reason) not in self._needed:
            self._needed[text, reason] = Reading(text, reason, row)
        return self._needed[text, reason]

    def next_round(self) -> list[Reading]:
        fresh = list(self._needed.values())
        self._needed = {}
        self.rounds.append(fresh)
        return fresh

    @property
    def readings(self) -> list[Reading]:
        return [reading for readings in self.rounds for reading in readings]


class Reader:
    def __init__(self, guesser: Guesser, settings: Settings) -> None:
        self._guesser = guesser
        self._fit = guesser.fit
        self._index = guesser.fit.table_index
        self._own = self._fit.own_terms if "own" in settings.revisions else None
        self._own_sources = set(np.flatnonzero(guesser.lexicons).tolist())
        self.corrects_rows = "typos" in settings.revisions
        self.protected = Protected(settings.protect or ())
        self._chat = self._fit.speller.chat

    def read(self, asked: list[Reading]) -> Plan:
        plan = Plan([asked])
        readings = asked
        while readings:
            self._read_round(readings, plan)
            readings = plan.next_round()
            self.find_rows([reading for reading in readings if reading.row < 0])
        return plan

    def find_rows(self, readings: Sequence[Reading]) -> None:
        """In any case, and with or without special letters."""
        if readings:
            for reading, entry in zip(readings, self._index.find([r.text for r in readings]).tolist(), strict=True):
                reading.row = self._index.rows.item(entry) if entry >= 0 else -1

    def concepts(self, text: str) -> list[int]:
        return self._own.find(text, self._own_sources, self._fit.speller.language.plural) if self._own else []

    def _is_settled(self, reading: Reading) -> bool:
        return bool(reading.typo) or reading.is_right or reading.text in self.protected

    def _read_round(self, readings: list[Reading], plan: Plan) -> None:
        for reading in readings:
            if len(reading.text) > MAX_LENGTH and reading.row < 0:
                words = reading.text.split()
                if len(words) > 1:
                    reading.split = 1.0
                    reading.parts = [plan.need(word, Reason.PART) for word in words]
        readings = [reading for reading in readings if reading.row >= 0 or can_have_vector(reading.text)]
        if self._own:
            for reading in readings:
                reading.concepts = self.concepts(reading.text)
            readings = [reading for reading in readings if not reading.concepts]
        readings = [reading for reading in readings if not self._read_chat(reading, plan)]
        if self.corrects_rows:
            listed = [r for r in readings if r.row >= 0 and r.reason != Reason.MEANT]
            if listed:
                self._judge_rows(listed, self._index.find([reading.text for reading in listed]), plan)
        unlisted = [reading for reading in readings if reading.row < 0]
        if unlisted:
            batch = self._guesser.batch([reading.text for reading in unlisted])
            if self._find_variants(unlisted, batch, plan):
                unlisted = [reading for reading in unlisted if reading.row < 0]
                batch = self._guesser.batch([reading.text for reading in unlisted])
            if unlisted:
                plan.missing.append((unlisted, batch))
                self._spell(unlisted, batch, plan)

    def _read_chat(self, reading: Reading, plan: Plan) -> bool:
        """Does this settle it? A chat form without a row goes on to get evidence of its own, like any missing word."""
        may_change = self.corrects_rows if reading.row >= 0 else "features" in self._guesser.sources
        chat = self._chat.sure(reading.text) if may_change and reading.reason in (Reason.ASKED, Reason.PART) else None
        if chat and not self._is_settled(reading):
            reading.typo = _CHAT_CHANCE
            reading.options = ((chat.meant, _CHAT_CHANCE),)
            reading.meant = [(plan.need(chat.meant, Reason.PART if " " in chat.meant else Reason.PLAIN), 1.0)]
        return bool(reading.typo) and reading.row >= 0

    def _find_variants(self, readings: list[Reading], batch: Batch, plan: Plan) -> bool:
        """Words that differ from table words only in case or letters. A misspelt row is never passed on."""
        if "variant" not in self._guesser.sources:
            return False
        entries, unmarked = self._index.find_variants(batch.words, batch.folded, batch.masked)
        if self._fit.senses is not None and len(unmarked):
            # "ecole" is "école" typed in haste, but "man" is a word in its own right and no form of "män".
            entries[np.intersect1d(unmarked, batch.senses.owners)] = -1
        (found,) = (entries >= 0).nonzero()
        variants = [readings[i] for i in found.tolist()]
        for reading, entry in zip(variants, entries[found].tolist(), strict=True):
            reading.row = self._index.rows.item(entry)
            reading.is_variant = True
        if variants:
            self._judge_rows(variants, entries[found], plan)
        return bool(variants)

    def _judge_rows(self, readings: list[Reading], entries: Array, plan: Plan) -> None:
        """Which of the rows are misspellings?"""
        batch = self._guesser.batch([r.text for r in readings])
        least = self._fit.tuning.least_for_rows
        for i, found in self._fit.speller.read(batch, batch.hints(self._guesser.evidence), entries).corrections.items():
            # A word with special letters that the table has only in plain ones is no misspelling of anything.
            if entries[i] >= 0 and batch.masked[i] >= 0:
                self._correct(readings[i], found, least, plan)

    def _spell(self, readings: list[Reading], batch: Batch, plan: Plan) -> None:
        speller = self._fit.speller
        least = self._fit.tuning.least_chance
        if "features" not in self._guesser.sources or all(r.reason == Reason.PLAIN for r in readings):
            return
        chances = speller.read(batch, batch.hints(self._guesser.evidence))
        corrections = chances.corrections
        for i, reading in enumerate(readings):
            reading.searched = chances.searched.get(i)
            if reading.reason == Reason.PLAIN or reading.typo or reading.text in self.protected:
                continue
            nouns = speller.language.gender_words(reading.text)
            if nouns:
                reading.split = 1.0
                reading.parts = [plan.need(noun, Reason.PLAIN) for noun in nouns]
                continue
            if speller.is_joined(batch, i, may_be_typo=i in corrections):
                reading.split = 1.0
            else:
                chance = chances.splits.get(i, 0.0)
                reading.split = chance if chance >= least else 0.0
                if i in corrections:
                    self._correct(reading, corrections[i], least, plan)
            if reading.split:
                words = reading.text.split()
                reason = Reason.PART if reading.reason == Reason.ASKED else Reason.PLAIN
                reading.parts = [
                    plan.need(word, reason) for word in (words if len(words) > 1 else batch.split(i).parts)
                ]

    def _correct(self, reading: Reading, found: list[tuple[int, float]], least: float, plan: Plan) -> None:
        known = self._fit.speller.known
        total = sum(chance for _, chance in found)
        if self._is_settled(reading) or reading.text in self._chat or total < min(least, _LEAST_OPTION):
            return
        found = sorted(found, key=lambda option: -option[1])
        reading.options = tuple((known.spelt(place), chance) for place, chance in found if chance > _LEAST_OPTION / 20)
        typo = with_odds(min(total, 1), self._fit.tuning.name_odds) if reading.text.istitle() else total
        if typo < least:
            return
        reading.typo = typo
        meant = []
        for place, chance in found:
            if chance / total >= _LEAST_SHARE:
                entry = known.entries.item(place)
                reason, row = (Reason.MEANT, self._index.rows.item(entry)) if entry >= 0 else (Reason.PLAIN, -1)
                meant.append((plan.need(known.spelt(place), reason, row), chance / total))
        reading.meant = meant
