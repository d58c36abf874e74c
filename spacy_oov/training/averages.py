"""The mean of some models' weights over the steps of training, which predicts better than their last weights."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from thinc.api import Model


class Averages:
    """A step counts by its number to the power of `recency`. thinc's optimizer has a fixed one, of 8."""

    def __init__(self, models: Sequence[Model[Any, Any]], recency: int) -> None:
        self._models = models
        self._recency = recency
        self._steps = 0
        self._means: dict[tuple[int, str], Any] = {}

    def update(self) -> None:
        self._steps += 1
        share = (self._recency + 1) / (self._recency + self._steps)
        for node in (node for model in self._models for node in model.walk()):
            for name in filter(node.has_param, node.param_names):
                weights = node.get_param(name)
                if self._steps == 1:
                    self._means[node.id, name] = weights.copy()
                mean = self._means[node.id, name]
                mean += share * (weights - mean)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with ExitStack() as stack:
            for model in self._models:
                stack.enter_context(model.use_params(self._means))
            yield
