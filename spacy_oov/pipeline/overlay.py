"""A document's own vectors: where they are kept, and how tokens, spans and documents read them.

They lie in `doc.user_data` under the keys that spaCy gives to token attributes, by character offset. So they
survive processes and a DocBin, and spaCy moves them along in `Span.as_doc` and `Doc.from_docs`.
"""

from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, Token
from thinc.api import get_array_module

from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.means import weighted_means
from spacy_oov.util.arrays import Array

VERSION = 1  # of the values below, which a DocBin stores
HEADER = "oov_context"  # on the first token: [VERSION, whether means are weighted]
WORD = "oov_word"  # [the token's length, its vector]
LONG_FORM = "oov_definition"  # [its start, its end], in characters from the token's start
PHRASE = "oov_phrase"  # on a phrase's first token: [its length in characters, its vector]


def put(doc: Doc, name: str, offset: int, value: list[Any]) -> None:
    _data(doc)["._.", name, offset, None] = value


def clear(doc: Doc) -> None:
    for name in (HEADER, WORD, LONG_FORM, PHRASE):
        for offset in _items(doc, name):
            del _data(doc)["._.", name, offset, None]


def is_annotated(doc: Doc) -> bool:
    return bool(_headers(doc))


def overrides(doc: Doc) -> dict[int, Array]:
    """Token index -> vector, for the tokens that have one of their own in this document."""
    spans = ((doc.char_span(at, at + size), vector) for at, (size, vector) in _items(doc, WORD).items() if at >= 0)
    return {span.start: vector for span, vector in spans if span is not None and len(span) == 1}


def token_vector(token: Token) -> Any:
    if (own := _data(token.doc).get(("._.", WORD, token.idx, None))) is None or own[0] != len(token):
        return token.vocab.get_vector(token.orth)
    return _on_device(token.doc, np.array(own[1]))


def token_has_vector(token: Token) -> bool:
    return ("._.", WORD, token.idx, None) in token.doc.user_data or bool(token.vocab.has_vector(token.orth))


def mean_vector(text: Span | Doc) -> Any:
    doc, first, end = (text, 0, len(text)) if isinstance(text, Doc) else (text.doc, text.start, text.end)
    table, data = doc.vocab.vectors, _data(doc)
    if first >= end or not isinstance(table, ExpandedVectors):
        own = [token_vector(token) for token in doc[first:end]]
        return sum(own) / len(own) if own else _on_device(doc, np.zeros(doc.vocab.vectors_length, "f"))
    # Only the span's own tokens are read, so that a long document's sentences cost no more than a short one's.
    columns: Array = text.to_array([table.attr, IDX, LENGTH])  # type: ignore[union-attr]  # Span's stub lacks it
    keys, starts, sizes = columns.reshape(-1, 3).T.tolist()
    ending_at = {start + size: i + 1 for i, (start, size) in enumerate(zip(starts, sizes, strict=True))}
    distinct = {key: i for i, key in enumerate(dict.fromkeys(keys))}
    picks = [distinct[key] for key in keys]
    vectors, weighted = table.embedder.batch(list(distinct))[picks], any(header[1] for header in _headers(doc))
    weights = table.embedder.weights(list(distinct))[picks] if weighted else np.ones(len(keys), dtype=np.float32)
    fit = table.embedder.inducer.fit
    for name, share in ((WORD, 1.0), (PHRASE, fit.tuning.phrase_share)):
        for left, at in enumerate(starts):
            if (item := data.get(("._.", name, at, None))) and (right := ending_at.get(at + item[0])):
                vectors[left:right] = share * item[1] + (1 - share) * vectors[left:right]
                if weighted and ("._.", LONG_FORM, at, None) in data:
                    weights[left:right] = 1 / (right - left)
    if not weighted:
        return _on_device(doc, vectors.mean(axis=0))
    return _on_device(
        doc, weighted_means([len(keys)], np.arange(len(keys)), weights, vectors)[0] * fit.table_index.length
    )


def long_form(token: Token) -> Span | None:
    if (place := _data(token.doc).get(("._.", LONG_FORM, token.idx, None))) is None:
        return None
    start, end = token.idx + place[0], token.idx + place[1]
    inside = start >= 0 and end <= token.doc[-1].idx + len(token.doc[-1])
    return token.doc.char_span(start, end, alignment_mode="expand") if inside else None


def set_hooks(doc: Doc) -> None:
    doc.user_token_hooks.update(vector=token_vector, has_vector=token_has_vector)
    doc.user_span_hooks["vector"] = doc.user_hooks["vector"] = mean_vector


def _data(doc: Doc) -> dict[Any, Any]:
    return doc.user_data


def _headers(doc: Doc) -> list[Any]:
    """The header is not on the first token in a document that was cut from another, or joined to one."""
    first = _data(doc).get(("._.", HEADER, 0, None))
    return [first] if first else list(_items(doc, HEADER).values())


def _items(doc: Doc, name: str) -> dict[int, Any]:
    return {key[2]: value for key, value in _data(doc).items() if type(key) is tuple and key[:2] == ("._.", name)}


def _on_device(doc: Doc, vector: Array) -> Any:
    table = doc.vocab.vectors
    return get_array_module((table.embedder.vectors if isinstance(table, ExpandedVectors) else table).data).asarray(
        vector
    )


Token.set_extension("oov_long_form", getter=long_form, force=True)
Token.set_extension("oov_vector", getter=token_vector, force=True)
Span.set_extension("oov_vector", getter=mean_vector, force=True)
Doc.set_extension("oov_vector", getter=mean_vector, force=True)
