"""Signs that a file was misread, whatever read it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.training.reading.records import Choices, Labelled

_MANY = 12  # examples or spans, from which their labels should recur
_NEARLY_ALL = 0.8
_LONG_TAIL = 8  # texts
_BY_CHANCE = 1e-4


def check_sense(examples: Sequence[Labelled], choices: Choices, path: Path) -> None:
    """A user who has named the column of labels is believed when they are many."""
    spans = [(example.text[start:end], label) for example in examples for start, end, label in example.marks or ()]
    if sum(words.casefold() == label.casefold() for words, label in spans) > len(spans) / 2:
        raise InputError(
            f"{path}: its spans' labels are their own words, such as {spans[0][1]!r}. Write each span as "
            f'[start, end, label], or put its kind under "label".'
        )
    kinds = {label for _, label in spans}
    if len(spans) >= _MANY and len(kinds) > _NEARLY_ALL * len(spans):
        raise InputError(
            f"{path} has {len(kinds):,} labels for {len(spans):,} spans, such as {spans[0][1]!r}. Write each span as "
            f'[start, end, label], or put its kind under "label".'
        )
    labelled = [example.labels for example in examples if example.labels]
    uses = Counter(label for labels in labelled for label in labels)
    once = sum(all(uses[label] == 1 for label in labels) for labels in labelled)
    if len(labelled) >= _MANY and once > _NEARLY_ALL * len(labelled) and not choices.label:
        raise InputError(
            f"{path} has {len(uses):,} labels for {len(labelled):,} texts, such as {labelled[0][0][:60]!r}. Name the "
            f"column of classes with --column label=HEADING, even if it is that one."
        )
    tags = {tag for example in examples for tag in example.tags or () if tag}
    if len(tags) == 1 and not spans:
        raise InputError(
            f"{path}: every word has the tag {min(tags)!r}. Name the column that has the tags or the entities, as in "
            f"--column label=3."
        )


def without_open_tail(examples: list[Labelled], choices: Choices, path: Path) -> list[Labelled]:
    """Tools export the texts that nobody has opened yet just as they do those with nothing to mark."""
    are_empty = [_is_empty(example) for example in examples]
    if all(are_empty) or choices.blanks == "no":
        return examples
    done = len(examples) - are_empty[::-1].index(False)
    tail = len(examples) - done
    usual = (sum(are_empty[:done]) + 1) / (done + 2)
    if tail < _LONG_TAIL or usual**tail > _BY_CHANCE:
        return examples
    if choices.blanks == "unknown":
        return examples[:done]
    raise InputError(
        f"{path}: its last {tail:,} texts, from row {examples[done].row}, have no annotation, as if nobody had got to "
        f"them. Pass --blanks unknown to leave them out, or --blanks no if there is nothing to mark in them."
    )


def _is_empty(example: Labelled) -> bool:
    return not (example.marks or example.labels or example.denied or example.tags)
