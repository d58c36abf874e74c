"""The vector of a text, from its tokens' own and what its document says of them."""

import weakref
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_oov.embedder import Embedder
from spacy_oov.pipeline.context.overlay import Entry
from spacy_oov.util.arrays import Array, weighted_sums
from spacy_oov.vectors.means import weighted_means


class ReadText(NamedTuple):
    keys: Sequence[int]  # per token
    entries: Mapping[int, Entry]  # by token
    phrases: Sequence[tuple[int, int, Array]]  # each one's first token, the one past its last, and its vector


class TokenVectors(NamedTuple):
    """Of texts whose tokens stand in a row."""

    sizes: list[int]  # per text
    picks: Array  # per token: its place among the vectors
    weights: Array  # per token
    vectors: Array
    keys: list[int]  # the distinct ones
    words: Array  # per token: its place among those


def token_vectors(texts: Sequence[ReadText], embedder: Embedder, *, weighted: bool) -> TokenVectors:
    sizes, fit = [len(text.keys) for text in texts], embedder.inducer.fit
    tokens = [key for text in texts for key in text.keys]
    distinct = sorted(set(tokens))
    places = {key: place for place, key in enumerate(distinct)}
    words = np.fromiter(map(places.__getitem__, tokens), np.int64, len(tokens))
    picks, rows, added, share = words.copy(), embedder.batch(distinct), list[Array](), fit.tuning.phrase_share
    weights = embedder.weights(distinct)[picks] if weighted else np.ones(len(picks), dtype=np.float32)

    def replace(place: int, vector: Array) -> None:
        picks[place] = len(rows) + len(added)
        added.append(vector)

    for text, first in zip(texts, accumulate(sizes, initial=0), strict=False):
        for i, entry in text.entries.items():
            if (own := entry.get("vector_in_mean", entry.get("vector"))) is not None:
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


def text_means(texts: Sequence[ReadText], embedder: Embedder, *, weighted: bool, scales: Array | None = None) -> Array:
    """(texts, d). `scales` multiplies the weights of their tokens, taken in a row."""
    sizes, picks, weights, rows, _, _ = token_vectors(texts, embedder, weighted=weighted)
    weights = weights if scales is None else weights * scales
    if weighted:
        return weighted_means(sizes, picks, weights, rows) * np.float32(embedder.inducer.fit.table_index.length)
    owners = np.arange(len(sizes)).repeat(sizes)
    return weighted_sums(owners, picks, weights / np.bincount(owners, weights)[owners], rows, len(sizes))


class BatchMeans:
    """The vectors of a batch's documents. All are worked out when the first is asked for, which is far quicker."""

    def __init__(self, texts: Sequence[ReadText], embedder: Embedder, *, weighted: bool) -> None:
        self._texts, self._embedder, self._weighted = texts, embedder, weighted
        self._made: tuple[object, object, Array] | None = None  # the table and the inducer, and what they gave

    def mean(self, place: int, keys: Sequence[int], embedder: Embedder) -> Array | None:
        """None if the document's tokens or its pipeline's table are no longer those that were read."""
        if embedder is not self._embedder or keys != self._texts[place].keys:
            return None
        made = self._made
        if made is None:
            means = text_means(self._texts, embedder, weighted=self._weighted)
            made = self._made = embedder.vectors, embedder.inducer, means
        return made[2][place].copy() if made[0] is embedder.vectors and made[1] is embedder.inducer else None


BATCHES = weakref.WeakKeyDictionary[Doc, tuple[BatchMeans, int]]()  # each document's, and its place in that
