"""From labels as they were typed to classes: one spelling for each, and cells or rows that hold several."""

import re
import shlex
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.training.reading.records import Choices, Labelled
from spacy_oov.training.reading.values import Cell

_USUAL_SEPARATORS = (";", "\n", "|", "#", ",")
_RARE_SEPARATORS = ("/", "+", "&", " ")  # these are mostly part of a label
_OTHER_SEPARATORS = re.compile(r"[;|,\n]")
_BRACKETED = re.compile(r"\[.*\]|\{.*\}", re.DOTALL)
_UNDECIDED = re.compile(r"\?+")
_LISTS_PARTS = 2 / 3  # in a list of labels, at least this share of the parts are in other cells too
_MARKER = re.compile(r"^'(?=[=+\-@])|^__label__")  # as we write a label for a spreadsheet, and as fastText does
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(\.0+)?")
# The share of the texts that have several rows with different labels.
_STRAY_CONFLICTS = 0.03
_ROW_FOR_EACH = 0.1


def split_cells(examples: Sequence[Labelled], choices: Choices, path: Path) -> None:
    cells = {label for example in examples for label in example.labels or () if isinstance(label, Cell)}
    cells = {cell for cell in cells if not _UNDECIDED.fullmatch(cell)}
    if all(map(_BRACKETED.fullmatch, cells)):  # lists of one label, without quotes
        labels = {cell: [cell[1:-1]] for cell in cells}
    elif (separator := _separator(cells, path) if choices.separator is None else choices.separator) in ("", "none"):
        labels = {cell: [str(cell)] for cell in cells}
    else:
        labels = {cell: _parts(cell, separator) for cell in cells}
        if choices.separator is None:
            labels = _with_other_separators(labels, path)
    for example in (example for example in examples if example.labels):
        found: list[str] = []
        for label in example.labels or ():
            found += labels.get(label, []) if isinstance(label, Cell) else [label]
        example.labels = found or None


def _parts(cell: str, separator: str) -> list[str]:
    return [part.strip() for part in cell.split(separator) if part.strip()]


def _with_other_separators(labels: dict[Cell, list[str]], path: Path) -> dict[Cell, list[str]]:
    """One person writes "a;b" and the next "a, b". A part is cut again if all its pieces are labels elsewhere."""
    known = {_key(part) for parts in labels.values() for part in parts}

    def pieces(part: str) -> list[str]:
        found = [piece.strip() for piece in _OTHER_SEPARATORS.split(part) if piece.strip()]
        are_known = [_key(piece) in known for piece in found]
        if any(are_known) and not all(are_known):
            raise InputError(
                f"{path}: {part[:80]!r} may be one label or several. Write one mark between labels throughout, and "
                f"name it with --separator."
            )
        return found if all(are_known) else [part]

    return {cell: [piece for part in parts for piece in pieces(part)] for cell, parts in labels.items()}


def _separator(cells: Collection[str], path: Path) -> str:
    """The mark between a cell's labels, or "". It must be plain from how the parts recur."""
    for mark in (*_USUAL_SEPARATORS, *_RARE_SEPARATORS):
        lists = {tuple(map(_key, _parts(cell, mark))) for cell in cells}
        longer = sorted(parts for parts in lists if len(parts) > 1)
        if not longer:
            continue
        uses = Counter(part for parts in lists for part in set(parts))
        inside = {part for parts in longer for part in parts}
        alone = {part for part in inside if (part,) in lists}
        recurring = sum(uses[part] > 1 for part in inside) / len(inside)
        moves = len({pair for parts in longer for pair in enumerate(parts)}) > len(inside)
        # A semicolon is seldom part of a label, and a bar mostly only in a hierarchy.
        needs_little = (mark in ";\n" and recurring) or (mark == "|" and alone)
        # That a part stands alone says nothing of a space: "good" and "very good" are two labels.
        recur_as_labels = recurring >= _LISTS_PARTS and (moves or (alone and mark != " "))
        if mark in _USUAL_SEPARATORS and (needs_little or recur_as_labels):
            return mark
        if mark in _RARE_SEPARATORS and alone != inside and not recur_as_labels:
            continue
        example = min(cell for cell in cells if len(_parts(cell, mark)) > 1)
        raise InputError(
            f"{path}: {example[:80]!r} may be one label or several. Pass --separator {shlex.quote(mark)} for several, "
            f"or --separator none for one."
        )
    return ""


def read_one_hot(examples: Sequence[Labelled]) -> None:
    """Lists of 0 and 1, all of one length, have a place for each label. Its name is that place, from 0."""
    listed = [example for example in examples if example.labels]
    flags = [[_key(label) for label in example.labels or ()] for example in listed]
    if len({len(row) for row in flags}) != 1 or len(flags[0]) < 2:
        return
    if all(flag in ("0", "1", "true", "false") for row in flags for flag in row):
        for example, row in zip(listed, flags, strict=True):
            example.labels = [str(i) for i, flag in enumerate(row) if flag in ("1", "true")]
            example.denied = frozenset(str(i) for i in range(len(row))) - {*example.labels}


def _tidy(label: str) -> str:
    return _MARKER.sub("", " ".join(unicodedata.normalize("NFC", label).replace("\u200b", "").split()))


def _key(label: str) -> str:
    """
    >>> _key("Lost\u00a0 Card"), _key("1.0"), _key("1.10")
    ('lost card', '1', '1.10')
    """
    tidy = _tidy(label)
    number = _WHOLE_NUMBER.fullmatch(tidy)
    return number[1] if number else tidy.casefold()


def unify_spellings(examples: Sequence[Labelled], known: Iterable[str]) -> None:
    """Labels that differ in case, in spaces, or as 1 and 1.0 do, are one. It is spelt as in `known`, or as at first."""
    found = dict.fromkeys(
        label
        for example in examples
        for label in (*(example.labels or ()), *sorted(example.denied or ()), *(m.label for m in example.marks or ()))
    )
    are_numbers = all(_WHOLE_NUMBER.fullmatch(_tidy(label)) for label in found)
    spellings = {_key(label): label for label in known}
    spelt = {label: spellings.setdefault(_key(label), _key(label) if are_numbers else _tidy(label)) for label in found}
    for example in examples:
        if example.labels is not None:
            example.labels = list(dict.fromkeys(spelt[label] for label in example.labels))
        if example.denied is not None:
            example.denied = frozenset(spelt[label] for label in example.denied)
        if example.marks is not None:
            example.marks = sorted({mark._replace(label=spelt[mark.label]) for mark in example.marks})


def join_rows(examples: list[Labelled], choices: Choices, path: Path) -> list[Labelled]:
    """A text with a row for each of its labels becomes one example. Rows that are votes for one label stay."""
    if not all(len(e.labels or ()) == 1 and e.denied is None and e.marks is None for e in examples):
        return examples
    by_text: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        by_text[example.text] += example.labels or ()
    several = sum(1 < len(labels) == len(set(labels)) for labels in by_text.values())
    repeated = sum(len(labels) > len(set(labels)) for labels in by_text.values())
    share = several / max(len(by_text), 1)
    repeats = choices.repeats
    if repeats is None and share >= _ROW_FOR_EACH and several > 4 * repeated:
        repeats = "labels"
    elif repeats is None and share > _STRAY_CONFLICTS and several > max(repeated, 2):
        raise InputError(
            f"{path}: {several:,} of its {len(by_text):,} texts stand in several rows, with different labels. Pass "
            f"--repeats labels if a text has all of those, or --repeats votes if it has one and the rows disagree."
        )
    if repeats != "labels":
        return examples
    firsts = {example.text: example for example in reversed(examples)}
    return [replace(firsts[text], labels=list(dict.fromkeys(labels))) for text, labels in by_text.items()]
