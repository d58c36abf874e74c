"""Other ways to hand our vectors to a model than that of `spacy_oov.StaticVectors.v1`."""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Linear, Model, chain, with_array
from thinc.types import Ragged

from spacy_oov.util.arrays import unit

FEEDINGS = ("normalised", "word dropout", "with the confidence")
_DROPPED = 0.15


def feed(model: Model[Any, Any], feeding: str) -> None:
    """Before `model` is initialised, replace its layer of our vectors."""
    for node in [node for node in model.walk() if node.name == "oov_static_vectors"]:
        vectors: Model[list[Doc], Ragged] = Model("vectors", _forward, attrs={"feeding": feeding})
        model.replace_node(node, chain(vectors, with_array(Linear(node.get_dim("nO"), 301))))


def _forward(model: Model[list[Doc], Ragged], docs: list[Doc], is_train: bool) -> tuple[Ragged, Any]:
    embedder, feeding = docs[0].vocab.vectors.embedder, model.attrs["feeding"]
    keys = [token.orth for doc in docs for token in doc]
    vectors, confidences = embedder.batch(keys), np.zeros((len(keys), 1), dtype=np.float32)
    if feeding == "normalised":
        vectors = unit(vectors) * np.float32(embedder.inducer.fit.table_index.length)
    elif feeding == "word dropout" and is_train:
        vectors *= np.random.random((len(keys), 1)) > _DROPPED
    elif feeding == "with the confidence":
        confidences[:, 0] = [1 - answer.confidence for answer in embedder.answers(keys)]
    rows: Any = np.hstack([vectors, confidences])
    return Ragged(rows, model.ops.asarray1i([len(doc) for doc in docs])), lambda _: []
