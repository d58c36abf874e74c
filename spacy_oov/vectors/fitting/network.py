"""Small networks as thinc trains them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from thinc.api import Linear, Model, Relu, chain, use_ops

from spacy_oov.util.arrays import Array, Network


def new_network(widths: Sequence[int], rng: np.random.Generator) -> Model[Any, Any]:
    """`widths` runs from the input's to the output's. The output starts at zero."""

    def initial(_: object, shape: tuple[int, ...]) -> Array:
        # thinc's own initialisers would draw from, and so disturb, numpy's global generator.
        return rng.normal(0, (1 / shape[1]) ** 0.5, shape).astype(np.float32)

    with use_ops("numpy", use_blis=False):  # numpy's BLAS is several times as fast at these sizes
        layers: list[Model[Any, Any]] = [Relu(after, before, init_W=initial) for before, after in pairwise(widths[:-1])]
        layers.append(Linear(widths[-1], widths[-2], init_W=lambda _, shape: np.zeros(shape, np.float32)))
        return chain(*(layer.initialize() for layer in layers))


def exported(network: Model[Any, Any], centres: Array, scales: Array) -> Network:
    matrices = [np.array(layer.get_param("W"), dtype=np.float64).T for layer in network.layers]
    return Network(centres, scales, matrices, [np.array(layer.get_param("b"), np.float64) for layer in network.layers])
