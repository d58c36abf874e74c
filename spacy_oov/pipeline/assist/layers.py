"""The input layers of a trained model, made to read the words that were meant.

Each has the name, attributes and weights of the layer that it replaces, so a saved model is still spaCy's own. On a
document that `oov_assist` has not read, each does just what that layer does.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.tokens import Doc, Token
from thinc.api import Model

from spacy_oov.pipeline.analysis.documents import assistance_of

Pass = tuple[Any, Callable[..., Any]]
_ANNOTATIONS = "TAG POS MORPH LEMMA DEP HEAD ENT_IOB ENT_TYPE ENT_ID ENT_KB_ID".split()
# A token has these from its document, and not from its word.
_IN_CONTEXT = {key for name in (*_ANNOTATIONS, "SPACY", "IDX", "SENT_START") for key in (name, IDS[name])}


def meant_words(doc: Doc) -> dict[int, str]:
    """By token index, as the document is tokenized now."""
    found = assistance_of(doc)
    places = ((doc.char_span(at, at + len(text)), word) for (at, text), word in (found.meant.items() if found else ()))
    return {span.start: word for span, word in places if span is not None and len(span) == 1}


def meant_doc(doc: Doc, meant: Mapping[int, str]) -> Doc:
    """A copy with the `meant` words, and with all that components have set, a transformer's output included."""
    if not meant:
        return doc
    words = [meant.get(t.i, t.text) for t in doc]
    spaces = [bool(token.whitespace_) for token in doc]
    copy: Any = Doc(doc.vocab, words=words, spaces=spaces)
    columns: list[Any] = [*_ANNOTATIONS, "NORM"]
    if not doc.has_annotation("DEP"):
        columns = [*(name for name in columns if name not in ("DEP", "HEAD")), "SENT_START"]
    copy.from_array(columns, doc.to_array(columns))
    data: Any = doc.user_data
    copy.tensor = doc.tensor
    copy.user_data.update({key: value for key, value in data.items() if type(key) is tuple and key[2:] == (None, None)})
    return copy


def meant_array(doc: Doc, columns: list[Any]) -> Any:
    """As `doc.to_array`, with the meant words' own attributes."""
    array = doc.to_array(columns).reshape(len(doc), len(columns))
    meant = meant_words(doc)
    if meant:
        others = Doc(doc.vocab, words=list(meant.values())).to_array(columns).reshape(len(meant), len(columns))
        lexical = [i for i, column in enumerate(columns) if column not in _IN_CONTEXT]
        array[np.ix_(list(meant), lexical)] = others[:, lexical]
    return array


def swap_input_layers(model: Model[Any, Any]) -> None:
    for node in [node for node in model.walk() if node.name in _FORWARDS and not isinstance(node, _Assisted)]:
        layer = _Assisted(
            node.name,
            partial(_FORWARDS[node.name], partial(_as_before, node)),
            init=node.init,
            dims={name: node.maybe_get_dim(name) for name in node.dim_names},
            params={name: node.maybe_get_param(name) for name in node.param_names},
            attrs=node.attrs,
            ops=node.ops,
        )
        model.replace_node(node, layer)


class _Assisted(Model[Any, Any]):
    pass


def _as_before(old: Model[Any, Any], model: Model[Any, Any], inputs: Any, is_train: bool) -> Pass:
    """Run the `old` layer with the weights of the `model` that took its place."""
    for name in (name for name in model.dim_names if model.has_dim(name)):
        old.set_dim(name, model.get_dim(name))
    for name in model.param_names:
        old.set_param(name, model.get_param(name))
    old.attrs.update(model.attrs)
    output, old_backprop = old(inputs, is_train)

    def backprop(d_output: Any) -> Any:
        d_inputs = old_backprop(d_output)
        for name in filter(old.has_grad, model.param_names):
            model.inc_grad(name, old.get_grad(name))
            old.set_grad(name, 0 * old.get_grad(name))
        return d_inputs

    return output, backprop


def _features(before: Callable[..., Pass], model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    features, backprop = before(model, docs, is_train)
    for i, doc in enumerate(docs):
        assistance = assistance_of(doc) if isinstance(doc, Doc) else None
        if assistance and assistance.meant:
            features[i] = model.ops.asarray2i(meant_array(doc, model.attrs["columns"]), dtype="uint64")
    return features, backprop


def _documents(before: Callable[..., Pass], model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    return before(model, [meant_doc(doc, meant_words(doc)) for doc in docs], is_train)


def _pieces(before: Callable[..., Pass], model: Model[Any, Any], texts: list[Sequence[Token]], is_train: bool) -> Pass:
    """A curated transformer cuts each token into pieces, and pools those by token."""

    def as_meant(tokens: Sequence[Token]) -> Sequence[Token] | Doc:
        meant = meant_words(tokens[0].doc) if len(tokens) else None
        if not meant:
            return tokens
        words = [meant.get(token.i, token.text) for token in tokens]
        return Doc(tokens[0].vocab, words=words, spaces=[bool(token.whitespace_) for token in tokens])

    return before(model, list(map(as_meant, texts)), is_train)


def _vectors(before: Callable[..., Pass], model: Model[Any, Any], docs: list[Doc], is_train: bool) -> Pass:
    embedder = next((found.embedder for found in map(assistance_of, docs) if found), None)
    if embedder is None:  # floret's vectors need only the right letters
        return _documents(before, model, docs, is_train)
    output, backprop = before(model, docs, is_train)
    table = embedder.vectors
    places = []
    keys = []
    start = 0
    for doc in () if is_train else docs:
        if assistance_of(doc):
            meant = meant_words(doc)
            for i, key in enumerate(doc.to_array(table.attr).tolist()):
                # A merged token keeps the row that spaCy would have given it.
                if i in meant or (key not in table.key2row and " " not in doc[i].text):
                    places.append(start + i)
                    keys.append(meant.get(i, key))
        start += len(doc)
    if keys:
        vectors = embedder.batch(keys)
        rows = table.find(keys=keys).tolist()
        listed = [i for i, row in enumerate(rows) if row >= 0]  # as the model was trained on them: unrevised
        vectors[listed] = embedder.space.data[[rows[i] for i in listed]]
        ops: Any = model.ops
        output.data[places] = ops.gemm(ops.asarray2f(vectors), model.get_param("W"), trans2=True)
    return output, backprop


_FORWARDS: dict[str, Callable[..., Pass]] = {
    "extract_features": _features,
    "extract_ngrams": _documents,
    "charembed": _documents,
    "static_vectors": _vectors,
    **{f"{kind}_encoder": _pieces for kind in ("byte_bpe", "wordpiece", "sentencepiece", "char")},
}
