"""Small networks as thinc trains them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit
from thinc.api import Adam, Linear, Model, Relu, chain, use_ops

from spacy_oov.util.arrays import Array, Network

_STEPS = 1_200
_BATCH = 256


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


def fitted_chances(inputs: Array, targets: Array, rng: np.random.Generator) -> Network:
    """(n, c), (n,) -> a small network whose one output is the log odds of the targets, which are from 0 to 1."""
    centres = inputs.mean(axis=0)
    scales = 1 / np.maximum(inputs.std(axis=0), 0.15)
    inputs = (inputs - centres) * scales
    network = new_network([inputs.shape[1], 24, 1], rng)
    optimizer = Adam(use_averages=False, L2=1e-2)
    for step in range(_STEPS):
        optimizer.learn_rate = 5e-3 * (1 - step / _STEPS)
        chosen = rng.integers(len(inputs), size=_BATCH)
        signal, backprop = network.begin_update(inputs[chosen])
        backprop((expit(signal) - targets[chosen, None]).astype(np.float32) / _BATCH)
        network.finish_update(optimizer)
    return exported(network, centres, scales)
