"""The corpus's table words that are like the word in both context and form.

They tell what a word's form leaves out in the user's domain.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, Quantised, unit
from spacy_oov.util.hashing import HashIndex
from spacy_oov.util.solvers import kernel_ridge
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData
from spacy_oov.vectors.evidence.distributional.context import CorpusWords
from spacy_oov.vectors.evidence.form.ngrams import Form

_MOST_PEERS = 6_000  # the time to fit them grows with the cube
_CHUNK = 4_096
_FORM_SHARE = 0.7  # against context, in finding a word's peers
_LOCALITY = 4
_PENALTY = 0.5


@dataclass(frozen=True)
class Peers(Evidence):
    name = "peers"
    slots = (Slot("peers"),)
    after = (Form,)

    index: HashIndex
    corrections: Quantised

    @property
    def source(self) -> str:
        return "corpus"

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        form = next((kind for kind in training.fitted if isinstance(kind, Form)), None)
        if form is None or (words := CorpusWords.place(training)) is None or not len(words.truth):
            return None
        batches = (Batch(words.forms[i : i + _CHUNK], training.space, None) for i in range(0, len(words.forms), _CHUNK))
        by_form = np.concatenate([form.estimate(batch)[0].vectors for batch in batches])
        peers = slice(min(len(words.truth), _MOST_PEERS))
        places, left_out = unit(words.vectors + _FORM_SHARE * by_form), words.truth[peers] - by_form[peers]
        return cls(words.index, Quantised.of(smoothed(places, left_out, words.trust[peers])[words.kept]))

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, found = self.index.find_all(batch.folded)
        return [Estimate(owners, self.corrections.take(found), {})]


def smoothed(places: Array, targets: Array, trust: Array) -> Array:
    """(n, d), (p, d), (p,) -> (n, d), by kernel ridge regression on the first `p` places.

    Each of those gets the estimate that the others alone would give.
    """
    peers = places[: len(targets)]

    def likeness(rows: Array) -> Array:
        return np.exp(_LOCALITY * (rows @ peers.T - 1))

    weights, left_out = kernel_ridge(likeness(peers), targets, _PENALTY / trust)
    others = [likeness(places[start : start + _CHUNK]) @ weights for start in range(len(peers), len(places), _CHUNK)]
    return np.concatenate([left_out, *others])
