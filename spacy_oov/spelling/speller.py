"""Is a string a word of its own, a misspelling, or several words run together?

Two small networks score each correction and the best split against leaving the string alone.
`experiments/building/train_speller.py` trains them.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.batch import Hints, WordBatch
from spacy_oov.spelling.candidates import SIZES
from spacy_oov.spelling.cues import Cues, Gate, Probe, WordCues, columns, matrix, split_cues
from spacy_oov.spelling.derivation import derivation
from spacy_oov.spelling.dictionary import among
from spacy_oov.spelling.respellings import Pair, Searched, respellings, search, unstretched
from spacy_oov.spelling.scans import restored
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.arrays import Array, Network, dots, unit
from spacy_oov.util.hashing import HashIndex, hashes, short_hashes
from spacy_oov.util.text import is_wordlike, plain
from spacy_oov.util.token_classes import token_class

_COMMONER = 0.7  # a row gives way only to a word whose log probability is higher by this much
_LEAST_FOR_ABBREVIATIONS = -11.0  # the log probability of the rarest word that a short one in capitals may mean
_LONGEST_ABBREVIATION = 5
_SURE = 12.0  # log odds
_LISTED_ODDS = 1e6
_LIKELY_ODDS = 50.0
_EVEN_ODDS = 1.0
_BEST_RIVAL_ODDS = _LIKELY_ODDS / 4
_SHORT = 3  # letters
_LONG_WORD = 8  # letters; it may have two slips
_DIGIT = re.compile(r"\d")
_WORD_OR_YEAR = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2}\d\d")
_JOINED = re.compile(r"^[#@]\w|\w[\s_]+\S|\S[\s_]+\w")
_NONE = np.zeros(0, dtype=np.int64)

Odds = dict[int, dict[int, float]]  # a word -> a known word's place -> the odds that this is meant


class Proposals(NamedTuple):
    """What a batch's words might be, with the cues to each."""

    owners: Array  # per correction, sorted
    places: Array  # per correction: among the known words
    typo_cues: Cues
    splittable: Array  # words
    split_cues: Cues
    searched: dict[int, Searched]  # by word


class Chances(NamedTuple):
    corrections: dict[int, list[tuple[int, float]]]  # word -> places among the known words, each with its chance
    splits: dict[int, float]  # word -> the chance that it is several
    searched: dict[int, Searched]  # by word

    def of_typo(self, size: int) -> Array:
        """Per word of the batch."""
        return np.array([sum(chance for _, chance in self.corrections.get(i, ())) for i in range(size)])


@dataclass(frozen=True, kw_only=True)
class Speller(Vocabulary):
    probe: Probe
    listed: HashIndex  # a misspelling that a dictionary lists -> the place of its correction
    typo_network: Network
    typo_cues: list[str]
    split_network: Network
    split_cues: list[str]
    # Taken off the log odds, for a table whose own words would else be corrected or split too often.
    typo_caution: float = 0.0
    row_caution: float = 0.0
    split_caution: float = 0.0
    # Added to a split's log odds if no donor has the word: its parts are then the best guess even when in doubt.
    # It is divided by the number of cuts, since any long term can be cut into many fragments.
    split_bonus: float = 4.4
    derived_caution: float = 0.0  # takes the place of that bonus for a word with an affix, whose stems tell more
    foreign_caution: float = 4.0  # "siehe" is seldom meant as "siege"
    # Added for an edit inside the word. Where words inflect much, the caution is needed for their ends alone.
    inner_bonus: float = 0.0
    own_bonus: float = 3.0  # added to the log odds of a correction into one of the user's own terms
    # A word is not checked at all if its vector in a donor scores below this on the probe.
    donor_gate: float | None = None
    gate: Gate | None = None  # it passes over codes, and words whose own letters say that they are right
    # A candidate that scores less on the shortlist is dropped, unless it sounds the same. With this set, a short word
    # in capitals is also taken for an abbreviation: it is never split, and corrected only to an everyday word.
    least_candidate: float | None = None
    misread: HashIndex | None = None  # what a scan makes of a known word -> its place
    vowelless: HashIndex | None = None  # a common word without its vowels -> its place
    common_typos: HashIndex | None = None  # as `listed`, but judged by their rows in a larger table
    judges_rows: bool = True  # without a dictionary, a rare inflected form would pass for a misspelt row

    def read(self, batch: WordBatch, hints: Hints, entries: Array | None = None) -> Chances:
        """With `entries`, the words are those table entries', and their rows are evidence too."""
        options = self.options(batch, hints, entries)
        odds = self._typo_odds(batch, options, entries is not None)
        split_odds = self._split_odds(batch, options)
        split_odds = {w: value for w, value in split_odds.items() if w not in odds or is_wordlike(batch.forms[w])}
        chances = Chances({}, {}, options.searched)
        for word, found in odds.items():
            total = 1 + split_odds.get(word, 0) + sum(found.values())
            chances.corrections[word] = [(place, value / total) for place, value in found.items()]
        for word, value in self._against_written(split_odds, options).items():
            no_typo = 1 - sum(chance for _, chance in chances.corrections.get(word, ()))
            chances.splits[word] = no_typo * value / (1 + value)
        return chances

    @property
    def has_words(self) -> bool:
        return bool(len(self.known.log_probs))

    def is_listed_typo(self, word: str) -> bool:
        """Does one of the user's dictionaries say that it is a misspelling?"""
        return bool(len(self.listed.checks)) and self.listed.find(hashes([plain(word)])).item() >= 0

    def is_joined(self, batch: WordBatch, i: int, *, may_be_typo: bool) -> bool:
        """Is it a tag, a handle, or words with gaps between them?"""
        word = batch.words[i]
        if may_be_typo or word.isalnum() or not _JOINED.search(word) or batch.in_lexicon[i]:
            return False
        return bool(batch.split(i).parts) and (" " in word or not token_class(batch.forms[i]))

    def options(self, batch: WordBatch, hints: Hints, entries: Array | None = None) -> Proposals:
        unknown = self._in_doubt(batch, hints, entries)
        if not unknown:
            return Proposals(_NONE, _NONE, {}, _NONE, {}, {})
        about = None
        if self.gate is not None and entries is None:
            unknown = [i for i in unknown if not _is_code(batch.forms[i])]
            if not unknown:
                return Proposals(_NONE, _NONE, {}, _NONE, {}, {})
            about = WordCues(batch, hints, self.probe, by_form=True)
            unknown = list(compress(unknown, self.gate.passes(about.of(np.array(unknown)), len(unknown))))
        forms = {i: form for i in unknown if is_wordlike(form := batch.forms[i])}
        floors = np.full(len(batch.words), -np.inf)
        if entries is not None:
            floors = log_prob(batch.space.table_index.log_ranks[entries]) + _COMMONER
        abbreviations = {i for i in forms if self.least_candidate is not None and _is_abbreviation(batch.words[i])}
        for i in abbreviations:
            floors[i] = max(floors[i], _LEAST_FOR_ABBREVIATIONS)
        pairs, shortlists = self._corrections(batch, forms, floors)
        owners, places = np.array(list(pairs), dtype=np.int64).reshape(-1, 2).T
        searched = [
            i
            for i in (unknown if entries is None else ())
            if not batch.in_lexicon[i] and (i in forms or not token_class(batch.forms[i])) and i not in abbreviations
        ]
        several = [i for i, split in zip(searched, batch.splits(searched), strict=True) if len(split.parts) > 1]
        options = Proposals(owners, places, {}, np.array(several, dtype=np.int64), {}, {})
        cuts = {i: batch.split(i).parts for i in searched if _is_one_run(batch, i)}
        options.searched.update((i, Searched(shortlists.get(i), cuts.get(i))) for i in {*shortlists, *cuts})
        if not pairs and not several:
            return options
        about = about or WordCues(batch, hints, self.probe, by_form=entries is None)
        about.add_letters(np.array(sorted({*owners.tolist(), *several})), self)
        if pairs:
            options.typo_cues.update(columns(list(pairs.values())))
            options.typo_cues.update(self._typo_cues(batch, about, owners, places, entries))
        if several:
            records = [split_cues(batch.words[i], len(batch.forms[i]), batch.split(i), self.known) for i in several]
            options.split_cues.update(about.of(options.splittable) | columns(records))
        return options

    def _in_doubt(self, batch: WordBatch, hints: Hints, entries: Array | None) -> list[int]:
        """The words that no dictionary, lexicon, donor or row plainly knows."""
        if entries is not None and not self.judges_rows:
            return []
        known = batch.listed | self.dictionary.has(self.keys_of(batch.words))
        if entries is None and self.donor_gate is not None:
            for owners, vectors, _ in hints.estimates("donor"):
                known[owners] |= self.probe(vectors) < self.donor_gate
        return [i for i in (~known).nonzero()[0].tolist() if batch.forms[i] not in self.known.own_forms]

    def _corrections(
        self, batch: WordBatch, wordlike: Collection[int], floors: Array
    ) -> tuple[dict[Pair, dict[str, float]], dict[int, list[int]]]:
        """Pairs of a word and the place of a known word that it may be meant as, in order, with the error's cues.

        `floors` has, per word of the batch, the least log probability of a correction. Each word without such a
        floor also gets its wide shortlist.
        """
        chosen = [i for i in wordlike if len(unstretched(batch.forms[i])) in SIZES]
        if not chosen:
            return {}, {}
        floors = floors.take(chosen)
        scanned: set[Pair] = set()
        if self.misread is not None:
            asked, places = self.misread.find_all(batch.keys.take(chosen))
            is_common = self.known.log_probs[places] > floors[asked]
            scanned.update(zip(asked[is_common].tolist(), places[is_common].tolist(), strict=True))
        forms = [batch.forms[i] for i in chosen]
        pairs, wide = search(forms, self, floors, self.least_candidate)
        found = respellings(forms, sorted({*pairs, *scanned}) if scanned else pairs, self)
        shortlists: dict[int, list[int]] = {chosen[at]: [] for at in np.isneginf(floors).nonzero()[0].tolist()}
        for at, place in wide:
            if chosen[at] in shortlists:
                shortlists[chosen[at]].append(place)
        cued = {(chosen[at], place): cues | {"misread": (at, place) in scanned} for (at, place), cues in found.items()}
        return cued, shortlists

    def _typo_cues(
        self, batch: WordBatch, about: WordCues, owners: Array, places: Array, entries: Array | None
    ) -> Cues:
        known = self.known
        log_probs = known.log_probs.take(places).astype(np.float32)
        in_table = known.entries.take(places) >= 0
        targets = unit(batch.space.vectors(known.entries.take(places))) * in_table[:, None]
        cues = about.of(owners) | {
            "meant: frequency": log_probs,
            "meant: in the table": in_table,
            "meant: in a lexicon": known.in_lexicon.take(places) & (batch.sense_index is not None),
            "donor: agrees": dots(about.donated.take(owners, axis=0), targets),
            "form: agrees": dots(about.guessed.take(owners, axis=0), targets),
        }
        if entries is not None:
            rows = batch.space.vectors(entries.take(owners))
            cues |= {
                "row: present": np.ones(len(owners)),
                "row: misspelt": self.probe(rows),
                "row: agrees": dots(unit(rows), targets) - self.probe.likeness,
                "row: rarer by": log_probs - log_prob(batch.space.table_index.log_ranks[entries.take(owners)]),
            }
        return cues

    def _typo_odds(self, batch: WordBatch, options: Proposals, has_rows: bool) -> Odds:
        """The network's odds, and then what the lists of known mistakes add to them or put in their place."""
        odds = self._scored_odds(batch, options, has_rows)
        self._favour_common_typos(odds, batch)
        if not has_rows:
            self._add_vowelless(odds, batch)
        odds |= self._listed_odds(batch)
        if not has_rows:
            odds |= self._scanned_odds(batch)
        return odds

    def _scored_odds(self, batch: WordBatch, options: Proposals, has_rows: bool) -> Odds:
        owners = options.owners
        cues = options.typo_cues
        if not len(owners):
            return {}
        caution = self.row_caution if has_rows else self.typo_caution + self._foreign(batch, owners)
        logs = self.typo_network(matrix(cues, self.typo_cues, len(owners)))[:, 0] - caution
        if self.inner_bonus and not has_rows:
            is_inside = (cues["same end"] > 1) & (cues["same start"] > 1)
            logs += self.inner_bonus * is_inside
        if len(self.known.own):
            most_edits = np.where(batch.letters.lengths.take(owners) > _LONG_WORD, 2, 1)
            is_own = np.isin(options.places, self.known.own)
            logs += self.own_bonus * (is_own & (cues["edits"] <= most_edits))
        values = np.exp(np.minimum(logs, _SURE), dtype=np.float64)
        odds: Odds = {}
        for word, place, value in zip(owners.tolist(), options.places.tolist(), values.tolist(), strict=True):
            odds.setdefault(word, {})[place] = value
        return odds

    def _favour_common_typos(self, odds: Odds, batch: WordBatch) -> None:
        """The rival corrections keep their order, so that a document can still choose one of them."""
        for word, place in _matches(self.common_typos, batch):
            if batch.forms[word] in self.known.own_forms or self.dictionary.has(self.keys_of([batch.words[word]])):
                continue
            rivals = odds.get(word, {})
            scale = _BEST_RIVAL_ODDS / max([*rivals.values(), 1e-9])
            odds[word] = {rival: scale * value for rival, value in rivals.items()} | {place: _LIKELY_ODDS}

    def _add_vowelless(self, odds: Odds, batch: WordBatch) -> None:
        for word, place in _matches(self.vowelless, batch):
            if batch.words[word].islower():
                odds.setdefault(word, {}).setdefault(place, _EVEN_ODDS)

    def _listed_odds(self, batch: WordBatch) -> Odds:
        odds: Odds = {}
        for word, place in _matches(self.listed, batch):
            odds.setdefault(word, {})[place] = _LISTED_ODDS
        return odds

    def _scanned_odds(self, batch: WordBatch) -> Odds:
        """Where digits or stray marks can stand for several words' letters, those share the odds by frequency."""
        odds: Odds = {}
        for word, text in enumerate(batch.words):
            places = restored(text, self.known, self.language)
            if places and not batch.in_lexicon[word]:
                shares = np.exp(self.known.log_probs[places], dtype=np.float64)
                odds[word] = dict(zip(places, (_LIKELY_ODDS * shares / shares.sum()).tolist(), strict=True))
        return odds

    def _split_odds(self, batch: WordBatch, options: Proposals) -> dict[int, float]:
        """Per word: the odds that it is several words."""
        words = options.splittable
        cues = options.split_cues
        if not len(words):
            return {}
        (donated,) = matrix(cues, ["donor: present"], len(words)).T
        cuts = np.array([len(batch.split(i).parts) - 1 for i in words.tolist()])
        derived = np.array([self._is_derived(batch, i) for i in words.tolist()]) * bool(self.derived_caution)
        logs = self.split_network(matrix(cues, self.split_cues, len(words)))[:, 0]
        logs = (
            logs
            + self.split_bonus * (1 - donated) / cuts * ~derived
            - self.derived_caution * derived
            - self.split_caution
            - self._foreign(batch, words)
        )
        return dict(zip(words.tolist(), np.exp(np.minimum(logs, _SURE)).tolist(), strict=True))

    def _against_written(self, split_odds: dict[int, float], options: Proposals) -> dict[int, float]:
        """A split's odds against the word as it is written, from those against a typo."""
        return split_odds

    def _is_derived(self, batch: WordBatch, i: int) -> bool:
        (prefixes, endings) = self.language.affixes
        form = batch.forms[i]
        if not batch.words[i][1:].islower() or not form.isalpha():
            return False
        parts = batch.split(i).parts
        return parts[0] in prefixes or parts[-1] in endings or any(derivation(form, self.known.places, self.language))

    def _foreign(self, batch: WordBatch, words: Array) -> Array:
        is_long = batch.letters.lengths.take(words) > _SHORT  # a shorter string is a word somewhere by chance
        return self.foreign_caution * (is_long & among(short_hashes(batch.keys.take(words)), self.foreign))


def _matches(index: HashIndex | None, batch: WordBatch) -> list[tuple[int, int]]:
    """Pairs of a word that no lexicon lists and a place that `index` has for it."""
    if index is None or not len(index.checks):
        return []
    pairs = zip(*(part.tolist() for part in index.find_all(batch.keys)), strict=True)
    return [(word, place) for word, place in pairs if not batch.listed[word]]


def _is_one_run(batch: WordBatch, i: int) -> bool:
    """Was the word searched for other words as a whole, with no piece marked off and no letter spelt out?"""
    split = batch.split(i)
    is_plain = batch.words[i].isalpha() and len(batch.words[i]) == len(batch.forms[i])
    return is_plain and split.pieces == 1 and bool(split.parts)


def _is_code(form: str) -> bool:
    """Has it digits, and neither a word nor a year or the like to split off?"""
    return not form.isalpha() and bool(_DIGIT.search(form)) and not _WORD_OR_YEAR.search(form)


def _is_abbreviation(word: str) -> bool:
    bare = word.removesuffix("s")
    return len(bare) <= _LONGEST_ABBREVIATION and bare.isupper()


def log_prob(log_ranks: Array) -> Array:
    """Zipf's law, which steepens among rare words."""
    logs = log_ranks.astype(np.float32)
    return -2.3 - logs - 0.6 * np.maximum(logs - 9, 0)
