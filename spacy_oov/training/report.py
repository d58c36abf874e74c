"""How well a trained component does on examples that it has not learned from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spacy_oov.training.data import CLASSIFIERS, TOKEN_ATTRIBUTES
from spacy_oov.training.predictions import NONE, Prediction
from spacy_oov.util.arrays import Array

_Z = 1.96  # standard deviations of a 95% interval
_LEAST_SCORES = [step / 20 for step in range(20)]


class LabelScore(NamedTuple):
    label: str
    precision: float
    recall: float
    f1: float
    examples: int


class Confusion(NamedTuple):
    label: str
    predicted: str
    times: int


class Threshold(NamedTuple):
    min_score: float
    labelled: float  # the share of the texts that get a label, or of the predicted entities that stay
    right: float | None  # the share of those labels that are right


@dataclass(frozen=True)
class Report:
    component: str
    measure: str  # "accuracy" or "F1"
    tested_on: str
    score: float
    interval: tuple[float, float]
    baseline: float | None  # the score of always guessing the commonest label. For spans it would be 0
    macro_f1: float
    labels: list[LabelScore]  # the weakest first
    confusions: list[Confusion]  # with the right pairs too, the commonest first
    thresholds: list[Threshold]  # of a classifier, or of a recogniser with scores


def report_on(component: str, predictions: Sequence[Prediction], groups: Array, tested_on: str) -> Report:
    """`groups` has a number for each, which near-copies share: they are no independent evidence."""
    pairs = Counter(pair for prediction in predictions for pair in prediction.pairs)
    right = np.bincount(groups, [sum(gold == given for gold, given in item.pairs) for item in predictions])
    counted = np.bincount(groups, [sum(2 - pair.count(NONE) for pair in item.pairs) / 2 for item in predictions])
    labels = _label_scores(pairs)
    is_classifier = component in CLASSIFIERS
    has_one_each = component in ("textcat", *TOKEN_ATTRIBUTES)
    none = "(no label)" if any(item.label == "(none)" for item in labels) else "(none)"
    commonest = max((label.examples for label in labels), default=0)
    total = sum(label.examples for label in labels)
    guesses = total if has_one_each else len(predictions)
    return Report(
        component=component,
        measure="accuracy" if has_one_each else "F1",
        tested_on=tested_on,
        score=float(right.sum() / max(counted.sum(), 1e-9)),  # where every item has one label, F1 is accuracy
        interval=_interval(right[counted > 0], counted[counted > 0]),
        baseline=2 * commonest / max(total + guesses, 1) if is_classifier or has_one_each else None,
        macro_f1=sum(label.f1 for label in labels) / max(len(labels), 1),  # of every label that is wanted or given
        labels=labels,
        confusions=[Confusion(gold or none, given or none, times) for (gold, given), times in pairs.most_common()],
        thresholds=[_threshold(predictions, least) for least in _LEAST_SCORES]
        if is_classifier
        else _of_entities(predictions),
    )


def _label_scores(pairs: Counter[tuple[str, str]]) -> list[LabelScore]:
    wanted: Counter[str] = Counter()
    given: Counter[str] = Counter()
    for (gold, guess), count in pairs.items():
        wanted[gold] += count
        given[guess] += count
    scores = []
    for label in (wanted + given).keys() - {NONE}:
        right = pairs[label, label]
        shares = right / max(given[label], 1), right / max(wanted[label], 1), 2 * right / (wanted[label] + given[label])
        scores.append(LabelScore(label, *shares, wanted[label]))
    return sorted(scores, key=lambda item: (not item.examples, item.f1, -item.examples, item.label))


def _interval(right: Array, counted: Array) -> tuple[float, float]:
    """Wilson's, for as many independent items as would vary as much as these groups of items do."""
    if not len(counted):
        return 0.0, 1.0
    share = right.sum() / counted.sum()
    variance = ((right - share * counted) ** 2).sum() / counted.sum() ** 2
    size = min(share * (1 - share) / variance, counted.sum()) if variance else len(counted)
    centre = share + _Z**2 / (2 * size)
    reach = _Z * (share * (1 - share) / size + (_Z / (2 * size)) ** 2) ** 0.5
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + _Z**2 / size), 0, 1).tolist()
    return low, high


def _threshold(predictions: Sequence[Prediction], least: float) -> Threshold:
    kept = [item for item in predictions if item.given and (item.score or 0) >= least]
    given = [gold == guess for item in kept for gold, guess in item.pairs if guess != NONE]
    return Threshold(least, len(kept) / max(len(predictions), 1), sum(given) / len(given) if given else None)


def _of_entities(predictions: Sequence[Prediction]) -> list[Threshold]:
    judged = [
        (score, mark in (item.example.marks or ())) for item in predictions for mark, score in item.scores.items()
    ]
    thresholds = []
    for least in _LEAST_SCORES if judged else ():
        kept = [is_right for score, is_right in judged if score >= least]
        thresholds.append(Threshold(least, len(kept) / len(judged), sum(kept) / len(kept) if kept else None))
    return thresholds
