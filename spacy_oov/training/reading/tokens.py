"""Files with a word on each line or row, or with `word|tag` items."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.columns import usual_width
from spacy_oov.files.disk import read_lines, suffix_of
from spacy_oov.files.sheets import WORKBOOKS, Record, sheets_of
from spacy_oov.training.reading.records import Choices, Labelled, Skipped
from spacy_oov.training.reading.tags import IOB_TAG, OUTSIDE, is_iob, marks_entities, tagged, with_prefix
from spacy_oov.training.reading.token_columns import (
    SENTENCE_HEADING,
    TAG_HEADING,
    WORD_HEADING,
    TokenColumns,
    token_columns,
)

TOKEN_FILES = (".conll", ".conllu", ".conll03", ".iob", ".iob2", ".bio", ".ner", ".pos")
_SAMPLE = 3_000  # rows
_PREAMBLE = 5  # lines of title and header
_LONGEST = 200  # words of a sentence whose end nothing marks
_REMARK = re.compile(r"# ?[\w.-]+ ?=|# .* .* ")
_LANGUAGE_CODE = re.compile(r"[a-z-]{2,12}:")
_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}


def token_rows(path: Path) -> Iterator[Record]:
    """A row without cells ends a sentence."""
    if suffix_of(path) in (".csv", *WORKBOOKS):
        sheet = max(sheets_of(path), key=lambda sheet: _usual_width(sheet.head)[1], default=None)
        yield from (row if any(row.cells) else Record(row.line, []) for row in (sheet.records if sheet else ()))
        return
    lines = [(number, line.rstrip("\n")) for number, line in read_lines(path)]
    filled = [line for _, line in lines[:_SAMPLE] if line.strip() and not line.startswith("#")]
    has_tabs = sum("\t" in line for line in filled) > len(filled) / 2
    items = [item for line in filled for item in line.split()]
    bar = next((mark for mark in "|/" if sum(mark in item[1:] for item in items) > 0.95 * len(items)), None)
    width = min((item.count(bar) for item in items if bar and bar in item[1:]), default=0)
    has_sentence_lines = len(items) > len(filled)
    for number, line in lines:
        if not line.strip() or line.startswith("-DOCSTART-"):
            yield Record(number, [])
        elif bar:
            yield from (Record(number, item.rsplit(bar, width), line) for item in line.split())
            yield from [Record(number, [])] if has_sentence_lines else ()
        else:
            cells = [cell.strip() for cell in line.rstrip().split("\t")] if has_tabs or "\t" in line else line.split()
            if len(cells) > 1 and all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):
                cells = [cell[1:-1].replace('""', '"') for cell in cells]
            yield Record(number, cells, line)


def _usual_width(rows: Sequence[Record]) -> tuple[int, int]:
    """Of several cells, and how many rows have it. Where labels have spaces, the rows outside entities tell."""
    filled = [row.cells for row in rows if len(row.cells) > 1 and not _REMARK.match(row.text)]
    outside = [cells for cells in filled if cells[-1] == "O"]
    return usual_width(outside if len(outside) > len(filled) / 4 else filled)


def holds_tokens(rows: Sequence[Record]) -> bool:
    """Not a table of texts: its cells are single words, and either mark entities or stand in sentences."""
    width, _ = _usual_width(rows)
    filled = [row.cells for row in rows if len(row.cells) == width]
    if not width or len(filled) < sum(bool(row.cells) and not row.text.startswith("#") for row in rows) / 2:
        return False
    columns = list(zip(*filled, strict=True))
    has_entities = [is_iob(cells) or marks_entities(cells) for cells in columns]
    phrases = (sum(" " in c and any(map(str.isalpha, c.split()[-1])) for c in cells) for cells in columns)
    if any(count > len(filled) / 10 and not is_tags for count, is_tags in zip(phrases, has_entities, strict=True)):
        return False
    has_prefixes = any(is_iob(cells) and any(tag[1:2] in ("-", "_") for tag in cells) for cells in columns)
    has_breaks = any(not row.cells and before.cells for before, row in pairwise(rows[:-1]))
    is_double_spaced = sum(not row.cells for row in rows) >= len(filled) - 1 > 1
    has_ids = any(SENTENCE_HEADING.fullmatch(cell) and cell.lower() != "sentence" for cell in filled[0])
    has_stops = any(cells.count(".") > len(cells) / 100 for cells in columns)
    return has_prefixes or has_ids or has_stops or (has_breaks and not is_double_spaced)


def read_tokens(path: Path, rows: Sequence[Record], choices: Choices, skipped: Skipped) -> list[Labelled]:
    width, _ = _usual_width(rows[:_SAMPLE])
    if not width:
        raise InputError(f"{path} holds no tagged words. Write a word and its tag on each line, with a tab between.")
    first = next(i for i, row in enumerate(rows) if len(row.cells) == width and not _REMARK.match(row.text))
    heads = [i for i in range(first, min(first + _PREAMBLE, len(rows))) if _is_header(rows[i].cells, width, choices)]
    header = rows[heads[0]].cells if heads else []
    body = [row for row in rows[heads[0] + 1 if heads else 0 :] if not header or row.cells != header]
    sample = [row.cells for row in body if len(row.cells) == width and not row.text.startswith("#")]
    if not sample:
        raise InputError(f"{path} holds no tagged words. Write a word and its tag on each line, with a tab between.")
    columns = token_columns(sample, header, choices, path)
    if sum(" " in cells[columns.word] for cells in sample) > len(sample) / 2:
        raise InputError(
            f"{path}: its lines hold sentences, and not words. Write a word and its tag on each line, or save it as a "
            f"table with the headings text and label."
        )
    tags = [cells[columns.tag] for cells in sample]
    has_prefixes = is_iob(tags) and any(tag[1:2] in ("-", "_") and IOB_TAG.fullmatch(tag) for tag in tags)
    words = list(_words(path, body, width, columns, has_prefixes=has_prefixes))
    if header and columns.sentence is not None and SENTENCE_HEADING.fullmatch(header[columns.sentence]):
        words = [row for row in words if row.cells]  # the ids say where a sentence ends
    code = _language_code([cells[columns.word] for cells in sample])
    examples = []
    for sentence in _sentences(words, columns):
        pairs = [(row.cells[columns.word].removeprefix(code), row.cells[columns.tag]) for row in sentence]
        kept = [(word, tag if has_prefixes else _first_tag(tag)) for word, tag in pairs if word]
        skipped["blank words"] += len(sentence) - len(kept)
        if kept:
            examples.append(tagged([word for word, _ in kept], [tag for _, tag in kept], sentence[0].line))
    return examples


def _language_code(words: Sequence[str]) -> str:
    """WikiANN writes one before every word: "en:Paris"."""
    code = _LANGUAGE_CODE.match(words[0])
    return code[0] if code and all(word.startswith(code[0]) for word in words) else ""


def _is_header(cells: list[str], width: int, choices: Choices) -> bool:
    named = {heading.lower() for heading in choices.columns.values() if not heading.isdecimal()}
    is_named = bool(named) and named <= {cell.lower() for cell in cells}
    is_known = any(map(WORD_HEADING.fullmatch, cells)) and any(map(TAG_HEADING.fullmatch, cells))
    return len(cells) == width and (is_named or is_known)


def _words(
    path: Path, rows: Sequence[Record], width: int, columns: TokenColumns, *, has_prefixes: bool
) -> Iterator[Record]:
    """Without remarks and titles."""
    has_begun = False
    for row in rows:
        cells = _at_width(row, width, columns) if has_prefixes else row.cells
        tag = cells[columns.tag] if len(cells) == width else ""
        if not row.cells:
            yield row
        elif tag and (not has_prefixes or IOB_TAG.fullmatch(tag) or tag in OUTSIDE) and not _REMARK.match(row.text):
            has_begun = True
            yield row._replace(cells=cells)
        elif not row.text.startswith("#") and (has_begun or row.line > _PREAMBLE):
            wanted = "a tag such as O, B-PERSON or I-PERSON" if has_prefixes else "its tag"
            raise InputError(
                f"{path}, line {row.line}: expected a word and {wanted}, in {width} columns as on the other lines. "
                f"Mend or remove the line."
            )


def _at_width(row: Record, width: int, columns: TokenColumns) -> list[str]:
    """Where spaces part the cells, a word or a label may have a space, and a word may be one."""
    cells = row.cells
    word = columns.word
    tag = columns.tag
    extra = len(cells) - width
    if not extra or not cells or row.text.startswith("#"):
        return cells
    if extra == -1 and IOB_TAG.fullmatch(cells[-1]) and tag == width - 1 and row.text[:1].isspace():
        return [*cells[:word], "", *cells[word:]]
    if extra < 0 or "\t" in row.text:
        return cells
    joined = tag if len(cells[tag]) > 2 and IOB_TAG.fullmatch(cells[tag]) else word
    return [*cells[:joined], " ".join(cells[joined : joined + extra + 1]), *cells[joined + extra + 1 :]]


def _sentences(rows: Sequence[Record], columns: TokenColumns) -> Iterator[list[Record]]:
    """By blank rows, ids or numbers. Where those leave a long run or none at all, by full stops."""
    runs = [list[Record]()]
    last_id = ""
    for row in rows:
        own_id = row.cells[columns.sentence] if row.cells and columns.sentence is not None else ""
        if not row.cells or own_id not in ("", last_id) or _starts_anew(row, runs[-1], columns.counter):
            runs.append([])
        runs[-1] += [row] if row.cells else []
        last_id = own_id or last_id
    runs = [run for run in runs if run]
    for run in runs:
        yield from _at_full_stops(run, columns) if len(runs) == 1 or len(run) > 5 * _LONGEST else [run]


def _starts_anew(row: Record, run: list[Record], counter: int | None) -> bool:
    return counter is not None and bool(run) and row.cells[counter] in ("0", "1") and run[-1].cells[counter] != "0"


def _at_full_stops(rows: list[Record], columns: TokenColumns) -> Iterator[list[Record]]:
    start = 0
    for i, (before, row) in enumerate(pairwise(rows), 1):
        tag = row.cells[columns.tag]
        is_inside = IOB_TAG.fullmatch(tag) and with_prefix(tag)[0] in "IEL"
        if (before.cells[columns.word] in (".", "!", "?", "。") or i - start >= _LONGEST) and not is_inside:
            yield rows[start:i]
            start = i
    yield rows[start:]


def _first_tag(tag: str) -> str:
    """Of an ambiguous tag the first counts, as in Larochelle and Bengio."""
    first = tag.split("|")[0] or tag
    return _BRACKETS.get(first, first)
