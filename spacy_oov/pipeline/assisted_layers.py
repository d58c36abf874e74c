"""The input layers of a trained model, made to read the words that were meant.

Each has the name, attributes and weights of the layer that it replaces, so a saved model is still spaCy's own. On a
document that `oov_assist` has not read, each does just what that layer does.
"""

import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SPACY
from spacy.ml import featureextractor, staticvectors
from spacy.ml.extract_ngrams import forward as extract_ngrams
from spacy.tokens import Doc, Token
from thinc.api import Model

from spacy_oov.embedder import Embedder

Pass = tuple[Any, Callable[..., Any]]


class Assistance(NamedTuple):
    embedder: Embedder
    meant: dict[tuple[int, str], str]  # a token's offset and text -> the word that was meant
    has_lemmas: frozenset[int]  # the offsets of those that came with a lemma


ASSISTED = weakref.WeakKeyDictionary[Doc, Assistance]()


def meant_words(doc: Doc) -> dict[int, str]:
    """By token index, as the document is tokenized now."""
    found = ASSISTED.get(doc)
    places = ((doc.char_span(at, at + len(text)), word) for (at, text), word in (found.meant.items() if found else ()))
    return {span.start: word for span, word in places if span is not None and len(span) == 1}


def meant_array(doc: Doc, columns: list[Any]) -> Any:
    """As `doc.to_array`, with the meant words' attributes."""
    array = doc.to_array(columns).reshape(len(doc), len(columns))
    if meant := meant_words(doc):
        others = Doc(doc.vocab, words=list(meant.values())).to_array(columns).reshape(len(meant), len(columns))
        lexical = [i for i, column in enumerate(columns) if column not in (SPACY, "SPACY")]
        array[np.ix_(list(meant), lexical)] = others[:, lexical]
    return array


def swap_input_layers(model: Model[Any, Any]) -> None:
    for node in [node for node in model.walk() if node.name in _NAMES and not isinstance(node, _Assisted)]:
        layer = _Assisted(
            node.name,
            _FORWARDS.get(node.name) or partial(_pieces, node),
            init=node.init,
            dims={name: node.maybe_get_dim(name) for name in node.dim_names},
            params={name: node.maybe_get_param(name) for name in node.param_names},
            attrs=node.attrs,
            ops=node.ops,
        )
        model.replace_node(node, layer)


class _Assisted(Model[Any, Any]):
    pass


def _features(model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    features, backprop = featureextractor.forward(model, docs, is_train)
    for i, doc in enumerate(docs):
        if isinstance(doc, Doc) and doc in ASSISTED and ASSISTED[doc].meant:
            features[i] = model.ops.asarray2i(meant_array(doc, model.attrs["columns"]), dtype="uint64")
    return features, backprop


def _ngrams(model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    def as_meant(doc: Doc) -> Doc:
        meant = meant_words(doc)
        return Doc(doc.vocab, words=[meant.get(token.i, token.text) for token in doc]) if meant else doc

    return extract_ngrams(model, list(map(as_meant, docs)), is_train)


def _pieces(encoder: Model[Any, Any], model: Model[Any, Any], texts: list[Sequence[Token]], is_train: bool) -> Pass:
    """A curated transformer cuts each token into pieces, and pools those by token. Its `encoder` has no weights."""

    def as_meant(tokens: Sequence[Token]) -> Sequence[Token] | Doc:
        if not len(tokens) or not (meant := meant_words(tokens[0].doc)):
            return tokens
        words = [meant.get(token.i, token.text) for token in tokens]
        return Doc(tokens[0].vocab, words=words, spaces=[bool(token.whitespace_) for token in tokens])

    return encoder(list(map(as_meant, texts)), is_train)


def _vectors(model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    output, backprop = staticvectors.forward(model, docs, is_train)
    if is_train or not (found := next((ASSISTED[doc] for doc in docs if doc in ASSISTED), None)):
        return output, backprop
    table, places, keys, start = found.embedder.vectors, [], [], 0
    for doc in docs:
        if doc in ASSISTED:
            meant = meant_words(doc)
            for i, key in enumerate(doc.to_array(table.attr).tolist()):
                # A merged token keeps the row that spaCy would have given it.
                if i in meant or (key not in table.key2row and " " not in doc[i].text):
                    places.append(start + i)
                    keys.append(meant.get(i, key))
        start += len(doc)
    if keys:
        vectors, rows = found.embedder.batch(keys), table.find(keys=keys).tolist()
        listed = [i for i, row in enumerate(rows) if row >= 0]  # as the model was trained on them: unrevised
        vectors[listed] = found.embedder.inducer.space.data[[rows[i] for i in listed]]
        ops: Any = model.ops
        output.data[places] = ops.gemm(ops.asarray2f(vectors), model.get_param("W"), trans2=True)
    return output, backprop


_FORWARDS = {"extract_features": _features, "extract_ngrams": _ngrams, "static_vectors": _vectors}
_NAMES = {*_FORWARDS, "byte_bpe_encoder", "wordpiece_encoder", "sentencepiece_encoder", "char_encoder"}
