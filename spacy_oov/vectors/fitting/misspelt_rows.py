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
_FEW_MISSPELLINGS = 100
_COMMON = 30_000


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
        if len(by_form) < _JUDGED and len(form := training.forms[entry]) <= SIZES[-1] and is_wordlike(form):
            by_form.setdefault(form, entry)
    words, entries = list(by_form), np.array(list(by_form.values()), dtype=np.int64)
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
    space, letters = training.space, Letters.of(words)
    blank = Probe(np.zeros(space.data.shape[1], dtype=np.float32), 0.0, 0.4), np.zeros(len(words), dtype=bool)
    if len(words) < 2_000:
        return blank
    head, unknown = Letters.of(words[: len(words) // 5]), np.flatnonzero(~listed)
    rest = Letters.of([words[i] for i in unknown.tolist()])
    (head_owners, head_keys), (owners, keys) = _slips(head), _slips(rest)
    asked, meant = HashIndex.of(head_keys, head_owners).find_all(keys)
    wrong = unknown[owners[asked]]
    meant, wrong = meant[wrong > 4 * meant + 500], wrong[wrong > 4 * meant + 500]
    near = np.isin(np.arange(len(words)), wrong)
    same_ending = letters.span(letters.ends[wrong] - 2, letters.ends[wrong]) == letters.span(
        np.maximum(letters.ends[meant] - 2, 0), letters.ends[meant]
    )
    same_start = letters.codes[letters.starts[wrong]] == letters.codes[letters.starts[meant]]
    clear = (letters.lengths[wrong] >= 8) & same_ending & same_start & (wrong > 8 * meant) & ~in_lexicon[wrong]
    wrong, first = np.unique(wrong[clear], return_index=True)
    if len(wrong) < _FEW_MISSPELLINGS:
        return blank
    others = np.flatnonzero(~near & (np.arange(len(words)) > wrong.min()))
    positives, negatives = (space.vectors(entries[part]) for part in (wrong, others[:: len(others) // 15_000 + 1]))
    inputs = np.concatenate([positives, negatives])
    labels = (np.arange(len(inputs)) < len(wrong)).astype(np.float32)
    direction = ridge(inputs - inputs.mean(axis=0), labels[:, None], 1.0)[:, 0]
    high, low = (float(np.mean(part @ direction)) for part in (positives, negatives))
    likeness = float(np.median(dots(unit(positives), unit(space.vectors(entries[meant[clear][first]])))))
    probe = Probe(direction / np.float32(high - low), -low / (high - low), likeness)
    suspect = np.zeros(len(words), dtype=bool)
    # Without a lexicon the probe also learns what rare inflected forms look like, so it is heard only about rare words.
    doubted = unknown[unknown > 1_000] if listed.any() else np.flatnonzero(near & (np.arange(len(words)) > _COMMON))
    for chosen in np.array_split(doubted, 8):
        suspect[chosen] = probe(space.vectors(entries[chosen])) > _SUSPECT * np.where(near[chosen], 1, 1.6)
    return probe, suspect


def _slips(letters: Letters) -> tuple[Array, Array]:
    """Keys that two words share if they are one slip apart, with each key's word."""
    owners, deletions = letters.deletions()
    return np.append(owners, np.arange(len(letters.lengths))), np.append(deletions, letters.whole())
