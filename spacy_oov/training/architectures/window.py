"""The context encoder of Larochelle and Bengio's taggers: nearby vectors, side by side."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d


@registry.architectures("spacy_oov.WindowEncoder.v1")
def WindowEncoder(width: int, left: int = 5, right: int = 2) -> Model[list[Floats2d], list[Floats2d]]:
    """(tokens, width) -> (tokens, width * (left + 1 + right)), with zeros beyond a doc's ends."""
    dims: dict[str, int | None] = {"nI": width, "nO": width * (left + 1 + right)}
    return Model("window", _forward, dims=dims, attrs={"left": left, "right": right})


def _forward(model: Model[Any, Any], docs: list[Floats2d], is_train: bool) -> tuple[list[Floats2d], Callable[..., Any]]:
    ops: Any = model.ops
    width = model.get_dim("nI")
    left = model.attrs["left"]
    right = model.attrs["right"]
    reach = max(left, right)
    kept = slice((reach - left) * width, (reach + 1 + right) * width)
    lengths = ops.asarray1i([len(doc) for doc in docs])
    windows = ops.seq2col(ops.xp.concatenate(docs), reach, lengths=lengths)

    def backprop(d_outputs: list[Floats2d]) -> list[Floats2d]:
        d_windows = ops.alloc2f(*windows.shape)
        d_windows[:, kept] = ops.xp.concatenate(d_outputs)
        return ops.unflatten(ops.backprop_seq2col(d_windows, reach, lengths=lengths), lengths)

    return ops.unflatten(ops.as_contig(windows[:, kept]), lengths), backprop
