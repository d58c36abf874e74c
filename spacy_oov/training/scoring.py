"""Score a trained pipeline on a set of labelled examples."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.training.data import CLASSIFIERS, Dataset, groups_of
from spacy_oov.training.predictions import NONE, Prediction, Task, predict_examples, tasks_of
from spacy_oov.training.record import TrainingRecord
from spacy_oov.training.report import Report, report_on

_ALIKE = [CLASSIFIERS, ("ner", "spancat")]  # data for one can score the other


class Scored(NamedTuple):
    component: str
    report: Report | None  # None if there is nothing to score
    predictions: list[Prediction]  # for a review, which may have more than the report


def serves(component: str, data: Dataset) -> bool:
    alike = next((kinds for kinds in _ALIKE if component in kinds), (component,))
    return any(kind in data.components for kind in alike)


def scored(task: Task, predictions: list[Prediction], tested_on: str) -> Scored:
    """Rows that repeat each other count once. Without any label or entity to find, there is no score."""
    distinct = list({(item.example.text, *item.pairs): item for item in predictions}.values())
    if all(gold == NONE for item in distinct for gold, _ in item.pairs):
        return Scored(task.component, None, predictions)
    groups = groups_of([item.example for item in distinct])
    unit = (
        f"{len(distinct):,} passages of the" if any(item.example.whole for item in distinct) else f"{len(distinct):,}"
    )
    return Scored(task.component, report_on(task.component, distinct, groups, f"{unit} {tested_on}"), predictions)


def score_tasks(nlp: Language, tasks: Sequence[Task], data: Dataset, tested_on: str) -> list[Scored]:
    found = predict_examples(nlp, tasks, data.examples)
    return [scored(task, own, tested_on) for task, own in zip(tasks, found, strict=True) if own]


def evaluate_pipeline(nlp: Language, data: Dataset) -> tuple[list[Scored], int | None]:
    """For each kind of annotation that both have. Components of one kind, such as a ruler, count together.

    Texts that the model has learned from are left out of the scores, if they are enough to be noticed. It also
    returns their number, if the model can tell.
    """
    by_kind: dict[str, Task] = {}
    tasks = [task for task in tasks_of(nlp).values() if serves(task.component, data)]
    meant = [task for task in tasks if not data.counts(task.component).keys().isdisjoint(task.labels)]
    for task in [task for task in tasks if task in meant or all(task.component != other.component for other in meant)]:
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
    record = TrainingRecord.read(nlp)
    learned, may_be_learned = record.learned([example.text for example in data.examples]) if record else (None, None)
    tested_on = f"distinct examples of {data.path.name}"
    left_out: set[int | str] = set()  # rows
    if learned:
        assert may_be_learned is not None
        left_out = {example.row for example in compress(data.examples, may_be_learned)}
        tested_on += " that it has surely not learned from"
    results = []
    for task in by_kind.values():
        own = data if task.component in CLASSIFIERS else data.in_pieces()
        (predictions,) = predict_examples(nlp, [task], own.examples)
        result = scored(task, [item for item in predictions if item.example.row not in left_out], tested_on)
        results.append(result._replace(predictions=predictions))
    return results, learned


def check_labels(component: str, labels: Sequence[str], data: Dataset) -> None:
    """Those that the model lacks count as its errors."""
    counts = data.counts(component)
    strange = sorted(counts.keys() - set(labels))
    if component in ("morphologizer", "parser") or not strange:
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
