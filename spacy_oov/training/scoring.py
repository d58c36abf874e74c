"""Score a trained pipeline on a set of labelled examples."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.training.data import CLASSIFIERS, Dataset
from spacy_oov.training.near_copies import near_copies
from spacy_oov.training.predictions import Prediction, Task, predict_examples, tasks_of
from spacy_oov.training.report import Report, report_on

_ALIKE = [CLASSIFIERS, ("ner", "spancat")]  # data for one can score the other


class Scored(NamedTuple):
    report: Report
    predictions: list[Prediction]  # for a review, which may have more than the report


def serves(component: str, data: Dataset) -> bool:
    alike = next((kinds for kinds in _ALIKE if component in kinds), (component,))
    return any(kind in data.components for kind in alike)


def scored(task: Task, predictions: list[Prediction], tested_on: str) -> Scored:
    """Rows that repeat each other count once."""
    distinct = list({(item.example.text, *item.pairs): item for item in predictions}.values())
    groups = near_copies([item.example.text for item in distinct])
    return Scored(report_on(task.component, distinct, groups, f"{len(distinct):,} {tested_on}"), predictions)


def score_tasks(nlp: Language, tasks: Sequence[Task], data: Dataset, tested_on: str) -> list[Scored]:
    found = predict_examples(nlp, tasks, data.examples)
    return [scored(task, own, tested_on) for task, own in zip(tasks, found, strict=True) if own]


def evaluate_pipeline(nlp: Language, data: Dataset) -> list[Scored]:
    """For each kind of annotation that both have. Components of one kind, such as a ruler, count together."""
    by_kind: dict[str, Task] = {}
    for task in (task for task in tasks_of(nlp).values() if serves(task.component, data)):
        first = by_kind.setdefault(task.component, task)
        if task.component not in CLASSIFIERS:
            by_kind[task.component] = replace(first, labels=(*first.labels, *task.labels))
    if not by_kind:
        has = ", ".join(task.component for task in tasks_of(nlp).values()) or "no trained component"
        raise InputError(
            f"{data.path} is labelled for {' and '.join(data.components)}, and the pipeline has {has}. Name one that "
            f"was trained on such data, or train one with `spacy-oov train`."
        )
    for task in by_kind.values():
        check_labels(task.component, task.labels, data)
    return score_tasks(nlp, list(by_kind.values()), data, f"distinct examples of {data.path.name}")


def check_labels(component: str, labels: Sequence[str], data: Dataset) -> None:
    """Those that the model lacks count as its errors."""
    counts = data.counts(component)
    if component in ("morphologizer", "parser") or not (strange := sorted(counts.keys() - set(labels))):
        return
    if len(strange) == len(counts):
        raise InputError(
            f"{data.path} has labels such as {strange[0]!r}, and the model's are such as {labels[0]!r}. Give data "
            f"with the model's labels, or name their column with --column label=HEADING."
        )
    warnings.warn(
        f"{data.path} has labels that the model cannot give, which count as errors: {', '.join(strange[:8])}.",
        stacklevel=2,
    )
