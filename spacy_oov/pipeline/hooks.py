"""The vectors of tokens, spans and documents that have an overlay."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.errors import Warnings
from spacy.tokens import Doc, Span, Token
from thinc.api import get_array_module

from spacy_oov.pipeline import overlay
from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.means import weighted_means
from spacy_oov.util.arrays import Array, weighted_sums


def set_hooks(doc: Doc) -> None:
    """spaCy would else keep a length from before the overlay, and take any two mentions of a word for the same."""
    for hooks, vector in (
        (doc.user_token_hooks, token_vector),
        (doc.user_span_hooks, mean_vector),
        (doc.user_hooks, mean_vector),
    ):
        hooks.update(vector=vector, vector_norm=vector_norm, similarity=similarity)
    doc.user_token_hooks["has_vector"] = token_has_vector


def token_vector(token: Token) -> Any:
    if (own := overlay.entry_of(token).get("vector")) is None:
        return token.vocab.get_vector(token.orth)
    return _on_device(token.doc, np.array(own))


def token_has_vector(token: Token) -> bool:
    return "vector" in overlay.entry_of(token) or bool(token.vocab.has_vector(token.orth))


def vector_norm(item: Any) -> float:
    return float((item.vector**2).sum() ** 0.5)


def similarity(item: Any, other: Any) -> float:
    left, right = item.vector, other.vector
    if not (lengths := float((left @ left) * (right @ right)) ** 0.5):
        warnings.warn(Warnings.W008.format(obj=type(item).__name__), stacklevel=2)
        return 0.0
    return float(left @ right) / lengths


def mean_vector(text: Span | Doc) -> Any:
    doc = text if isinstance(text, Doc) else text.doc
    if not len(text) or not isinstance(doc.vocab.vectors, ExpandedVectors):
        own = [token_vector(token) for token in text]
        return sum(own) / len(own) if own else _on_device(doc, np.zeros(doc.vocab.vectors_length, "f"))
    return _on_device(doc, mean_vectors([text], doc.vocab.vectors)[0])


def mean_vectors(texts: Sequence[Span | Doc], table: ExpandedVectors, scales: Array | None = None) -> Array:
    """(texts, d), for texts of one pipeline. `scales` multiplies the weights of their tokens, taken in a row."""
    table.fill()
    embedder, sizes, numbers = table.embedder, [len(text) for text in texts], dict[int, int]()
    columns: Any = (text.to_array([table.attr]).ravel().tolist() for text in texts)  # type: ignore[union-attr]
    picks = np.array([numbers.setdefault(key, len(numbers)) for keys in columns for key in keys], dtype=np.int64)
    headers = (overlay.header(text if isinstance(text, Doc) else text.doc) for text in texts)
    weighted, fit = any(header and header[1] for header in headers), embedder.inducer.fit
    vectors, share = list(embedder.batch(list(numbers))), fit.tuning.phrase_share
    weights = embedder.weights(list(numbers))[picks] if weighted else np.ones(len(picks), dtype=np.float32)

    def replace(place: int, vector: Array) -> None:
        picks[place] = len(vectors)
        vectors.append(vector)

    for text, first in zip(texts, np.cumsum([0, *sizes]).tolist(), strict=False):
        entries = overlay.entries(text)
        for i, entry in entries.items():
            if "vector" in entry:
                replace(first + i, entry["vector"])
            if weighted and "weight" in entry:
                weights[first + i] = entry["weight"]
        for i, (size, last, vector) in ((i, entry["phrase"]) for i, entry in entries.items() if "phrase" in entry):
            for place in range(first + i, first + _phrase_end(text, i, size, last)):
                replace(place, share * vector + (1 - share) * vectors[picks[place]])
    rows = np.array(vectors, dtype=np.float32).reshape(-1, table.shape[1])
    weights = weights if scales is None else weights * scales
    if weighted:
        return weighted_means(sizes, picks, weights, rows) * np.float32(fit.table_index.length)
    owners = np.arange(len(sizes)).repeat(sizes)
    return weighted_sums(owners, picks, weights / np.bincount(owners, weights)[owners], rows, len(sizes))


def _phrase_end(text: Span | Doc, first: int, size: int, last: str | None) -> int:
    """One past the phrase's last token; or `first`, if `text` does not hold the phrase whole."""
    end = text[first].idx + size
    for i in range(first, len(text)):
        if (token := text[i]).idx + len(token) >= end:
            return i + 1 if token.idx + len(token) == end and last in (None, token.text) else first
    return first


def _on_device(doc: Doc, vector: Array) -> Any:
    table = doc.vocab.vectors
    data = (table.embedder.vectors if isinstance(table, ExpandedVectors) else table).data
    return get_array_module(data).asarray(vector)
