"""A one-layer LSTM over ragged sequences.

thinc has one, but on the CPU its gradients do not match finite differences, and models with it learn badly.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from thinc.api import Model, glorot_uniform_init
from thinc.types import Ragged


def LSTM(nO: int, nI: int) -> Model[Ragged, Ragged]:
    """(steps, nI) -> (steps, nO): the hidden state after each step."""
    return Model("ragged_lstm", _forward, init=_init, params=dict.fromkeys("WUb"), dims={"nO": nO, "nI": nI})


def _init(model: Model[Ragged, Ragged], X: object = None, Y: object = None) -> None:
    width = model.get_dim("nO")
    bias: Any = model.ops.alloc1f(4 * width)
    bias[width : 2 * width] = 1  # the forget gate starts open
    model.set_param("W", glorot_uniform_init(model.ops, (4 * width, model.get_dim("nI"))))
    model.set_param("U", glorot_uniform_init(model.ops, (4 * width, width)))
    model.set_param("b", bias)


def _forward(model: Model[Ragged, Ragged], inputs: Ragged, is_train: bool) -> tuple[Ragged, Callable[..., Any]]:
    ops: Any = model.ops
    xp = ops.xp
    width = model.get_dim("nO")
    W, U, b = (ops.asarray(model.get_param(name)) for name in "WUb")
    # Rows are regrouped by time step, longest sequence first, so that each step works on one block.
    lengths = ops.to_numpy(inputs.lengths)
    longest_first = np.argsort(-lengths, kind="stable")
    times, sequences = np.nonzero(np.arange(lengths.max(initial=0))[:, None] < lengths[longest_first])
    order = xp.asarray((np.cumsum(lengths) - lengths)[longest_first[sequences]] + times)
    bounds = np.cumsum([0, *np.bincount(times)]).tolist()
    blocks = [slice(start, end) for start, end in pairwise(bounds)]

    packed = inputs.data[order]
    gates = ops.affine(packed, W, b).reshape(-1, 4, width)  # input, forget, output, candidate
    states, cells, last_states, last_cells = (ops.alloc2f(len(packed), width) for _ in range(4))
    for t, block in enumerate(blocks):
        if t:
            before = slice(bounds[t - 1], bounds[t - 1] + block.stop - block.start)
            last_states[block] = states[before]
            last_cells[block] = cells[before]
        gate = gates[block]
        gate += ops.gemm(last_states[block], U, trans2=True).reshape(gate.shape)
        gate[:, :3] = 0.5 + 0.5 * xp.tanh(0.5 * gate[:, :3])
        gate[:, 3] = xp.tanh(gate[:, 3])
        cells[block] = gate[:, 0] * gate[:, 3] + gate[:, 1] * last_cells[block]
        states[block] = gate[:, 2] * xp.tanh(cells[block])

    def unpacked(rows: Any) -> Ragged:
        result = xp.empty_like(rows)
        result[order] = rows
        return Ragged(result, inputs.lengths)

    def backprop(d_outputs: Ragged) -> Ragged:
        squashed = xp.tanh(cells)
        d_states = d_outputs.data[order]
        d_cells = xp.zeros_like(cells)
        to_cells = gates[:, 2] * (1 - squashed**2)
        d_gates = gates * (1 - gates)
        d_gates[:, 3] = 1 - gates[:, 3] ** 2
        d_gates *= xp.stack([gates[:, 3], last_cells, squashed, gates[:, 0]], axis=1)
        for t, block in reversed(list(enumerate(blocks))):
            d_cell = d_cells[block] + d_states[block] * to_cells[block]
            d_gates[block] *= xp.stack([d_cell, d_cell, d_states[block], d_cell], axis=1)
            if t:
                before = slice(bounds[t - 1], bounds[t - 1] + block.stop - block.start)
                d_states[before] += ops.gemm(d_gates[block].reshape(-1, 4 * width), U)
                d_cells[before] = d_cell * gates[block, 1]
        d_gates = d_gates.reshape(-1, 4 * width)
        model.inc_grad("W", ops.gemm(d_gates, packed, trans1=True))
        model.inc_grad("U", ops.gemm(d_gates, last_states, trans1=True))
        model.inc_grad("b", d_gates.sum(axis=0))
        return unpacked(ops.gemm(d_gates, W))

    return unpacked(states), backprop
