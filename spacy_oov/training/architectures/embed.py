"""Embedding layers that read induced vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vectors import Vectors
from thinc.api import Model, glorot_uniform_init
from thinc.types import Floats2d, Ragged

from spacy_oov.pipeline.analysis.documents import analysis_of
from spacy_oov.pipeline.assist.layers import meant_array
from spacy_oov.pipeline.context.annotation import annotate, expanded
from spacy_oov.training.architectures.word_dropout import WordDropout
from spacy_oov.training.architectures.word_features import table_scale, word_features
from spacy_oov.training.own_fit import check_fit

_NAME = "oov_static_vectors"


@registry.architectures("spacy_oov.MultiHashEmbed.v1")
def MultiHashEmbed(
    width: int, attrs: list[str] | list[int] | list[str | int], rows: list[int], include_static_vectors: bool
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy.MultiHashEmbed.v2`, with induced vectors where that has zeros."""
    return _with_vectors(StaticVectors(width, dropout=0.0), width, attrs, rows, include_static_vectors)


@registry.architectures("spacy_oov.MultiHashEmbed.v2")
def MultiHashEmbedInContext(
    width: int, attrs: list[str] | list[int] | list[str | int], rows: list[int], include_static_vectors: bool
) -> Model[list[Doc], list[Floats2d]]:
    """As version 1, with the vectors that `oov_context` gives each token in its document."""
    return _with_vectors(StaticVectorsInContext(width, dropout=0.0), width, attrs, rows, include_static_vectors)


@registry.architectures("spacy_oov.MultiHashEmbed.v3")
def MultiHashEmbedWithFeatures(
    width: int,
    attrs: list[str] | list[int] | list[str | int],
    rows: list[int],
    include_static_vectors: bool,
    context: bool = False,
    word_dropout: float = 0.5,
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy.MultiHashEmbed.v2`, with `WordFeatures` in the place of the table's rows, and with word dropout."""
    layer = WordFeatures(width, dropout=0.0, context=context)
    model = _with_vectors(layer, width, attrs, rows, include_static_vectors)
    for node in [node for node in model.walk() if node.name == "extract_features" and include_static_vectors]:
        model.replace_node(node, WordDropout(node, attrs, word_dropout))
    return model


@registry.architectures("spacy_oov.CharacterEmbed.v1")
def CharacterEmbed(
    width: int,
    rows: int,
    nM: int,
    nC: int,
    include_static_vectors: bool,
    feature: int | str = "LOWER",
    context: bool = False,
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy.CharacterEmbed.v2`, with `WordFeatures` in the place of the table's rows."""
    layer = WordFeatures(width, dropout=0.0, context=context)
    arguments = (width, rows, nM, nC, include_static_vectors, feature)
    return _with_vectors(layer, *arguments, stock="spacy.CharacterEmbed.v2")


def _with_vectors(
    layer: Model[list[Doc], Ragged], *arguments: Any, stock: str = "spacy.MultiHashEmbed.v2"
) -> Model[list[Doc], list[Floats2d]]:
    model: Model[list[Doc], list[Floats2d]] = registry.architectures.get(stock)(*arguments)
    for node in list(model.walk()):
        if node.name == "static_vectors":
            model.replace_node(node, layer)
    return model


@registry.architectures("spacy_oov.StaticVectors.v1")
@registry.layers("spacy_oov.StaticVectors.v1")
def StaticVectors(
    nO: int | None = None, nM: int | None = None, *, dropout: float | None = None
) -> Model[list[Doc], Ragged]:
    """Each token's table or induced vector (width `nM`), through a learned projection to width `nO`."""
    return Model(
        _NAME,
        _forward,
        init=_init,
        params={"W": None},
        dims={"nO": nO, "nM": nM},
        attrs={"dropout_rate": dropout, "fit": ""},
    )


@registry.architectures("spacy_oov.StaticVectors.v2")
@registry.layers("spacy_oov.StaticVectors.v2")
def StaticVectorsInContext(
    nO: int | None = None, nM: int | None = None, *, dropout: float | None = None
) -> Model[list[Doc], Ragged]:
    """As version 1, with the vectors that `oov_context` gives each token in its document."""
    model = StaticVectors(nO, nM, dropout=dropout)
    model.attrs["in_context"] = True
    return model


@registry.architectures("spacy_oov.StaticVectors.v3")
@registry.layers("spacy_oov.StaticVectors.v3")
def WordFeatures(
    nO: int | None = None, *, dropout: float | None = None, context: bool = False
) -> Model[list[Doc], Ragged]:
    """Each token's unrevised vector, and what the fit's sources say of its word, through a learned projection.

    With `context`, a vector that `oov_context` gives the token takes the place of its word's.
    """
    model = StaticVectors(nO, dropout=dropout)
    model.attrs.update(in_context=context, features=True)
    return model


def input_vectors(model: Model[Any, Any], table: Vectors, keys: list[int], is_train: bool) -> Floats2d:
    """(keys, width). The model's "fit" attribute remembers which fit it was trained on."""
    table = expanded(table)
    vectors: Any
    if model.attrs.get("features"):
        embedder = table.embedder.unrevised()
        vectors = word_features(embedder, keys)
    else:
        embedder = table.embedder
        vectors = embedder.batch(keys)
    if is_train:
        model.attrs["fit"] = embedder.describe()
    else:
        check_fit(embedder, model.attrs.get("required_fit", ""), model.attrs["fit"])
    return model.ops.asarray2f(vectors)


def _forward(model: Model[list[Doc], Ragged], docs: list[Doc], is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    """Each distinct word is looked up and projected once."""
    ops: Any = model.ops
    lengths = ops.asarray1i([len(doc) for doc in docs])
    if not any(len(doc) for doc in docs):
        return Ragged(ops.alloc2f(0, model.get_dim("nO")), lengths), lambda _: []
    table = docs[0].vocab.vectors
    distinct, inverse = np.unique(
        np.concatenate([meant_array(doc, [table.attr])[:, 0] for doc in docs]), return_inverse=True
    )
    vectors = input_vectors(model, table, distinct.tolist(), is_train)
    if model.attrs.get("in_context"):
        # Training hands a layer docs that no component has seen.
        annotate([doc for doc in docs if analysis_of(doc).weighted is None], weighted=True)
        starts = np.cumsum([0, *map(len, docs)]).tolist()
        own = {
            start + i: entry["vector"]
            for doc, start in zip(docs, starts, strict=False)
            for i, entry in analysis_of(doc).entries.items()
            if "vector" in entry
        }
        added = vectors[ops.asarray1i(inverse[list(own)])]
        scale = table_scale(table.embedder) if model.attrs.get("features") else 1
        added[:, : table.shape[1]] = scale * ops.asarray2f(np.reshape(list(own.values()), (-1, table.shape[1])))
        inverse[list(own)] = len(distinct) + np.arange(len(own))
        vectors = ops.xp.concatenate([vectors, added])
    words = ops.asarray1i(inverse)
    output = ops.gemm(vectors, model.get_param("W"), trans2=True)[words]
    rate = model.attrs["dropout_rate"] if is_train else None
    mask = ops.get_dropout_mask((output.shape[1],), rate) if rate else None

    def backprop(d_output: Ragged) -> list[Doc]:
        d_words = ops.alloc2f(len(vectors), output.shape[1])
        ops.scatter_add(d_words, words, ops.as_contig(d_output.data if mask is None else d_output.data * mask))
        model.inc_grad("W", ops.gemm(d_words, vectors, trans1=True))
        return []

    return Ragged(output if mask is None else output * mask, lengths), backprop


def _init(model: Model[list[Doc], Ragged], X: list[Doc] | None = None, Y: Ragged | None = None) -> None:
    if X and model.attrs.get("features"):
        model.set_dim("nM", input_vectors(model, X[0].vocab.vectors, [X[0].vocab.strings.add("a")], False).shape[1])
    elif X:
        model.set_dim("nM", X[0].vocab.vectors.shape[1])
    if Y is not None:
        model.set_dim("nO", Y.data.shape[1])
    model.set_param("W", glorot_uniform_init(model.ops, (model.get_dim("nO"), model.get_dim("nM"))))
