"""Learn how close our guesses are for words that no lexicon knows, which are mostly names.

The combiner's own confidence flatters those: it learns from table words, whose case says nothing and which a source
nearly always knows. Here rare words have the capitals that the recent pack gives them, and half go without its help.
"""

import random
from dataclasses import replace

import numpy as np

from spacy_oov.sources.table.table import Table
from spacy_oov.spelling.building import synthetic
from spacy_oov.util.arrays import Array, Network, dots, unit
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.vectors.confidence import confidence_cues, is_plain_guess
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.network import fitted_chances
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_WORDS = 6_000
_MASH_SHARE = 0.08
_PHRASE_SHARE = 0.1
_PHRASE_WORDS = 4_000  # the commonest
_FEW_WORDS = 1_000
_RAREST = 300_000  # a rank; beyond it a table holds mostly noise


def guess_confidence(fit: Fit, training: TrainingData, held_out: Array, larger: Table | None) -> Network | None:
    """The truth is the `held_out` entries' rows, or those of the other words of a `larger` table in the same space."""
    if training.recent is None:
        return None
    pack = training.recent[0]
    donor = fit.donors[0]
    rng = training.rng
    words, vectors = _held_out(training, held_out) if larger is None else _lacking(training, larger)
    draws = random.Random(int(rng.integers(2**32)))
    rows = donor.index.find(hashes(words))
    has_capital = np.where(rows >= 0, pack.capitalised[rows], rng.random(len(rows)) < 0.5)
    words = [
        synthetic.recased(word, draws) if capital else word for word, capital in zip(words, has_capital, strict=True)
    ]
    truth = dict(zip(words, vectors, strict=True))
    phrases = _run_together(training, int(_PHRASE_SHARE * len(words)))
    truth |= {phrase: fit.tuning.phrase_confidence * mean for phrase, mean in phrases.items()}
    truth |= {synthetic.mash(draws): np.zeros_like(fit.table_index.mean) for _ in range(int(_MASH_SHARE * len(words)))}

    # The pack still lends its words as stems, but no longer knows these words themselves.
    blind = [replace(donor, index=HashIndex.of(hashes([]))) if kind is donor else kind for kind in fit.evidence]
    as_missing = Settings(sources=["features", *fit.source_names])  # without "variant", no word finds its own row
    cues = []
    cosines = []
    for evidence, part in ((blind, list(truth)[::2]), (fit.evidence, list(truth)[1::2])):
        for readings in Inducer(replace(fit, evidence=evidence), training.space.data, as_missing).readings(part):
            guessed = [reading for reading in readings if is_plain_guess(reading, fit.recent)]
            if guessed:
                cues.append(confidence_cues(guessed))
                guesses = unit(np.array([reading.answer.vector for reading in guessed]))
                cosines.append(dots(guesses, np.array([truth[reading.text] for reading in guessed])))
    if sum(map(len, cosines)) < _FEW_WORDS:
        return None
    return fitted_chances(np.concatenate(cues), np.clip(np.concatenate(cosines), 0, 1), rng)


def _run_together(training: TrainingData, count: int) -> dict[str, Array]:
    """As tags and user names join common words. What is meant is those words, so their mean is the truth."""
    space = training.space
    common = training.space.table_index.log_ranks.argsort()[:_PHRASE_WORDS]
    common = common[[training.forms[entry].isalpha() for entry in common.tolist()]]
    phrases = (training.rng.choice(common, size) for size in training.rng.choice([2, 2, 2, 3], count))
    means = {"".join(training.forms[i] for i in entries): space.vectors(entries).mean(axis=0) for entries in phrases}
    return {phrase: unit(mean + space.table_index.mean) for phrase, mean in means.items()}


def _held_out(training: TrainingData, entries: Array) -> tuple[list[str], Array]:
    plain = entries[[training.forms[entry].isalpha() for entry in entries.tolist()]]
    chosen = training.rng.permutation(plain)[:_WORDS]
    space = training.space
    return [training.forms[entry] for entry in chosen.tolist()], space.vectors(chosen) + space.table_index.mean


def _lacking(training: TrainingData, larger: Table) -> tuple[list[str], Array]:
    rows = {word.lower(): row for word, row in zip(larger.words[:_RAREST], larger.rows.tolist(), strict=False)}
    words = [word for word in rows if word.isalpha()]
    (lacking,) = (training.space.table_index.find(words) < 0).nonzero()
    chosen = [words[i] for i in training.rng.permutation(lacking)[: 6 * _WORDS].tolist()]
    return chosen, unit(larger.data[[rows[word] for word in chosen]])
