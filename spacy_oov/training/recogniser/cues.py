"""What tells whether an entity is right: how narrowly the model chose it and its edges, and what its words are like.

spaCy's parser keeps no scores, so those along its path are worked out again from its token vectors. That costs little.
A saved calibration has a weight for each cue, in this order.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax
from spacy.tokens import Doc, Span
from thinc.api import Model, to_numpy

from spacy_oov.pipeline.context.annotation import expanded
from spacy_oov.util.arrays import Array

CUES = ("bias", "path", "narrowest", "widest", "before", "after", "length", "confidence", "guessed", "odd edge")
_WIDE = 12.0  # a margin in log odds, beyond which all are alike


def entity_cues(docs: Sequence[Doc], vectors: Any, model: Model[Any, Any], moves: Sequence[str]) -> Array:
    """(the documents' entities, cues). `vectors` are the model's for all their tokens, and `moves` its classes."""
    starts = np.cumsum([0, *map(len, docs)]).tolist()
    entities = [(start, span) for doc, start in zip(docs, starts, strict=False) for span in doc.ents]
    if not entities:
        return np.zeros((0, len(CUES)))
    paths = [_path(span, start) for start, span in entities]
    steps = [step for path in paths for step in path]
    margins, logs = _decisions(steps, vectors, model, moves)
    embedder = expanded(docs[0].vocab.vectors).embedder.unrevised()
    answers = iter(embedder.answers([token.orth for _, span in entities for token in span]))
    rows = []
    first = 0
    for (_, span), path in zip(entities, paths, strict=True):
        inside = slice(first + 1, first + len(path) - 1)
        words = [next(answers) for _ in span]
        rows.append(
            [
                1.0,
                np.log(1e-5 - logs[inside].sum()) / 4,
                margins[inside].min() / 4,
                margins[inside].max() / 4,
                min(margins[first], _WIDE / 2) / 4 if span.start else _WIDE / 8,
                min(margins[inside.stop], _WIDE / 2) / 4 if span.end < len(span.doc) else _WIDE / 8,
                np.log(len(span)),
                np.mean([answer.confidence for answer in words]),
                np.mean([answer.source == "features" for answer in words]),
                any(token.is_stop or token.is_punct for token in (span[0], span[-1])),
            ]
        )
        first += len(path)
    return np.array(rows)


def _path(span: Span, offset: int) -> list[tuple[int, int, str]]:
    """The steps of the token before it, of its own and of the one after: the token, any open entity's first, the move.

    A neighbour is judged as if it stood outside all entities.
    """
    first = offset + span.start
    last = offset + span.end - 1
    actions = ["U"] if len(span) == 1 else ["B", *"I" * (len(span) - 2), "L"]
    own = [(first + i, first if i else -1, f"{action}-{span.label_}") for i, action in enumerate(actions)]
    return [(first - bool(span.start), -1, "O"), *own, (last + (span.end < len(span.doc)), -1, "O")]


def _decisions(
    steps: list[tuple[int, int, str]], vectors: Any, model: Model[Any, Any], moves: Sequence[str]
) -> tuple[Array, Array]:
    """Per step: its move's lead over the best other that is allowed there, and its log probability."""
    tokens, opened, names = zip(*steps, strict=True)
    is_open = np.array(opened) >= 0
    features = np.column_stack([tokens, opened, np.where(is_open, np.array(tokens) - 1, -1)])
    used, places = np.unique(np.append(-1, features), return_inverse=True)  # -1 stands for the padding
    lower = model.get_ref("lower")
    parts = to_numpy(lower.predict(vectors[used[1:]]))
    hidden = parts[places[1:].reshape(features.shape), np.arange(3)].sum(axis=1) + to_numpy(lower.get_param("b"))
    scores = to_numpy(model.get_ref("upper").predict(hidden.max(axis=2)))[:, : len(moves)]

    allowed = {name: [_may_replace(move, name) for move in moves] for name in set(names)}
    scores = np.where([allowed[name] for name in names], scores, -np.inf)
    chosen = np.arange(len(steps)), [moves.index(name) for name in names]
    logs = log_softmax(scores, axis=1)[chosen]
    own = scores[chosen]
    scores[chosen] = -np.inf
    return np.clip(own - scores.max(axis=1), -_WIDE, _WIDE), logs


def _may_replace(move: str, taken: str) -> bool:
    """Inside an entity only its own label goes on or ends. Outside, any may begin."""
    if taken[0] in "IL":
        return move[0] in "IL" and move[2:] == taken[2:]
    return move == "O" or (move[0] in "BU" and len(move) > 2)
