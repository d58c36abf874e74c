"""Up to format 4, a corpus gave the combiner two more kinds of evidence. In format 5 it moved only missing words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array, Quantised
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import fold
from spacy_oov.vectors.contexts.blend import Blend, Placed, own_cues
from spacy_oov.vectors.contexts.corpus import Corpus, Moved
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot
from spacy_oov.vectors.readings import Reading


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


@dataclass(frozen=True)
class InCorpus(Corpus):
    """It holds the words that have no row of their own, however rare, and weighs their contexts when they are read."""

    index: HashIndex  # a folded word -> its place in the rest
    vectors: Quantised
    counts: Array
    weights: Array
    blend: Blend

    def find(self, readings: Sequence[Reading]) -> tuple[Array, Array]:
        chosen = np.flatnonzero([reading.is_guessed or reading.answer.source == "restored" for reading in readings])
        owners, places = self.index.find_all(hashes([fold(readings[i].text) for i in chosen.tolist()]))
        return chosen[owners], places

    def move(self, readings: Sequence[Reading], places: Array, own: Array, batch: Batch) -> Moved:
        placed = Placed(self.vectors.take(places), self.counts[places], self.weights[places])
        cues = own_cues(batch.words, [reading.answer for reading in readings], batch.in_lexicon.tolist())
        return Moved(*self.blend(own, cues, placed, batch.space), placed.vectors, np.zeros(len(places), dtype=bool))
