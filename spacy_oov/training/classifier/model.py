"""The classifier as data, and how it learns from examples and from its labels' names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from spacy_oov.files.storage import Format, Node
from spacy_oov.training.classifier.features import Features
from spacy_oov.training.classifier.ridge import Examples, Kernel, Ridge, centred, fit_correction, fit_ridge
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import pieces

CLASSIFIER_FILE = "classifier.safetensors"
_USUAL_CURVE = np.array([8.0, -3.2])  # from a score to log odds, where there is too little to learn it from
# Of examples that are too many to leave out one by one:
_FOLDS = 5
_MOST_TRIED = 5_000
_FEW = 20  # labels of examples
_THRESHOLDS = np.arange(5, 51) / 100


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    is_exclusive: bool
    embedder: str  # its `describe()`
    names: Array  # (labels, d): what a centred text vector is multiplied by
    stages: list[Ridge]  # training that is resumed adds one, for what those before it get wrong
    curve: Array  # the slope and the intercept from a score to log odds
    positive_label: str | None = None  # the one that spaCy scores, of two
    threshold: float = 0.5  # the chance from which one of several labels is given
    required_fit: str = ""  # the key of the only fit whose vectors it takes, if `train` has made it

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


_REMEDY = "Restore the saved pipeline from its source, or train it again."
FORMAT = Format("spacy-oov classifier", Classifier, _REMEDY, version=3)


@FORMAT.migration_from(1)
def _from_format_1(stored: Node) -> None:
    stored["fields"]["threshold"] = 0.5


@FORMAT.migration_from(2)
def _from_format_2(stored: Node) -> None:
    stored["fields"]["required_fit"] = ""


class LeftOut(NamedTuple):
    """Some examples' scores by a classifier that has learned neither from them nor from their near-copies."""

    places: Array
    scores: Array  # (places, labels)


def name_of(label: str) -> str:
    """
    >>> name_of("CARD_not-working"), name_of("lostCard"), name_of("C04")
    ('card not working', 'lost card', '')
    """
    return " ".join(word for word in pieces(label) if len(word) > 1 and not re.search(r"\d", word))


def learn(
    start: Classifier, examples: Examples, names: Features, seed: int = 0, kernel: Kernel | None = None
) -> tuple[Classifier, LeftOut | None]:
    """`start` has the labels, and any stages to build on. `names` has a row for each label.

    If there are no such stages, it also returns left-out scores: of every example, or of a sample if they are many.
    """
    rng = np.random.default_rng(seed)
    kernel = kernel or Kernel()
    everyone = np.arange(len(examples.targets))
    with threadpool_limits(1, "blas"):  # BLAS rounds by how it splits the work
        if start.stages:
            start = replace(start, names=np.pad(start.names, ((0, len(start.labels) - len(start.names)), (0, 0))))
            errors = examples._replace(targets=examples.targets - start.scores(examples.features.take(everyone)))
            return replace(start, stages=[*start.stages, fit_correction(start.stages, errors, kernel, rng)]), None
        classifier, scores = _first_stage(start, examples, everyone, names, kernel, rng)
    if scores is None:
        (left_out,) = islice(trials(start, examples, names, seed, kernel, most=_MOST_TRIED), 1)
    else:
        left_out = LeftOut(everyone, scores)
    targets = examples.targets[left_out.places]
    classifier = replace(classifier, curve=_curve(left_out.scores, targets))
    if not classifier.is_exclusive:
        classifier = replace(classifier, threshold=_threshold(classifier.chances(left_out.scores), targets))
    return classifier, left_out


def trials(
    start: Classifier, examples: Examples, names: Features, seed: int, kernel: Kernel, most: int | None = None
) -> Iterator[LeftOut]:
    """Each fifth of the groups in turn, or `most` of the groups at a time, by a classifier of the others."""
    rng = np.random.default_rng(seed)
    ranks = rng.permutation(examples.groups.max() + 1)[examples.groups]
    size = min(ranks.max() // _FOLDS + 1, most or len(ranks))
    for first in range(0, ranks.max() + 1, size):
        is_tested = (first <= ranks) & (ranks < first + size)
        with threadpool_limits(1, "blas"):
            classifier, _ = _first_stage(start, examples, np.flatnonzero(~is_tested), names, kernel, rng)
            tested = np.flatnonzero(is_tested)
            parts = np.array_split(tested, len(tested) // _MOST_TRIED + 1)
            scores = np.concatenate([classifier.scores(examples.features.take(part)) for part in parts])
        yield LeftOut(tested, scores)


def _first_stage(
    start: Classifier, examples: Examples, chosen: Array, names: Features, kernel: Kernel, rng: np.random.Generator
) -> tuple[Classifier, Array | None]:
    """From the `chosen` examples. Each label's name is an example too, if the names tell."""
    sample = chosen[:: len(chosen) // _MOST_TRIED + 1]
    named = np.flatnonzero(names.vectors.any(axis=1))
    if not _names_tell(examples.features.take(sample).vectors, examples.targets[sample], names.vectors):
        named = named[:0]
    by_name = Examples.of(names, np.eye(len(start.labels), dtype=np.float32))
    by_name = by_name._replace(groups=by_name.groups + examples.groups.max(initial=0) + 1)
    stage, left_out = fit_ridge([(examples, chosen), (by_name, named)], kernel, rng)
    meanings = np.zeros_like(names.vectors)
    meanings[named] = kernel.names * centred(names.vectors[named], stage.view.centre)
    if left_out is not None:
        vectors = examples.features.take(chosen).vectors
        left_out = left_out[: len(chosen)] + centred(vectors, stage.view.centre) @ meanings.T
    return replace(start, names=meanings, stages=[stage], curve=_USUAL_CURVE), left_out


def _names_tell(vectors: Array, targets: Array, names: Array) -> bool:
    """Are the texts clearly nearer to their own labels' names than to others? With few texts, it is assumed."""
    cosines = centred(vectors, vectors.sum(axis=0) / max(len(vectors), 1)) @ centred(names, names.mean(axis=0)).T
    own = cosines[targets > 0.5]
    return len(own) < _FEW or bool(own.mean() - cosines.mean() > 0.2 * cosines.std())


def _threshold(chances: Array, targets: Array) -> float:
    """The chance from which a label is given: where micro and macro F1 together are best, and are so nearby too."""
    has = targets > 0.5
    lacks = targets <= 0.5
    if has.sum() < _FEW:
        return 0.5
    scores = []
    for threshold in _THRESHOLDS:
        is_given = chances >= threshold
        right = (is_given & has).sum(axis=0)
        counted = has.sum(axis=0) + (is_given & (has | lacks)).sum(axis=0)
        scores.append(2 * right.sum() / counted.sum() + np.mean(2 * right / np.maximum(counted, 1)))
    smoothed = np.convolve(np.pad(scores, 2, "edge"), np.ones(5) / 5, "valid")
    return float(_THRESHOLDS[np.flatnonzero(smoothed >= smoothed.max() - 1e-3)[-1]])


def _curve(scores: Array, targets: Array) -> Array:
    """Logistic regression of the targets on their scores, held near the usual curve."""
    is_known = ~np.isnan(targets)
    inputs = np.stack([scores[is_known], np.ones(is_known.sum())], axis=1)
    wanted = targets[is_known]

    def loss(curve: Array) -> tuple[float, Array]:
        log_odds = inputs @ curve
        shift = curve - _USUAL_CURVE
        value = np.logaddexp(0, log_odds).sum() - log_odds @ wanted + shift @ shift / 2
        return value, inputs.T @ (expit(log_odds) - wanted) + shift

    from scipy.optimize import minimize  # slow to import, and only training needs it

    curve: Array = minimize(loss, _USUAL_CURVE, jac=True, bounds=[(1, None), (None, None)]).x
    return curve
