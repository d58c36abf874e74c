"""Up to format 4, a corpus gave the combiner two more kinds of evidence."""

from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array, Quantised
from spacy_oov.util.hashing import HashIndex
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot


@dataclass(frozen=True)
class Context(Evidence):
    """The means of a word's neighbours, through a linear map."""

    name = "context"
    slots = (Slot("context", ("count", "neighbours"), prior=0.7),)

    index: HashIndex
    vectors: Quantised
    counts: Array
    weights: Array

    @property
    def source(self) -> str:
        return "corpus"

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, found = self.index.find_all(batch.folded)
        cues = {"count": np.log(self.counts[found]), "neighbours": np.log1p(self.weights[found])}
        return [Estimate(owners, self.vectors.take(found), cues)]


@dataclass(frozen=True)
class Peers(Evidence):
    """What `form` gets wrong for the corpus's words that are most like it."""

    name = "peers"
    slots = (Slot("peers"),)

    index: HashIndex
    corrections: Quantised

    @property
    def source(self) -> str:
        return "corpus"

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, found = self.index.find_all(batch.folded)
        return [Estimate(owners, self.corrections.take(found), {})]
