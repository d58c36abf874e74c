"""NNet-Func (Larochelle and Bengio 2006): a word's vector as a linear function of its features."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, uniform_init
from thinc.types import Floats2d

from spacy_oov.errors import InputError
from spacy_oov.files.texts import read_corpus

NEW_WORD = "new"  # the feature of a word too rare to have its own


@registry.architectures("spacy_oov.FeatureEmbed.v1")
def FeatureEmbed(
    width: int,
    corpus: str | Path | None,
    affixes: Sequence[int] = (4,),
    shape_flags: bool = True,
    min_count: int = 3,
    L2: float = 0.0,
) -> Model[list[Doc], list[Floats2d]]:
    """An embedding layer that is learned with the task.

    The features are the whole word, its prefixes and suffixes of the lengths in `affixes`, and four
    shape flags. Those seen under `min_count` times in `corpus`, the training data, are dropped; it is
    read once, when the model is initialised. `L2` penalises a feature's weights each time it is active.
    """
    attrs = {"affixes": list(affixes), "shape_flags": shape_flags, "L2": L2, "features": {}}
    init = partial(_init, corpus, min_count)
    return Model("feature_embed", _forward, init=init, params={"E": None}, dims={"nO": width}, attrs=attrs)


@lru_cache(maxsize=50_000)
def word_features(word: str, affixes: tuple[int, ...], shape_flags: bool) -> tuple[str, ...]:
    """The whole word comes first.

    >>> word_features("Ohio", (2,), True)
    ('word=Ohio', 'prefix=Oh', 'suffix=io', 'capital')
    """
    features = [f"word={word}"]
    for size in affixes:
        if len(word) >= size:
            features += [f"prefix={word[:size]}", f"suffix={word[-size:]}"]
    if shape_flags:
        flags = {
            "capital": word[:1].isupper(),
            "capitals": word.isalpha() and word.isupper(),
            "digits": word.isdigit(),
            "number": word.replace(".", "").replace(",", "").isdigit(),
        }
        features += [name for name, holds in flags.items() if holds]
    return tuple(features)


def frequent_features(words: Counter[str], affixes: Sequence[int], shape_flags: bool, min_count: int) -> dict[str, int]:
    """Each feature that is kept, with its number."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for feature in word_features(word, tuple(affixes), shape_flags):
            counts[feature] += count
    kept = sorted(feature for feature, count in counts.items() if count >= min_count)
    return {feature: i for i, feature in enumerate([NEW_WORD, *kept])}


def feature_matrix(
    words: Sequence[str], numbers: dict[str, int], affixes: Sequence[int], shape_flags: bool
) -> sparse.csr_array:
    """(words, features): 1 where a word has a feature."""
    starts = [0]
    columns = []
    sizes = tuple(affixes)
    for word in words:
        whole, *others = word_features(word, sizes, shape_flags)
        columns += [numbers.get(whole, numbers[NEW_WORD]), *(numbers[name] for name in others if name in numbers)]
        starts.append(len(columns))
    layout = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts, np.int32)
    return sparse.csr_array(layout, shape=(len(words), len(numbers)))


def _init(
    corpus: str | Path | None, min_count: int, model: Model[Any, Any], X: list[Doc] | None = None, Y: object = None
) -> None:
    if not corpus:
        raise InputError(
            "spacy_oov.FeatureEmbed.v1 counts features in the training data. Set its corpus = ${paths.train}."
        )
    documents = read_corpus(Path(corpus), X[0].lang_ if X else "xx")
    words = Counter(token for tokens in documents for token in tokens)
    model.attrs["features"] = frequent_features(words, model.attrs["affixes"], model.attrs["shape_flags"], min_count)
    shape = len(model.attrs["features"]), model.get_dim("nO")
    model.set_param("E", uniform_init(model.ops, shape, lo=-0.02, hi=0.02))


def _forward(model: Model[Any, Any], docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable[..., Any]]:
    ops: Any = model.ops
    words = [token.text for doc in docs for token in doc]
    active = feature_matrix(words, model.attrs["features"], model.attrs["affixes"], model.attrs["shape_flags"])
    weights = ops.to_numpy(model.get_param("E"))

    def backprop(d_outputs: list[Floats2d]) -> list[Doc]:
        gradient = active.T @ ops.to_numpy(ops.xp.concatenate(d_outputs))
        gradient += model.attrs["L2"] * active.sum(axis=0)[:, None] * weights
        model.inc_grad("E", ops.asarray2f(gradient))
        return []

    return ops.unflatten(ops.asarray2f(active @ weights), ops.asarray1i([len(doc) for doc in docs])), backprop
