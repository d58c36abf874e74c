"""From the speller's readings to a vector and a word for each misspelling."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.evidence.base import Batch
from spacy_oov.spelling.speller import Readings
from spacy_oov.util.arrays import Array, dots, lengths_of, ranked, runs, unit, weighted_sums

_LEAST_SHARE = 0.1  # of a word's corrections, those less likely than this are left out of the mix


class Corrections(NamedTuple):
    chances: Array  # per word: that it is a misspelling; 0 if too low to matter
    vectors: Array  # a unit vector for each word whose chance is not 0
    lengths: Array  # per word: that of the meant word's vector, so that it weighs the same in a text's mean
    confidences: Array  # per word: the likely cosine with the word that was meant, if it is a misspelling
    words: list[str | None]  # per word: the likeliest correction, if it is more likely misspelt than not

    @classmethod
    def none(cls, size: int, width: int) -> Self:
        no_vectors = np.zeros((0, width), dtype=np.float32)
        return cls(np.zeros(size), no_vectors, np.zeros(size), np.zeros(size), [None] * size)


def corrections_of(readings: Readings, batch: Batch, least: float, vectors_of: Callable[[Array], Array]) -> Corrections:
    """Where several words are likely, they are mixed. `vectors_of` takes places among the known words."""
    size = len(batch.words)
    result, totals = (
        Corrections.none(size, batch.space.data.shape[1]),
        np.bincount(readings.owners, readings.chances, size),
    )
    shares = readings.chances / np.maximum(totals, 1e-9)[readings.owners]
    (kept,) = ((totals[readings.owners] >= least) & (shares >= _LEAST_SHARE)).nonzero()
    if not len(kept) or batch.known_words is None:
        return result
    owners, places, shares = readings.owners[kept], readings.places[kept], shares[kept]
    misspelt, groups = runs(owners)
    meant = vectors_of(places)
    options = unit(meant)
    vectors = unit(weighted_sums(groups, np.arange(len(groups)), shares, options, len(misspelt)))
    result.chances[misspelt] = totals[misspelt]
    result.lengths[misspelt] = np.bincount(groups, shares * lengths_of(meant))
    result.confidences[misspelt] = np.bincount(groups, shares * dots(options, vectors[groups]))
    order, ranks = ranked(owners, shares)
    for owner, word in zip(misspelt.tolist(), batch.known_words.spelt(places[order[ranks == 0]]), strict=True):
        result.words[owner] = word if totals[owner] > 0.5 else None
    return result._replace(vectors=vectors)
