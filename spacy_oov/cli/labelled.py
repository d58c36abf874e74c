"""What the commands that read labelled data share: their options, and saying what was read."""

import logging
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from spacy.language import Language
from typer import Option

from spacy_oov.cli.shared import named
from spacy_oov.errors import InputError
from spacy_oov.training.data import CLASSIFIERS, Dataset, tags_of
from spacy_oov.training.near_copies import near_copies
from spacy_oov.training.reading.offsets import UNITS
from spacy_oov.training.reading.records import Choices, Labelled
from spacy_oov.training.scoring import check_labels, serves
from spacy_oov.training.several_files import all_labels, suited

DATA_HELP = "A table, JSON, an annotation tool's export, token columns, CoNLL-U, .spacy, or a folder for each class."
Separator = Annotated[str | None, Option(help="What parts several labels in a cell, or `none`. Mostly it is plain.")]
Repeats = Annotated[str | None, Option(help="Rows with the same text are its `labels`, or `votes` for one.")]
Blanks = Annotated[str | None, Option(help="An empty annotation means `no`, or is `unknown`. Mostly it is plain.")]
Offsets = Annotated[str | None, Option(help="Offsets count `characters`, or `utf16` units. Mostly it is plain.")]
_TASKS = {
    "textcat": "a classifier, with one label for each text",
    "textcat_multilabel": "a classifier, with any number of labels for each text",
    "ner": "an entity recogniser",
    "spancat": "a recogniser of spans that may overlap",
    "tagger": "a tagger",
    "morphologizer": "a tagger of universal tags",
    "parser": "a parser",
}
_LOG = logging.getLogger("spacy_oov")
_SHOWN = 100  # characters of an example


def choices_of(
    columns: list[str] | None, separator: str | None, repeats: str | None, blanks: str | None, offsets: str | None
) -> Choices:
    """The readers check the headings."""
    given = {"repeats": repeats, "blanks": blanks, "offsets": offsets}
    for name, allowed in (("repeats", ("labels", "votes")), ("blanks", ("no", "unknown")), ("offsets", UNITS)):
        if given[name] and given[name] not in allowed:
            raise InputError(f"--{name} is {given[name]!r}. Write --{name} {allowed[0]} or --{name} {allowed[1]}.")
    chosen = named(columns)
    options = {name: value or None for name, value in (given | {"separator": separator}).items()}
    return Choices(chosen.get("text", ""), chosen.get("label", ""), **options)


def are_predictions(choices: Choices) -> bool:
    """Are the labels those that `predict` wrote? A model agrees with its own, however wrong they are."""
    return bool(re.fullmatch(r"predicted(_\d+)?", choices.label, re.IGNORECASE))


def describe(data: Dataset) -> None:
    """So that a file that was misread is noticed before the wait."""
    _LOG.info("Read %s examples from %s.", f"{len(data.examples):,}", data.path)
    for component in data.components:
        ranked = [f"{label} ({count:,})" for label, count in data.counts(component).most_common()]
        _LOG.info("  Task: %s.", _TASKS[component])
        _LOG.info("  Labels: %s. Commonest: %s. Rarest: %s.", f"{len(ranked):,}", ranked[0], ranked[-1])
        _LOG.info("  Example: %s", next(filter(None, (_shown(example, component) for example in data.examples))))
    if {"ner", "spancat"} & set(data.components):
        without = sum(example.marks == [] for example in data.examples)
        _LOG.info("  Texts without an entity, which teach that their words are none: %s.", f"{without:,}")
    copies = len(data.examples) - len(np.unique(data.groups))
    if copies:
        _LOG.info("  %s are copies or near-copies of another. No split parts them.", f"{copies:,}")
    for reason, count in data.skipped.items():
        if count:
            _LOG.warning("  Skipped in %s: %s %s.", data.path.name, f"{count:,}", reason)
    if data.astray:
        _LOG.warning("  Spans that miss the tokens' edges: %s.", ", ".join(data.astray))


def _shown(example: Labelled, component: str) -> str:
    if component in CLASSIFIERS:
        found = example.labels or []
    elif component in ("ner", "spancat"):
        found = [f"{example.text[start:end]} = {label}" for start, end, label in example.marks or () if start < end]
    else:
        found = tags_of(example, component)
    return f"{example.text[:_SHOWN]!r} -> {', '.join(found)[:_SHOWN]}" if any(found) else ""


def _warn_of_overlap(data: Dataset, tested: Dataset) -> None:
    groups = near_copies([example.text for example in (*data.examples, *tested.examples)])
    shared = np.isin(groups[len(data.examples) :], groups[: len(data.examples)]).sum()
    if shared:
        warnings.warn(
            f"{tested.path} overlaps {data.path}: {shared:,} of its {len(tested.examples):,} examples have a copy or "
            f"a near-copy there. They raise the score above what new texts will get.",
            stacklevel=2,
        )


def read_like(path: Path, data: Dataset, nlp: Language, choices: Choices) -> Dataset:
    """A file to score on, with its labels spelt as in `data`."""
    tested = Dataset.read(path, nlp, suited(choices, path), all_labels(data))
    if not all(serves(component, tested) for component in data.components):
        raise InputError(f"{path} is not annotated as {data.path} is. Give data of the same kind.")
    for component in data.components:
        check_labels(component, list(data.counts(component)), tested)
    describe(tested)
    _warn_of_overlap(data, tested)
    return replace(tested, components=data.components)
