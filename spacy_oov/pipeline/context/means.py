"""The vector of a text, from its tokens' own and what its document says of them."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import is_not
from typing import NamedTuple

import numpy as np

from spacy_oov.answering import Known
from spacy_oov.embedder import Embedder
from spacy_oov.text.analysis import Analysis
from spacy_oov.util.arrays import Array, weighted_sums
from spacy_oov.vectors.means import weighted_means


class TokenVectors(NamedTuple):
    """Of texts whose tokens stand in a row."""

    sizes: list[int]  # per text
    picks: Array  # per token: its place among the vectors
    weights: Array  # per token
    vectors: Array
    keys: list[int]  # the distinct ones
    words: Array  # per token: its place among those


def token_vectors(
    texts: Sequence[Analysis], embedder: Embedder, known: Known | None, *, weighted: bool
) -> TokenVectors:
    sizes = [len(text.keys) for text in texts]
    tokens = [key for text in texts for key in text.keys]
    distinct = sorted(set(tokens))
    places = {key: place for place, key in enumerate(distinct)}
    words = np.fromiter(map(places.__getitem__, tokens), np.int64, len(tokens))
    picks = words.copy()
    rows = embedder.batch(distinct, known)
    added: list[Array] = []
    share = embedder.fit.tuning.phrase_share
    weights = embedder.weights(distinct, known)[picks] if weighted else np.ones(len(picks), dtype=np.float32)

    def replace(place: int, vector: Array) -> None:
        picks[place] = len(rows) + len(added)
        added.append(vector)

    for text, first in zip(texts, accumulate(sizes, initial=0), strict=False):
        for i, entry in text.entries.items():
            own = text.vector_in_mean(entry)
            if own is not None:
                replace(first + i, own)
            if weighted and "weight" in entry:
                weights[first + i] = entry["weight"]
        for start, end, vector in text.phrases:
            for place in range(first + start, first + end):
                pick = picks.item(place)
                own = rows[pick] if pick < len(rows) else added[pick - len(rows)]
                replace(place, share * vector + (1 - share) * own)
    vectors = np.concatenate([rows, np.array(added, dtype=np.float32)]) if added else rows
    return TokenVectors(sizes, picks, weights, vectors, distinct, words)


def text_means(
    texts: Sequence[Analysis],
    embedder: Embedder,
    known: Known | None = None,
    *,
    weighted: bool,
    scales: Array | None = None,
) -> Array:
    """(texts, d). `scales` multiplies the weights of their tokens, taken in a row."""
    sizes, picks, weights, rows, _, _ = token_vectors(texts, embedder, known, weighted=weighted)
    weights = weights if scales is None else weights * scales
    if weighted:
        return weighted_means(sizes, picks, weights, rows) * np.float32(embedder.length)
    owners = np.arange(len(sizes)).repeat(sizes)
    return weighted_sums(owners, picks, weights / np.bincount(owners, weights)[owners], rows, len(sizes))


def text_vectors(
    texts: Sequence[Analysis],
    embedder: Embedder,
    known: Known | None = None,
    *,
    weighted: bool,
    scales: Array | None = None,
) -> Array:
    """As `text_means`. If they are weighted, what all the corpus's texts share counts for little."""
    means = text_means(texts, embedder, known, weighted=weighted, scales=scales)
    space = embedder.corpus.text_space() if weighted and embedder.corpus else None
    return means if space is None else space(means)


class BatchMeans:
    """The vectors of a batch's documents. All are worked out when the first is asked for, which is far quicker."""

    def __init__(self, texts: Sequence[Analysis], embedder: Embedder, known: Known, *, weighted: bool) -> None:
        self._work = partial(text_vectors, texts, embedder, known, weighted=weighted)
        self._made_with = embedder, embedder.vectors, embedder.inducer
        self._means: Array | None = None

    def mean(self, place: int, embedder: Embedder) -> Array | None:
        """None if the pipeline's table is no longer the one that they were read with."""
        if any(map(is_not, self._made_with, (embedder, embedder.vectors, embedder.inducer))):
            return None
        if self._means is None:
            self._means = self._work()
        mean: Array = self._means[place].copy()
        return mean
