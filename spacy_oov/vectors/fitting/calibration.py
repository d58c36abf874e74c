"""Measure a finished fit on held-out words: how far its confidence holds, and how noisy the table's rows are."""

from dataclasses import replace

import numpy as np

from spacy_oov.util.arrays import Array, Curve, dots
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.stages.guesser import Guesser

_SAMPLE = 5_000
_BINS = 8


def calibrated(fit: Fit, training: TrainingData, held_out: Array) -> Fit:
    entries = held_out[[training.forms[entry].isalpha() for entry in held_out.tolist()]]
    if len(entries) < 50 * _BINS:
        return fit
    entries = entries[:: len(entries) // _SAMPLE + 1]
    space = training.space
    guesser = Guesser(fit, space.data)
    batch = guesser.batch([training.spellings[entry] for entry in entries.tolist()])
    guesses = guesser.guess(batch)
    claims = guesses.confidences
    cosines = dots(guesses.vectors, space.vectors(entries) + space.table_index.mean)
    # A corrected word's confidence is about the word that was meant.
    kept = fit.speller.read(batch, batch.hints(guesser.evidence)).of_typo(len(entries)) <= 0.5
    claimed, found = _binned(claims[kept], cosines[kept])
    calibration = Curve(np.array([0, *claimed, 1]), np.clip([0, *np.maximum.accumulate(found), 1], 0, 1))
    # Rows that agree less with the evidence than rows of middling rank do are the noisier by that much.
    log_ranks, agreement = _binned(space.table_index.log_ranks[entries].astype(np.float32), cosines)
    noise = np.maximum.accumulate((1 - agreement) / max(1 - float(np.median(agreement)), 1e-3))
    return replace(fit, calibration=calibration, row_noise=Curve(log_ranks, np.clip(noise, 0.5, 2)))


def _binned(inputs: Array, outputs: Array) -> tuple[Array, Array]:
    bins = np.array_split(np.argsort(inputs, kind="stable"), _BINS)
    return np.array([inputs[part].mean() for part in bins]), np.array([outputs[part].mean() for part in bins])
