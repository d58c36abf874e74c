"""The text classifier of Prokhorov et al. (2019): convolution, pooling and an LSTM, on frozen vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Dropout, LayerNorm, Model, Softmax, chain, glorot_uniform_init, reduce_max, with_array
from thinc.types import Floats2d, Ragged

from spacy_oov.training.architectures.embed import input_vectors
from spacy_oov.training.architectures.lstm import LSTM
from spacy_oov.util.arrays import spread


@registry.architectures("spacy_oov.ConvLSTMClassifier.v1")
def ConvLSTMClassifier(
    filters: int = 64,
    window_size: int = 1,
    pool: int = 4,
    hidden: int = 64,
    max_length: int = 400,
    induced: bool = True,
    nO: int | None = None,
) -> Model[list[Doc], Floats2d]:
    """A model for `textcat`. It reads a doc's first `max_length` tokens; with `induced` off, the table alone."""
    attrs = {"window_size": window_size, "max_length": max_length} | ({"fit": ""} if induced else {})
    layers: list[Model[Any, Any]] = [
        Model("convolution", _convolve, init=_init, params={"W": None}, dims={"nO": filters}, attrs=attrs),
        Model("local_max", _pool, attrs={"size": pool}),
        # In place of a ReLU: maxima are nearly all positive, and would saturate the LSTM's gates.
        with_array(LayerNorm(filters)),
        LSTM(hidden, filters),
        reduce_max(),
        Dropout(0.0),
        Softmax(nO, hidden),
    ]
    model: Model[list[Doc], Floats2d] = chain(*layers)
    model.set_ref("output_layer", layers[-1])
    model.attrs["multi_label"] = False
    return model


def _init(model: Model[list[Doc], Ragged], X: list[Doc], Y: object = None) -> None:
    filters = model.get_dim("nO")
    span = 2 * model.attrs["window_size"] + 1
    model.set_param("W", glorot_uniform_init(model.ops, (span * filters, X[0].vocab.vectors.shape[1])))


def _convolve(model: Model[list[Doc], Ragged], docs: list[Doc], is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    """Each distinct word is multiplied once, for every place in the window; a token then adds up its window's rows."""
    ops: Any = model.ops
    table = docs[0].vocab.vectors
    reach = model.attrs["window_size"]
    # An empty doc reads as one token without a vector.
    keys = [doc.to_array(table.attr)[: model.attrs["max_length"]] if doc else np.zeros(1, np.uint64) for doc in docs]
    distinct, words = np.unique(np.concatenate(keys), return_inverse=True)
    if "fit" in model.attrs:
        vectors = input_vectors(model, table, distinct.tolist(), is_train)
    else:
        rows = ops.asarray1i([table.key2row.get(key, -1) for key in distinct.tolist()])
        vectors = ops.asarray2f(table.data)[rows]
        vectors[rows < 0] = 0
    vectors = ops.xp.concatenate([vectors, ops.alloc2f(1, vectors.shape[1])])  # for the places past a doc's ends
    products = ops.gemm(vectors, model.get_param("W"), trans2=True).reshape(-1, model.get_dim("nO"))

    lengths = np.array([len(part) for part in keys])
    places = np.arange(2 * reach + 1)
    owners, _ = spread(lengths)
    positions = np.arange(len(words)) + reach * owners
    padded = np.full(positions[-1] + len(places), len(distinct))
    padded[positions + reach] = words
    windows = ops.asarray2i(padded[positions[:, None] + places] * len(places) + places)

    def backprop(d_output: Ragged) -> list[Doc]:
        d_products = ops.alloc2f(*products.shape)
        for column in windows.T:
            ops.scatter_add(d_products, ops.as_contig(column), d_output.data)
        model.inc_grad("W", ops.gemm(d_products.reshape(len(vectors), -1), vectors, trans1=True))
        return []

    return Ragged(ops.gather_add(products, windows), ops.asarray1i(lengths)), backprop


def _pool(model: Model[Ragged, Ragged], tokens: Ragged, is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    """The maximum over each run of `size` tokens; a doc's last run may be shorter."""
    ops: Any = model.ops
    lengths = ops.to_numpy(tokens.lengths)
    size = model.attrs["size"]
    counts = -(-lengths // size)
    docs, steps = spread(counts)
    runs = ops.asarray1i(np.minimum(lengths[docs] - steps * size, size))
    maxima, which = ops.reduce_max(tokens.data, runs)

    def backprop(d_output: Ragged) -> Ragged:
        return Ragged(ops.backprop_reduce_max(d_output.data, which, runs), tokens.lengths)

    return Ragged(maxima, ops.asarray1i(counts)), backprop
