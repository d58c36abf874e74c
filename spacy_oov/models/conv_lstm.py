"""The text classifier of Prokhorov et al. (2019): convolution, pooling and an LSTM, on frozen vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Dropout, Model, Softmax, chain, glorot_uniform_init, reduce_max
from thinc.types import Floats2d, Ragged

from spacy_oov.arrays import spread
from spacy_oov.layers import token_vectors
from spacy_oov.models.lstm import LSTM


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
        Model("convolution", _convolve, init=_init, params={"W": None, "b": None}, dims={"nO": filters}, attrs=attrs),
        Model("local_max", _pool, attrs={"size": pool}),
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
    inputs = X[0].vocab.vectors.shape[1] * (2 * model.attrs["window_size"] + 1)
    model.set_param("W", glorot_uniform_init(model.ops, (model.get_dim("nO"), inputs)))
    model.set_param("b", model.ops.alloc1f(model.get_dim("nO")))


def _convolve(model: Model[list[Doc], Ragged], docs: list[Doc], is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    ops: Any = model.ops
    table = docs[0].vocab.vectors
    # An empty doc reads as one token without a vector.
    keys = [doc.to_array(table.attr)[: model.attrs["max_length"]].tolist() or [0] for doc in docs]
    flat, lengths = [key for part in keys for key in part], ops.asarray1i([len(part) for part in keys])
    if "fit" in model.attrs:
        vectors = token_vectors(model, table, flat, is_train)
    else:
        rows = ops.asarray1i([table.key2row.get(key, -1) for key in flat])
        vectors = ops.asarray2f(table.data)[rows]
        vectors[rows < 0] = 0
    windows = ops.seq2col(vectors, model.attrs["window_size"], lengths=lengths)
    output = ops.relu(ops.affine(windows, model.get_param("W"), model.get_param("b")))

    def backprop(d_output: Ragged) -> list[Doc]:
        gradient = ops.backprop_relu(d_output.data, output)
        model.inc_grad("W", ops.gemm(gradient, windows, trans1=True))
        model.inc_grad("b", gradient.sum(axis=0))
        return []

    return Ragged(output, lengths), backprop


def _pool(model: Model[Ragged, Ragged], tokens: Ragged, is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    """The maximum over each run of `size` tokens; a doc's last run may be shorter."""
    ops: Any = model.ops
    lengths, size = ops.to_numpy(tokens.lengths), model.attrs["size"]
    counts = -(-lengths // size)
    docs, steps = spread(counts)
    runs = ops.asarray1i(np.minimum(lengths[docs] - steps * size, size))
    maxima, which = ops.reduce_max(tokens.data, runs)

    def backprop(d_output: Ragged) -> Ragged:
        return Ragged(ops.backprop_reduce_max(d_output.data, which, runs), tokens.lengths)

    return Ragged(maxima, ops.asarray1i(counts)), backprop
