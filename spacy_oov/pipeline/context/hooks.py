"""The vectors of tokens, spans and documents that have an overlay."""

import warnings
from typing import Any

import numpy as np
from spacy.errors import Warnings
from spacy.tokens import Doc, Span, Token
from thinc.api import get_array_module

from spacy_oov.pipeline.context import overlay
from spacy_oov.pipeline.context.means import BATCHES, ReadText, text_means
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.util.arrays import Array


def set_hooks(doc: Doc) -> None:
    """spaCy would else keep a length from before the overlay, and take any two mentions of a word for the same."""
    for hooks, vector in (
        (doc.user_token_hooks, token_vector),
        (doc.user_span_hooks, mean_vector),
        (doc.user_hooks, mean_vector),
    ):
        hooks.update(vector=vector, vector_norm=vector_norm, similarity=similarity)
    doc.user_token_hooks["has_vector"] = token_has_vector


def with_hooks(doc: Doc) -> Doc:
    if overlay.header(doc):
        set_hooks(doc)
    return doc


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
    (table := doc.vocab.vectors).fill()
    keys: list[Any] = text.to_array([table.attr]).ravel().tolist()  # type: ignore[union-attr]
    means, place = BATCHES.get(doc, (None, 0))
    if text is doc and means and (mean := means.mean(place, keys, table.embedder)) is not None:
        return _on_device(doc, mean)
    entries, header = overlay.entries(text), overlay.header(doc)
    found = ((i, entry["phrase"]) for i, entry in entries.items() if "phrase" in entry)
    phrases = [(i, _phrase_end(text, i, size, last), vector) for i, (size, last, vector) in found]
    read = ReadText(keys, entries, phrases)
    return _on_device(doc, text_means([read], table.embedder, weighted=bool(header and header.weighted))[0])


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
