"""Vectors for the words that the table lacks: a variant's row, or a mix of the ways to read the word."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spacy_oov.evidence.base import Batch
from spacy_oov.evidence.form.token_class import token_class
from spacy_oov.induction.answers import Answers
from spacy_oov.induction.corrections import Corrections, corrections_of
from spacy_oov.induction.fit import Fit
from spacy_oov.induction.guesser import Contribution, Guesser
from spacy_oov.induction.reviser import Reviser
from spacy_oov.induction.settings import Settings
from spacy_oov.util.arrays import Array, unit, weighted_sums
from spacy_oov.util.text import can_have_vector

CHUNK = 1_024  # words
_JOINED = re.compile(r"^[#@]\w|\w[\s_]+\S|\S[\s_]+\w")  # a tag, a handle, or words with gaps: never a single word
_DEEPEST = 2  # a phrase's word may be a hashtag, but that one's words are taken as they are


class Inducer:
    def __init__(self, fit: Fit, data: Array, settings: Settings | None = None) -> None:
        self.fit, self.settings = fit, settings or Settings()
        self.guesser = Guesser(fit, data, self.settings.sources)
        self.space = self.guesser.space
        self.reviser = Reviser(self.guesser, self.settings, self._meant)
        self._revising = "weak" in self.settings.revisions  # missing words must then match the revised rows

    def induce(self, words: Sequence[str]) -> Answers:
        answers = self._induce(words, depth=0)
        for i in np.flatnonzero(answers.confidences < self.settings.min_confidence).tolist():
            answers.vectors[i], answers.confidences[i], answers.sources[i], answers.corrections[i] = 0, 0, None, None
        return answers

    def vectors_of(self, words: Sequence[str], depth: int = 0) -> Answers:
        """For any words, whether or not the table has them."""
        distinct = {word: i for i, word in enumerate(dict.fromkeys(words))}
        listed = list(distinct)
        entries, answers = self.fit.table_index.find(listed), Answers.empty(len(listed), self.space.data.shape[1])
        known, missing = np.flatnonzero(entries >= 0), np.flatnonzero(entries < 0)
        if len(known):
            rows = self.fit.table_index.rows[entries[known]]
            answers.put(known, self.reviser.revise([listed[i] for i in known.tolist()], rows))
        if len(missing):
            answers.put(missing, self._induce([listed[i] for i in missing.tolist()], depth))
        if len(listed) == len(words):
            return answers
        at = [distinct[word] for word in words]
        sources, corrections = [answers.sources[i] for i in at], [answers.corrections[i] for i in at]
        return Answers(answers.vectors[at], sources, answers.confidences[at], corrections)

    def contributions(self, word: str) -> list[Contribution]:
        """The evidence behind a missing word's vector, heaviest first."""
        if own := self.reviser.own_contributions(word):
            return own
        batch = self.guesser.batch([word])
        corrections, split, parts = self._readings(batch, depth=0)
        _, confidences = self.guesser.guess(batch)
        rest, found = self._rest(corrections.chances, split, confidences).item(), []
        if rest:
            found += [
                replace(item, weight=item.weight * rest)
                for item in self.guesser.contributions(word, revising=self._revising)
            ]
        if corrections.chances.item():
            found.append(Contribution("spelling", corrections.chances.item(), corrections.vectors[0]))
        if split.item():
            found.append(Contribution("its words", split.item(), self._phrases(parts, depth=0)[0][0]))
        total = sum(abs(item.weight) for item in found)
        return sorted((replace(item, weight=item.weight / total) for item in found), key=lambda item: -item.weight)

    def _meant(self, words: Sequence[str]) -> Array:
        """Vectors for corrections that the table lacks."""
        return self._induce(words, _DEEPEST).vectors

    def _induce(self, words: Sequence[str], depth: int) -> Answers:
        answers = Answers.empty(len(words), self.space.data.shape[1])
        (usable,) = np.array([can_have_vector(word) for word in words], dtype=bool).nonzero()
        usable = self.reviser.apply_own_terms(words, usable, answers)
        if len(usable):
            entries = self._variants([words[i] for i in usable.tolist()])
            if np.count_nonzero(is_variant := entries >= 0):
                variants, usable = usable[is_variant], usable[~is_variant]
                answers.put(variants, self.reviser.variants([words[i] for i in variants.tolist()], entries[is_variant]))
        for start in range(0, len(usable), CHUNK):
            chosen = usable[start : start + CHUNK]
            answers.put(chosen, self._combine(self.guesser.batch([words[i] for i in chosen.tolist()]), depth))
        return answers

    def _variants(self, words: list[str]) -> Array:
        """The entry of the table word that each word is a variant of, or -1."""
        index = self.fit.table_index
        if "variant" not in self.guesser.sources:
            return np.full(len(words), -1)
        entries, unmarked = index.find_variants(words)
        if self.fit.senses is not None and len(unmarked):
            # "ecole" is "école" typed in haste, but "man" is a word in its own right and no form of "män".
            entries[unmarked[self.guesser.batch([words[i] for i in unmarked.tolist()]).senses.owners]] = -1
        return entries

    def _combine(self, batch: Batch, depth: int) -> Answers:
        vectors, confidences = self.guesser.guess(batch, revising=self._revising)
        names, meant = self.guesser.name_sources(batch), list[str | None]([None] * len(batch.words))
        corrections, split, parts = self._readings(batch, depth)
        (changed,) = (corrections.chances + split).nonzero()
        if len(changed):
            typo, meant = corrections.chances, corrections.words
            mixed = vectors[changed] * self._rest(typo, split, confidences)[changed, None]
            # A corrected word's confidence is about the word that was meant; any other's, about the word itself.
            meant_worth = np.where(typo > 0.5, 1, self.fit.tuning.doubtful_correction) * corrections.confidences
            confidences = (1 - typo - split) * confidences + typo * meant_worth
            mixed[changed.searchsorted(typo.nonzero()[0])] += corrections.vectors * typo[typo > 0, None]
            if parts:
                (phrases,) = split.nonzero()
                means, sure = self._phrases(parts, depth)
                if handles := [k for k, i in enumerate(phrases.tolist()) if batch.words[i].startswith("@")]:
                    means[handles] = self._as_handles(means[handles])
                mixed[changed.searchsorted(phrases)] += means * split[phrases, None]
                tuning, unmarked = self.fit.tuning, [batch.words[i].isalpha() for i in phrases.tolist()]
                sure *= np.where(unmarked, tuning.compound_confidence, tuning.phrase_confidence)
                confidences[phrases] += split[phrases] * sure
            said = mixed.any(axis=1)
            vectors[changed[said]] = unit(mixed[said])
            # A donor lists misspellings and hashtags too, but that is not where their vectors come from.
            donors = self.fit.donor_names
            for i in np.flatnonzero(typo + split > 0.5).tolist():
                names[i] = "features" if names[i] in donors else names[i]
        kept = names.astype(bool)
        lengths = (1 - corrections.chances) * self.fit.table_index.length + corrections.chances * corrections.lengths
        vectors *= (kept * lengths).astype(np.float32)[:, None]
        return Answers(vectors, names.tolist(), np.clip(confidences * kept, 0, 1).astype(np.float32), meant)

    def _readings(self, batch: Batch, depth: int) -> tuple[Corrections, Array, list[list[str]]]:
        """The words' corrections, the chance that each is several words, and the parts of those that may be."""
        size, speller = len(batch.words), self.fit.speller
        if speller is None or depth >= _DEEPEST or "features" not in self.guesser.sources:
            return Corrections.none(size, self.space.data.shape[1]), np.zeros(size), []
        readings, least = speller.read(batch, self.guesser.evidence), self.fit.tuning.least_chance
        split, joined = readings.split * (readings.split >= least), np.zeros(size, dtype=bool)
        for i, word in enumerate(batch.words):
            if not word.isalnum() and _JOINED.search(word) and not batch.in_lexicon[i]:
                joined[i] = bool(batch.splits[i].parts) and (" " in word or not token_class(batch.forms[i]))
        split[joined] = 1
        readings = readings._replace(chances=readings.chances * ~joined[readings.owners])
        parts = [_words_of(batch, i) for i in split.nonzero()[0].tolist()]
        return corrections_of(readings, batch, least, self.reviser.meant_vectors), split, parts

    def _phrases(self, parts: list[list[str]], depth: int) -> tuple[Array, Array]:
        """The unit mean of each list's vectors, as spaCy averages a span; and the confidence in it."""
        owners = np.arange(len(parts)).repeat([len(words) for words in parts])
        found = self.vectors_of([word for words in parts for word in words], depth + 1)
        sums = weighted_sums(owners, np.arange(len(owners)), found.confidences**0.5, found.vectors, len(parts))
        sure = np.bincount(owners, found.confidences) / np.bincount(owners)
        # A phrase means more than its words, and the more so if they are mere scraps of it.
        sizes = np.array([sum(map(len, words)) / len(words) for words in parts])
        return unit(sums), sure * np.clip((sizes - 1.5) / 1.5, 0.2, 1)

    def _as_handles(self, means: Array) -> Array:
        index = self.fit.table_index
        if (entry := index.find(["@"]).item()) < 0:
            return means
        return unit(means + self.fit.tuning.handle_mark * unit(self.space.data[index.rows[entry]]))

    def _rest(self, typo: Array, split: Array, confidences: Array) -> Array:
        """The weight of the word as it is written. A guess is worth its confidence, where a reading is worth 1."""
        kept = self.fit.tuning.kept_spelling * typo * confidences**3
        return (np.maximum(1 - typo - split, 0) + kept) * np.maximum(confidences, 0.05)


def _words_of(batch: Batch, i: int) -> list[str]:
    words = batch.words[i].split()
    return words if len(words) > 1 else batch.splits[i].parts
