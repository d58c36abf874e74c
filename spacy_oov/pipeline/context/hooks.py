"""The vectors of tokens, spans and documents that `oov_context` has read."""

import warnings
from typing import Any

import numpy as np
from spacy.errors import Warnings
from spacy.tokens import Doc, Span, Token
from thinc.api import get_array_module

from spacy_oov.pipeline.analysis.documents import analysis_of, entry_of, held_of
from spacy_oov.pipeline.context.means import text_vectors
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.util.arrays import Array


def set_hooks(doc: Doc) -> None:
    """spaCy would else keep a length from before, and take any two mentions of a word for the same."""
    for hooks, vector in (
        (doc.user_token_hooks, token_vector),
        (doc.user_span_hooks, mean_vector),
        (doc.user_hooks, mean_vector),
    ):
        hooks.update(vector=vector, vector_norm=vector_norm, similarity=similarity)
    doc.user_token_hooks["has_vector"] = token_has_vector


def with_hooks(doc: Doc) -> Doc:
    if analysis_of(doc).weighted is not None:
        set_hooks(doc)
    return doc


def token_vector(token: Token) -> Any:
    own = entry_of(token).get("vector")
    if own is None:
        return token.vocab.get_vector(token.orth)
    return _on_device(token.doc, np.array(own))


def token_has_vector(token: Token) -> bool:
    return "vector" in entry_of(token) or bool(token.vocab.has_vector(token.orth))


def vector_norm(item: Any) -> float:
    return float((item.vector**2).sum() ** 0.5)


def similarity(item: Any, other: Any) -> float:
    left, right = item.vector, other.vector
    lengths = float((left @ left) * (right @ right)) ** 0.5
    if not lengths:
        warnings.warn(Warnings.W008.format(obj=type(item).__name__), stacklevel=2)
        return 0.0
    return float(left @ right) / lengths


def mean_vector(text: Span | Doc) -> Any:
    doc = text if isinstance(text, Doc) else text.doc
    if not len(text) or not isinstance(doc.vocab.vectors, ExpandedVectors):
        own = [token_vector(token) for token in text]
        return sum(own) / len(own) if own else _on_device(doc, np.zeros(doc.vocab.vectors_length, "f"))
    table = doc.vocab.vectors
    table.fill()
    held = held_of(text)
    analysis = held.analysis
    keys: list[Any] = text.to_array([table.attr]).ravel().tolist()  # type: ignore[union-attr]
    mean = held.mean(table.embedder) if text is doc and held.mean and keys == analysis.keys else None
    if mean is None:
        part = analysis.part(0 if isinstance(text, Doc) else text.start, keys)
        (mean,) = text_vectors([part], table.embedder, weighted=bool(analysis.weighted))
    return _on_device(doc, mean)


def _on_device(doc: Doc, vector: Array) -> Any:
    table = doc.vocab.vectors
    data = (table.embedder.vectors if isinstance(table, ExpandedVectors) else table).data
    return get_array_module(data).asarray(vector)
