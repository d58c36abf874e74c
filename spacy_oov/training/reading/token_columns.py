"""Which column of a token file holds the words, the tags and the sentences, by what each holds."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.files.columns import place_of
from spacy_oov.training.reading.records import Choices
from spacy_oov.training.reading.tags import is_iob, marks_entities, with_prefix

WORD_HEADING = re.compile(r"(word|token|form|text)s?", re.IGNORECASE)
TAG_HEADING = re.compile(r"((ner|pos|iob|bio)[\W_]?)?(tag|label)s?|[ux]?pos|ner|iob|bio|entity", re.IGNORECASE)
SENTENCE_HEADING = re.compile(r"(sent|sentence)[\W_]*(id|idx|no|nr|num|number)?", re.IGNORECASE)
_CHUNKS = frozenset("NP VP PP ADVP ADJP SBAR PRT CONJP INTJ LST UCP NC VC PC".split())  # phrases, and no entities
_CLEARLY_MORE = 1.5


class TokenColumns(NamedTuple):
    word: int
    tag: int
    sentence: int | None  # an id that changes with the sentence, or is given only at its start
    counter: int | None  # the words' numbers, which start anew in each sentence


def token_columns(rows: Sequence[Sequence[str]], header: Sequence[str], choices: Choices, path: Path) -> TokenColumns:
    """`rows` are a sample, all of one width. `header` may be empty."""
    columns = list(zip(*rows, strict=True))
    word, tag = (_chosen(heading, header, len(columns), path) for heading in (choices.text, choices.label))
    free = [i for i, cells in enumerate(columns) if i not in (word, tag) and not set(cells) <= {"", "-", "_"}]
    numeric = [i for i in free if all(not cell or any(map(str.isdigit, cell)) for cell in columns[i])]
    counter = next((i for i in numeric if _counts_up(columns[i])), None)
    named = [i for i in free if header and SENTENCE_HEADING.fullmatch(header[i])]
    sentence = next((i for i in (*named, *numeric) if i != counter and _has_runs(columns[i])), None)
    free = [i for i in free if i not in numeric and i != sentence]
    if tag is None:
        tag = _entity_column(columns, free, path)
    free = [i for i in free if i != tag]
    if word is None and free:
        word = next((i for i in free if header and WORD_HEADING.fullmatch(header[i])), None)
        word = _word_column(columns, free) if word is None else word
    if tag is None:
        options = [i for i in free if i != word]
        options = [i for i in options if header and TAG_HEADING.fullmatch(header[i])] or options
        tag = _only(options, columns, path) if options else None
    if word is None or tag is None:
        raise InputError(
            f"{path}: cannot tell which columns hold the words and their tags, which may not be numbers. Name them, as "
            f"in --column text=1 --column label=2."
        )
    return TokenColumns(word, tag, sentence, counter)


def _chosen(heading: str, header: Sequence[str], width: int, path: Path) -> int | None:
    if not heading:
        return None
    place = place_of(header, heading, width)
    if place is None:
        raise InputError(f"{path} has no column {heading!r}. Give a heading, or a number from 1 to {width}.")
    return place


def _counts_up(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = list(map(int, cells))
    return sum(b == a + 1 for a, b in pairwise(numbers)) > len(numbers) / 2 and numbers != sorted(numbers)


def _has_runs(cells: Sequence[str]) -> bool:
    changes = sum(bool(b) and a != b for a, b in pairwise(cells))
    return 0 < changes < len(cells) / 2


def _entity_column(columns: list[tuple[str, ...]], free: list[int], path: Path) -> int | None:
    options = [i for i in free if is_iob(columns[i])] or [i for i in free if marks_entities(columns[i])]
    labels = {i: {with_prefix(tag)[2:] for tag in columns[i]} - {""} for i in options}
    options = [i for i in options if not labels[i] or not labels[i] <= _CHUNKS] or options
    options = [i for i in options if labels[i]] or options[:1]
    return _only(options, columns, path) if options else None


def _only(options: list[int], columns: list[tuple[str, ...]], path: Path) -> int:
    if len({columns[i] for i in options}) > 1:
        flags = " or ".join(f"--column label={i + 1}" for i in options)
        raise InputError(f"{path}: several columns may hold the tags. Pass {flags}.")
    return options[0]


def _word_column(columns: list[tuple[str, ...]], free: list[int]) -> int:
    """The first, unless another is far more varied, or the first is all in capitals as tags are."""
    options = [i for i in free if not all(cell == cell.upper() for cell in columns[i])] or free
    most = max(len(set(columns[i])) for i in options)
    return next(i for i in options if _CLEARLY_MORE * len(set(columns[i])) >= most)
