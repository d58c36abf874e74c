"""Make words look new in training, so that a model learns to go by their vectors and not only by rote."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.attrs import LOWER, NORM, ORTH, intify_attr
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Ints2d

from spacy_oov.errors import InputError

_Features = Model[list[Doc], list[Ints2d]]


def WordDropout(extractor: _Features, attrs: Sequence[str | int], rate: float) -> _Features:
    """Of the `attrs` that `extractor` reads, those that name the word get a random key, for a share of the tokens."""
    if not 0 <= rate <= 1:
        raise InputError(f"word_dropout is {rate}. Give a number from 0 to 1.")
    columns = [i for i, attr in enumerate(attrs) if intify_attr(attr) in (ORTH, LOWER, NORM)]
    return Model("word_dropout", _forward, layers=[extractor], attrs={"columns": columns, "rate": rate})


def _forward(model: _Features, docs: list[Doc], is_train: bool) -> tuple[list[Ints2d], Callable[..., Any]]:
    features, backprop = model.layers[0](docs, is_train)
    random = model.ops.xp.random
    for keys in features if is_train else ():
        dropped = random.random(len(keys)) < model.attrs["rate"]
        for column in model.attrs["columns"]:
            keys[dropped, column] = random.randint(1, 2**31 - 1, int(dropped.sum()))
    return features, backprop
