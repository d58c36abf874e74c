"""Why the classifier gives a text its label: what each word adds to that label's score."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from spacy_oov.errors import InputError
from spacy_oov.training.classifier.component import OOVTextcat, doc_features

_LABELS = 3
_WORDS = 5
_LEAST_EFFECT = 0.005
_MOST_TOKENS = 2_000


@dataclass(frozen=True)
class Reasons:
    labels: list[tuple[str, float]]  # the best, with their chances
    words_for: list[tuple[str, float]]  # how much the first label's score falls without each
    words_against: list[tuple[str, float]]


def reasons(component: OOVTextcat, doc: Doc) -> Reasons:
    """The text is classified again without each of its words. A score is about 1 where a label fits, and else 0."""
    if len(doc) > _MOST_TOKENS:
        raise InputError(f"The text has {len(doc):,} tokens. Explain a part of up to {_MOST_TOKENS:,}.")
    classifier = component.classifier()
    words = list(dict.fromkeys(t.lower_ for t in doc if not t.is_space))
    scores = classifier.scores(doc_features([doc, *(_without(doc, word) for word in words)]))
    chances = classifier.chances(scores[:1])[0]
    best = np.argsort(-chances)[:_LABELS].tolist()
    effects = sorted(zip(words, (scores[0, best[0]] - scores[1:, best[0]]).tolist(), strict=True), key=lambda x: -x[1])
    return Reasons(
        labels=[(classifier.labels[i], chances.item(i)) for i in best],
        words_for=[item for item in effects if item[1] > _LEAST_EFFECT][:_WORDS],
        words_against=[item for item in reversed(effects) if item[1] < -_LEAST_EFFECT][:_WORDS],
    )


def _without(doc: Doc, word: str) -> Doc:
    kept = [token for token in doc if token.lower_ != word]
    spaces = [bool(token.whitespace_) or (token.i + 1 < len(doc) and token.nbor().lower_ == word) for token in kept]
    return Doc(doc.vocab, [token.text for token in kept], spaces)
