"""The classifier as data, and how it learns from examples and from its labels' names."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from spacy_oov.files.storage import Format
from spacy_oov.training.classifier.features import Features, joined
from spacy_oov.training.classifier.ridge import EXACT, Kernel, Ridge, centred, fit_ridge
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import pieces

CLASSIFIER_FILE = "classifier.safetensors"
_USUAL_CURVE = np.array([8.0, -3.2])  # from a score to log odds, where there is too little to learn it from


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    is_exclusive: bool
    embedder: str  # its `describe()`
    names: Array  # (labels, d): what a centred text vector is multiplied by
    stages: list[Ridge]  # training that is resumed adds one, for what those before it get wrong
    curve: Array  # the slope and the intercept from a score to log odds
    positive_label: str | None = None  # the one that spaCy scores, of two

    def scores(self, features: Features) -> Array:
        """(texts, labels): about 1 for a label that fits, and 0 for one that does not."""
        scores: Array = centred(features.vectors, self.stages[0].view.centre) @ self.names.T
        for stage in self.stages:
            scores[:, : stage.weights.shape[1]] += stage(features)
        return scores

    def chances(self, scores: Array) -> Array:
        """Exclusive labels' chances sum to 1 at most. What is left is the chance that none fits."""
        chances: Array = expit(self.curve[0] * scores.astype(np.float64) + self.curve[1])
        return chances / np.maximum(chances.sum(axis=1, keepdims=True), 1) if self.is_exclusive else chances


FORMAT = Format("spacy-oov classifier", Classifier, "Restore the saved pipeline from its source, or train it again.")


class Examples(NamedTuple):
    features: Features
    targets: Array  # (texts, labels)

    def take(self, chosen: Array) -> "Examples":
        return Examples(self.features.take(chosen), self.targets[chosen])


def name_of(label: str) -> str:
    """
    >>> name_of("CARD_not-working"), name_of("lostCard"), name_of("C04")
    ('card not working', 'lost card', '')
    """
    return " ".join(word for word in pieces(label) if len(word) > 1 and not re.search(r"\d", word))


def learn(
    start: Classifier, examples: Examples, names: Features, seed: int = 0, kernel: Kernel | None = None
) -> tuple[Classifier, Array | None]:
    """`start` has the labels, and any stages to build on. `names` has a row for each label.

    For few examples, it also returns the scores that each would have got had it been left out.
    """
    rng, kernel = np.random.default_rng(seed), kernel or Kernel()
    with threadpool_limits(1, "blas"):  # BLAS rounds by how it splits the work
        if start.stages:
            start = replace(start, names=np.pad(start.names, ((0, len(start.labels) - len(start.names)), (0, 0))))
            stage, _ = fit_ridge(examples.features, examples.targets - start.scores(examples.features), kernel, rng)
            return replace(start, stages=[*start.stages, stage]), None
        classifier, left_out = _first_stage(start, examples, names, kernel, rng)
        sample = examples
        if (scores := left_out) is None:
            sample = examples.take(rng.permutation(len(examples.targets))[: max(EXACT // 2, 1)])
            scores = _first_stage(start, sample, names, kernel, rng)[1]
    return classifier if scores is None else replace(classifier, curve=_curve(scores, sample.targets)), left_out


def _first_stage(
    start: Classifier, examples: Examples, names: Features, kernel: Kernel, rng: np.random.Generator
) -> tuple[Classifier, Array | None]:
    size, named = len(examples.targets), np.flatnonzero(names.vectors.any(axis=1))
    named = named if _names_tell(examples, names.vectors) else named[:0]
    features = joined([examples.features, names.take(named)])
    targets = np.concatenate([examples.targets, np.eye(len(start.labels), dtype=np.float32)[named]])
    stage, left_out = fit_ridge(features, targets, kernel, rng)
    centre = stage.view.centre
    meanings = np.zeros_like(names.vectors)
    meanings[named] = kernel.names * centred(names.vectors[named], centre)
    by_name = centred(features.vectors, centre) @ meanings.T
    classifier = replace(start, names=meanings, stages=[stage], curve=_USUAL_CURVE)
    return classifier, None if left_out is None else (left_out + by_name)[:size]


def _names_tell(examples: Examples, names: Array) -> bool:
    """Are the texts clearly nearer to their own labels' names than to others? With few texts, it is assumed."""
    centre = examples.features.vectors.sum(axis=0) / max(len(examples.targets), 1)
    cosines = centred(examples.features.vectors, centre) @ centred(names, names.mean(axis=0)).T
    own = cosines[examples.targets > 0.5]
    return len(own) < 20 or bool(own.mean() - cosines.mean() > 0.2 * cosines.std())


def _curve(scores: Array, targets: Array) -> Array:
    """Logistic regression of the targets on their scores, held near the usual curve."""
    inputs, wanted = np.stack([scores.ravel(), np.ones(scores.size)], axis=1), targets.ravel()

    def loss(curve: Array) -> tuple[float, Array]:
        log_odds, shift = inputs @ curve, curve - _USUAL_CURVE
        value = np.logaddexp(0, log_odds).sum() - log_odds @ wanted + shift @ shift / 2
        return value, inputs.T @ (expit(log_odds) - wanted) + shift

    from scipy.optimize import minimize  # slow to import, and only training needs it

    curve: Array = minimize(loss, _USUAL_CURVE, jac=True, bounds=[(1, None), (None, None)]).x
    return curve
