"""Find the table's own misspellings, with no labels: their rows have something in common."""

from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.candidates import SIZES
from spacy_oov.spelling.cues import Probe
from spacy_oov.util.arrays import Array, dots, ridge, unit
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.util.text import is_wordlike
from spacy_oov.vectors.evidence.base import TrainingData

_JUDGED = 160_000
_SUSPECT = 0.5  # the probe's score from which a row near a commoner word is not trusted
_SUSPECT_ALONE = 0.8  # the same, for any other row
_FEW_WORDS = 2_000
_FEW_MISSPELLINGS = 100
_MOST_RIGHT_WORDS = 15_000  # to learn from
# Ranks:
_NEVER_DOUBTED = 1_000
_COMMON = 30_000
# A slip's rank is that many times its word's, and so much more:
_RARER = 4
_CLEARLY_RARER = 8
_RANK_GAP = 500
_LONG = 8  # letters


class JudgedRows(NamedTuple):
    """The table's commonest words, the commonest first."""

    words: list[str]
    entries: Array
    in_lexicon: Array
    suspect: Array  # does it look like a misspelling?
    probe: Probe


def judge_rows(training: TrainingData) -> JudgedRows:
    by_form: dict[str, int] = {}
    for entry in training.space.table_index.log_ranks.argsort(kind="stable")[: 2 * _JUDGED].tolist():
        if len(by_form) < _JUDGED:
            form = training.forms[entry]
            if len(form) <= SIZES[-1] and is_wordlike(form):
                by_form.setdefault(form, entry)
    words = list(by_form)
    entries = np.array(list(by_form.values()), dtype=np.int64)
    in_lexicon = listed = np.zeros(len(words), dtype=bool)
    if training.senses:
        in_lexicon, listed = training.senses.has(Letters.of(words))
    probe, suspect = _probe(training, words, entries, in_lexicon, listed)
    return JudgedRows(words, entries, in_lexicon & ~suspect, suspect, probe)


def _probe(
    training: TrainingData, words: list[str], entries: Array, in_lexicon: Array, listed: Array
) -> tuple[Probe, Array]:
    """The probe, and which of `words` (commonest first) look like misspellings.

    The probe learns from long, rare words that no lexicon knows and that are one slip from a far commoner word.
    """
    space = training.space
    ranks = np.arange(len(words))
    blank = Probe(np.zeros(space.data.shape[1], dtype=np.float32), 0.0, 0.4), np.zeros(len(words), dtype=bool)
    if len(words) < _FEW_WORDS:
        return blank
    unknown = np.flatnonzero(~listed)
    slips, meant = _near_commoner_words(words, unknown)
    is_near = np.isin(ranks, slips)
    is_clear = _are_clear(words, slips, meant) & ~in_lexicon[slips]
    wrong, first = np.unique(slips[is_clear], return_index=True)
    if len(wrong) < _FEW_MISSPELLINGS:
        return blank
    others = np.flatnonzero(~is_near & (ranks > wrong.min()))
    others = others[:: len(others) // _MOST_RIGHT_WORDS + 1]
    probe = _fitted(*(space.vectors(entries[part]) for part in (wrong, others, meant[is_clear][first])))

    # Without a lexicon the probe also learns what rare inflected forms look like, so it judges only rare words.
    doubted = unknown[unknown > _NEVER_DOUBTED] if listed.any() else np.flatnonzero(is_near & (ranks > _COMMON))
    suspect = np.zeros(len(words), dtype=bool)
    for chosen in np.array_split(doubted, 8):
        suspect[chosen] = probe(space.vectors(entries[chosen])) > np.where(is_near[chosen], _SUSPECT, _SUSPECT_ALONE)
    return probe, suspect


def _near_commoner_words(words: list[str], chosen: Array) -> tuple[Array, Array]:
    """Pairs of ranks: one of the `chosen` words, and a far commoner word that is one slip from it."""
    common_owners, common_keys = _slips(Letters.of(words[: len(words) // 5]))
    owners, keys = _slips(Letters.of([words[i] for i in chosen.tolist()]))
    asked, meant = HashIndex.of(common_keys, common_owners).find_all(keys)
    slips = chosen[owners[asked]]
    is_far_rarer = slips > _RARER * meant + _RANK_GAP
    return slips[is_far_rarer], meant[is_far_rarer]


def _are_clear(words: list[str], slips: Array, meant: Array) -> Array:
    """A long, much rarer word that differs only inside can hardly be an inflection or another word."""
    letters = Letters.of(words)

    def ending(ranks: Array) -> Array:
        return letters.span(np.maximum(letters.ends[ranks] - 2, 0), letters.ends[ranks])

    same_start = letters.codes[letters.starts[slips]] == letters.codes[letters.starts[meant]]
    is_long = letters.lengths[slips] >= _LONG
    return is_long & same_start & (ending(slips) == ending(meant)) & (slips > _CLEARLY_RARER * meant)


def _fitted(wrong: Array, right: Array, meant: Array) -> Probe:
    """From the (n, d) rows of misspellings, the (m, d) rows of other words, and the (n, d) rows that were meant."""
    inputs = np.concatenate([wrong, right])
    labels = (np.arange(len(inputs)) < len(wrong)).astype(np.float32)
    direction = ridge(inputs - inputs.mean(axis=0), labels[:, None], 1.0)[:, 0]
    high, low = float(np.mean(wrong @ direction)), float(np.mean(right @ direction))
    likeness = float(np.median(dots(unit(wrong), unit(meant))))
    return Probe(direction / np.float32(high - low), -low / (high - low), likeness)


def _slips(letters: Letters) -> tuple[Array, Array]:
    """Keys that two words share if they are one slip apart, with each key's word."""
    owners, deletions = letters.deletions()
    return np.append(owners, np.arange(len(letters.lengths))), np.append(deletions, letters.whole())
