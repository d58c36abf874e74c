"""CoNLL-U: each word's tag, and any entities in its last column."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines
from spacy_oov.training.reading.records import Choices, Labelled
from spacy_oov.training.reading.tags import marks_of, tagged

Tokenize = Callable[[str], list[str]]
_ID = re.compile(r"\d+([-.]\d+)?")
_ENTITY = re.compile(r"(?:^|\|)(?:(?i:name|ne|ner|\w*entity|bio|iob2?)(?i:_?tag)?=)?(O|[BIMESLU]-[^|=]+)(?=\||$)")
_COLUMNS = {"upos": 3, "4": 3, "xpos": 4, "5": 4, "misc": 9, "10": 9}
_WIDTH = 10
_UPOS = 3
_XPOS = 4


class _Word(NamedTuple):
    form: str
    tag: str
    entity: str


def is_conllu(lines: Sequence[str]) -> bool:
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("#")]
    return sum(len(row) >= _WIDTH and bool(_ID.fullmatch(row[0])) for row in rows) > len(rows) / 2


def read_conllu(path: Path, choices: Choices, tokenize: Tokenize | None = None) -> list[Labelled]:
    """The tag is XPOS if most words have one, and else UPOS.

    With `tokenize`, a token of several words is cut as it cuts it."""
    if choices.label and choices.label.lower() not in _COLUMNS:
        raise InputError(f"{path} has no column {choices.label!r} to learn. Choose among UPOS, XPOS and MISC.")
    column = _COLUMNS.get(choices.label.lower())
    blocks = list(_sentences(path))
    tag_column = column if column in (_UPOS, _XPOS) else _usual_column(blocks)
    sentences = [(rows[0][0], list(_words(rows, tag_column, tokenize))) for rows in blocks]
    sentences = [(number, words) for number, words in sentences if words]
    has_entities = column in (None, 9) and any(word.entity != "O" for _, words in sentences for word in words)
    has_tags = column != 9 and any(word.tag != "_" for _, words in sentences for word in words)
    examples = []
    for number, words in sentences:
        forms, tags, entities = map(list, zip(*words, strict=True))
        if has_tags and "_" in tags and tag_column == _UPOS:
            raise InputError(f"{path}, line {number}: a word of this sentence has no tag. Fill in XPOS or UPOS.")
        example = tagged(forms, tags, number)
        examples.append(example)
        example.tags = ["" if tag == "_" else tag for tag in tags] if has_tags else None
        example.marks = marks_of(forms, entities) if has_entities else None
    return examples


def _usual_column(blocks: list[list[tuple[int, list[str]]]]) -> int:
    """Two tag sets are never mixed. A word that lacks the chosen one's tag teaches nothing."""
    words = [cells for rows in blocks for _, cells in rows if cells[0].isdecimal()]
    upos, xpos = (sum(cells[column] not in ("_", "") for cells in words) for column in (_UPOS, _XPOS))
    return _XPOS if xpos > upos / 2 else _UPOS


def _sentences(path: Path) -> Iterator[list[tuple[int, list[str]]]]:
    lines = ((number, line.strip()) for number, line in read_lines(path) if not line.startswith("#"))
    for is_filled, run in groupby(lines, key=lambda item: bool(item[1])):
        rows = [(number, [cell.strip() for cell in line.split("\t")]) for number, line in run if is_filled]
        for number, cells in rows:
            if len(cells) < _WIDTH or not _ID.fullmatch(cells[0]) or not cells[1]:
                raise InputError(
                    f"{path}, line {number}: {len(cells)} columns. Each line needs CoNLL-U's 10, separated by tabs and "
                    f"starting with a number and a word."
                )
        if rows:
            yield rows


def _words(rows: list[tuple[int, list[str]]], column: int, tokenize: Tokenize | None) -> Iterator[_Word]:
    words = {int(cells[0]): _word(cells, column) for _, cells in rows if cells[0].isdecimal()}
    ranges = {int(cells[0].split("-")[0]): cells for _, cells in rows if "-" in cells[0]}
    reached = 0
    for first in words:
        if first <= reached:
            continue
        cells = ranges.get(first)
        if tokenize and cells:
            reached = int(cells[0].split("-")[1])
            parts = [word for number, word in words.items() if first <= number <= reached] or [words[first]]
            yield from _as_tokenized(cells[1], parts, tokenize(cells[1]))
        else:
            yield words[first]


def _word(cells: list[str], column: int) -> _Word:
    entity = _ENTITY.search("|".join(cells[_WIDTH - 1 :]))
    return _Word(cells[1], cells[column] or "_", entity[1] if entity else "O")


def _as_tokenized(form: str, parts: list[_Word], tokens: list[str]) -> list[_Word]:
    """English "don't" is cut as the treebank cuts it. German "im" is not, and gets both tags, as in spaCy."""
    if len(tokens) == len(parts):
        return [part._replace(form=token) for part, token in zip(parts, tokens, strict=True)]
    tags = [part.tag for part in parts]
    entity = next((part.entity for part in parts if part.entity != "O"), "O")
    return [_Word(form, "_" if "_" in tags else "_".join(tags), entity)]
