"""Is a string a word of its own, a misspelling, or several words run together?

Two small networks score each correction and the best split against leaving the string alone.
`experiments/tune_speller.py` trains them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spacy_oov.evidence.base import Batch, Evidence
from spacy_oov.evidence.distributional.donor import Donor
from spacy_oov.evidence.form.lemma import Lemma
from spacy_oov.evidence.form.ngrams import Form
from spacy_oov.evidence.form.token_class import token_class
from spacy_oov.spelling.candidates import SIZES, Candidates, differences
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.util.arrays import Array, Network, dots, lengths_of, unit
from spacy_oov.util.hashing import HashIndex, short_hashes
from spacy_oov.util.text import STRETCH, is_wordlike

_COMMONER = 0.7  # a row gives way only to a word whose log probability is higher by this much
_UNKNOWN_PART = -17.0  # a log probability
_SURE = 12.0  # log odds


class Options(NamedTuple):
    """What a batch's words might be, with the networks' inputs."""

    owners: Array  # per correction, sorted
    places: Array  # per correction: among the known words
    cues: Array
    splittable: Array  # words
    split_cues: Array


class Readings(NamedTuple):
    owners: Array
    places: Array
    chances: Array  # per correction
    split: Array  # per word: the chance that it is several


@dataclass(frozen=True)
class Probe:
    """A direction in the table's space, along which its misspelt rows score about 1 and the others about 0."""

    direction: Array
    offset: float
    likeness: float  # the usual cosine of a misspelling's row with that of the word that was meant

    def __call__(self, vectors: Array) -> Array:
        return np.einsum("nd,d->n", vectors, self.direction) + self.offset


@dataclass(frozen=True)
class Speller:
    candidates: Candidates
    letter_model: LetterModel
    probe: Probe
    listed: HashIndex  # a misspelling that a dictionary lists -> the place of its correction
    foreign: Array  # sorted `short_hashes` of other languages' common words
    typo_network: Network
    split_network: Network
    # Taken off the log odds, for a table whose own words would else be corrected or split too often.
    typo_caution: float = 0.0
    row_caution: float = 0.0
    split_caution: float = 0.0
    # Added to a split's log odds if no donor has the word: its parts are then the best guess even when in doubt.
    # It is divided by the number of cuts, since any long term can be cut into many scraps.
    split_bonus: float = 2.8
    # Added again if the word has no relatives in the table either, but against the word as written only.
    unrelated_bonus: float = 1.5
    foreign_caution: float = 4.0  # "siehe" is seldom meant as "siege"

    def read(self, batch: Batch, evidence: Sequence[Evidence], entries: Array | None = None) -> Readings:
        """With `entries`, the words are those table entries', and their rows are evidence too."""
        size, (owners, places, cues, splittable, split_cues) = len(batch.words), self.options(batch, evidence, entries)
        odds, split_odds = np.zeros(0), np.zeros(size)
        foreign = self.foreign_caution * self._is_foreign(batch.keys)
        if len(owners):
            caution = self.typo_caution + foreign.take(owners) if entries is None else self.row_caution
            odds = np.exp(np.minimum(self.typo_network(cues)[:, 0] - caution, _SURE), dtype=np.float64)
        if len(self.listed.checks):
            asked, corrections = self.listed.find_all(batch.keys)
            asked, corrections = asked[~batch.listed[asked]], corrections[~batch.listed[asked]]
            others = ~np.isin(owners, asked)
            owners, places = np.append(owners[others], asked), np.append(places[others], corrections)
            order = owners.argsort(kind="stable")
            owners, places, odds = (
                owners[order],
                places[order],
                np.append(odds[others], np.full(len(asked), 1e6))[order],
            )
        if len(splittable):
            shifts = self.split_bonus * _unheard_of(batch, evidence, Donor)
            cuts = np.array([len(batch.splits[i].parts) - 1 for i in splittable.tolist()])
            logs = self.split_network(split_cues)[:, 0] + shifts[splittable] / cuts
            logs -= self.split_caution + foreign[splittable]
            split_odds[splittable] = np.exp(np.minimum(logs, _SURE))
        totals = 1 + split_odds + np.bincount(owners, odds, size)
        no_typo = (1 + split_odds) / totals
        if len(splittable):
            split_odds *= np.exp(self.unrelated_bonus * _unheard_of(batch, evidence, Donor, Lemma))
        return Readings(owners, places, odds / totals[owners], no_typo * split_odds / (1 + split_odds))

    def options(self, batch: Batch, evidence: Sequence[Evidence], entries: Array | None = None) -> Options:
        known, words, none = batch.known_words, batch.words, np.zeros(0, dtype=np.int64)
        assert known is not None
        unknown = (~batch.listed).nonzero()[0].tolist()
        forms = {i: STRETCH.sub(_twice, form) for i in unknown if is_wordlike(form := batch.forms[i])}
        chosen = np.array([i for i, form in forms.items() if len(form) in SIZES], dtype=np.int64)
        several = (
            [i for i in unknown if len(batch.splits[i].parts) > 1 and not batch.in_lexicon[i]]
            if entries is None
            else []
        )
        splittable = np.array([i for i in several if i in forms or not token_class(batch.forms[i])], dtype=np.int64)
        owners = places = none
        own_log_probs = (
            np.zeros(len(words)) if entries is None else log_prob(batch.space.table_index.log_ranks[entries])
        )
        if len(chosen):
            floors = np.full(len(chosen), -np.inf) if entries is None else own_log_probs[chosen] + _COMMONER
            asked, places = self.candidates.find([forms[i] for i in chosen.tolist()], known, floors)
            owners = chosen.take(asked)
            others = known.forms.take(places) != np.array(batch.forms, dtype=object).take(owners)
            owners, places = owners[others], places[others]
        if not len(owners) + len(splittable):
            return Options(none, none, none, none, none)

        about, heard = self._word_cues(batch, evidence, np.union1d(owners, splittable))
        by_form, guessed = self._form_cues(batch, evidence if entries is None else [])
        about = np.hstack([about, by_form])
        cues = split_cues = none
        if len(owners):
            typed, meant = [forms[i] for i in owners.tolist()], known.forms.take(places).tolist()
            log_probs, in_table = known.log_probs.take(places).astype(np.float32), known.entries.take(places) >= 0
            targets = unit(batch.space.vectors(known.entries.take(places))) * in_table[:, None]
            columns = [
                *differences(typed, meant),
                log_probs,
                in_table,
                known.in_lexicon.take(places) & (batch.sense_index is not None),
                batch.letters.lengths.take(owners) > np.fromiter(map(len, typed), np.int64, len(typed)),
                dots(heard.take(owners, axis=0), targets),
                dots(guessed.take(owners, axis=0), targets),
                *self._row_cues(batch, entries, owners, targets, log_probs - own_log_probs.take(owners)),
            ]
            cues = np.hstack([np.array(columns, dtype=np.float32).T, about.take(owners, axis=0)])
        if len(splittable):
            split_cues = np.hstack([_split_cues(batch, known, splittable), about.take(splittable, axis=0)])
        return Options(owners, places, cues, splittable, split_cues)

    def _is_foreign(self, keys: Array) -> Array:
        short = short_hashes(keys)
        return self.foreign.searchsorted(short, "right") > self.foreign.searchsorted(short)

    def _word_cues(self, batch: Batch, evidence: Sequence[Evidence], chosen: Array) -> tuple[Array, Array]:
        """(words, c) cues about the `chosen` strings themselves, and (words, d) unit vectors from the donors."""
        size, words = len(batch.words), [batch.words[i] for i in chosen.tolist()]
        about = np.zeros((size, 13), dtype=np.float32)
        heard = np.zeros((size, batch.space.data.shape[1]), dtype=np.float32)
        total, worst = self.letter_model.score([batch.forms[i] for i in chosen.tolist()])
        lengths = batch.letters.lengths.take(chosen)
        casing = [[word.islower(), word.istitle(), word.isupper()] for word in words]
        about[chosen, :3] = casing
        about[chosen, 3:6] = np.array([np.log(lengths), total / (lengths + 1), worst]).T
        donors = [kind for kind in evidence if isinstance(kind, Donor)]
        about[:, 12] = batch.in_lexicon
        about[:, 6:8] = batch.sense_index is not None, bool(donors)
        for owners, vectors, cues in (estimate for donor in donors for estimate in batch.estimates_of(donor)):
            heard[owners] = unit(vectors)
            about[owners, 8:12] = np.array([np.ones(len(owners)), self.probe(vectors), *cues]).T
        return about, heard

    def _form_cues(self, batch: Batch, evidence: Sequence[Evidence]) -> tuple[Array, Array]:
        """(words, c) cues and (words, d) unit vectors. A derived word's letters say much; a typo's, little."""
        about = np.zeros((len(batch.words), 7), dtype=np.float32)
        guessed = np.zeros((len(batch.words), batch.space.data.shape[1]), dtype=np.float32)
        for kind in evidence:
            for owners, vectors, cues in batch.estimates_of(kind)[:1] if isinstance(kind, Form | Lemma) else ():
                if isinstance(kind, Form):
                    guessed = unit(vectors)
                    about[:, :3] = np.array([lengths_of(vectors), self.probe(vectors), cues[2]]).T
                else:
                    about[owners, 3:] = np.array([np.ones(len(owners)), *cues]).T
        return about, guessed

    def _row_cues(self, batch: Batch, entries: Array | None, owners: Array, targets: Array, gaps: Array) -> list[Array]:
        if entries is None:
            return [np.zeros(len(owners))] * 4
        rows = batch.space.vectors(entries.take(owners))
        return [np.ones(len(owners)), self.probe(rows), dots(unit(rows), targets) - self.probe.likeness, gaps]


def _unheard_of(batch: Batch, evidence: Sequence[Evidence], *kinds: type[Evidence]) -> Array:
    """Per word: does none of these `kinds` of evidence speak about it?"""
    unheard = np.ones(len(batch.words), dtype=bool)
    for kind in evidence:
        for estimate in batch.estimates_of(kind)[:1] if isinstance(kind, kinds) else ():
            unheard[estimate.owners] = False
    return unheard


def _twice(stretch: re.Match[str]) -> str:
    return stretch[0][:2]


def log_prob(log_ranks: Array) -> Array:
    """Zipf's law, which steepens among rare words."""
    logs = log_ranks.astype(np.float32)
    return -2.3 - logs - 0.6 * np.maximum(logs - 9, 0)


def _split_cues(batch: Batch, known: KnownWords, chosen: Array) -> Array:
    splits, words = [batch.splits[i] for i in chosen.tolist()], [batch.words[i] for i in chosen.tolist()]
    counts = np.array([len(split.parts) for split in splits])
    starts = counts.cumsum() - counts
    places = np.array([place for split in splits for place in split.places])
    sizes = np.array([len(part) for split in splits for part in split.parts])
    logs = np.where(places >= 0, known.log_probs.take(places), _UNKNOWN_PART).astype(np.float32)
    total, lengths = np.add.reduceat(logs, starts), batch.letters.lengths.take(chosen)
    marks = [
        (split.pieces > 1, split.pieces == len(split.parts), min(split.skipped, 3), word.isalpha(), word.isalnum())
        for split, word in zip(splits, words, strict=True)
    ]
    columns = [
        np.log(counts),
        total / counts,
        total / (lengths + 1),
        np.minimum.reduceat(logs, starts),
        np.maximum.reduceat(logs, starts),
        np.minimum(np.minimum.reduceat(sizes, starts), 6),
        np.log(lengths / counts),
        *(cue.take(at) for cue in (np.minimum(sizes, 6), logs) for at in (starts, starts + counts - 1)),
    ]
    return np.hstack([np.array(columns, dtype=np.float32).T, np.array(marks, dtype=np.float32)])
