"""A table of texts, with a column of labels or a column for each label."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from spacy_oov.errors import InputError
from spacy_oov.files.columns import (
    Column,
    Layout,
    checked_records,
    find_header,
    headed_by,
    is_id_heading,
    layout_of,
    place_of,
)
from spacy_oov.files.json_records import JsonRecord
from spacy_oov.files.sheets import Record, Sheet, as_written
from spacy_oov.files.texts import TEXT_COLUMN
from spacy_oov.training.reading.exports import read_exports
from spacy_oov.training.reading.fields import LABELS, TAGS, TOKENS, id_of
from spacy_oov.training.reading.flags import are_flags, is_flag, set_flags
from spacy_oov.training.reading.offsets import settle_offsets
from spacy_oov.training.reading.records import Choices, Labelled, Skipped
from spacy_oov.training.reading.tools import label_studio
from spacy_oov.training.reading.values import annotate, from_cell, set_words

COLUMNS = {"text": TEXT_COLUMN, "label": Column(LABELS, is_required=True)}
_NUMBERED = re.compile(rf"({'|'.join(LABELS)}|tag)[\W_]*\d+", re.IGNORECASE)
_WHEN = re.compile(r"(.*[\W_])?(date|time|timestamp)", re.IGNORECASE)


def read_table(path: Path, choices: Choices, skipped: Skipped) -> list[Labelled]:
    sheet, header = find_header(path, COLUMNS, choices.columns)
    if label_studio.is_flat(header.cells):
        return read_exports(path, _as_records(path, Layout(sheet, header, {}), choices), choices, skipped)
    lists = _token_lists(sheet, header, choices)
    if lists:
        choices = replace(choices, text=header.cells[lists[0]], label=header.cells[lists[1]])
    several = _label_columns(path, sheet, header, choices)
    for heading in _named(choices, several).values():
        if not heading.isdecimal() and place_of(header.cells, heading) is None:
            raise InputError(f"{path} has no column {heading!r}. Its headings are {', '.join(header.cells[:20])}.")
    layout = layout_of(path, sheet, header, {"text": TEXT_COLUMN} if several else COLUMNS, _named(choices, several))
    (place,) = layout.places["text"]
    places = several or layout.places["label"]
    rows = _rows(path, layout)
    if not header.line and _opens_with_headings([record.cells for _, record in rows], place, places[0]):
        skipped["taken for the header"] += 1
        del rows[0]
    has_flags = len(places) > 1 and are_flags([record.cells[i] for _, record in rows for i in places])
    examples = []
    flagged = []
    for number, record in rows:
        cells = record.cells
        where = f"{path}, row {number}"
        example = Labelled(cells[place], number, key=id_of(dict(zip(header.cells, cells, strict=False))))
        examples.append(example)
        if lists:
            set_words(example, from_cell(cells[place]), from_cell(cells[places[0]]), where)
        elif has_flags:
            odd = [cells[i] for i in places if not is_flag(cells[i])]
            if odd:
                raise InputError(f"{where}: {odd[0][:40]!r} is in a label's column. Write 1 or 0.")
            flagged.append((example, {header.cells[i] or str(i + 1): cells[i] for i in places}))
        else:
            for i in places:
                annotate(example, from_cell(cells[i]), where)
        if example.marks:
            example.indent = len(as_written(record, sheet.name, place)) - len(cells[place])
    set_flags(flagged, choices, path)
    settle_offsets(examples, choices, path)
    return examples


def _as_records(path: Path, layout: Layout, choices: Choices) -> list[JsonRecord]:
    """Each row as an object, with any list or object that a cell spells out. A text stays as it is written."""
    records = []
    for number, record in _rows(path, layout):
        fields = dict(zip(layout.header.cells, map(from_cell, record.cells), strict=False))
        for place, heading in enumerate(layout.header.cells):
            if heading.lower() in (choices.text.lower() or None, "text", *TEXT_COLUMN.aliases):
                fields[heading] = as_written(record, layout.sheet.name, place)
        records.append(JsonRecord(f"row {number}", number, "", fields))
    return records


def _named(choices: Choices, several: list[int]) -> dict[str, str]:
    return {name: heading for name, heading in choices.columns.items() if name == "text" or not several}


def _rows(path: Path, layout: Layout) -> list[tuple[int, Record]]:
    """Each with its number as a spreadsheet shows it, and with a cell for every heading."""
    blank = [""] * len(layout.header.cells)
    rows = (row for row in enumerate(checked_records(path, layout), 1) if layout.is_row(row[1]))
    return [(number, record._replace(cells=record.cells + blank[len(record.cells) :])) for number, record in rows]


def _sample(sheet: Sheet, header: Record, place: int) -> list[str]:
    """Without the last of the first rows, which may be cut short."""
    rows = [row.cells for row in sheet.head if row.line > header.line and len(row.cells) == len(header.cells)]
    return [cells[place] for cells in (rows[:-1] if len(rows) > 50 else rows) if cells != header.cells]


def _token_lists(sheet: Sheet, header: Record, choices: Choices) -> tuple[int, int] | None:
    """The places of a list of words and of its tags, if each row has those."""
    words, tags = (
        next(
            (place for name in ([chosen] if chosen else names) if (place := place_of(header.cells, name)) is not None),
            None,
        )
        for chosen, names in ((choices.text, TOKENS), (choices.label, TAGS))
    )
    if words is None or tags is None or not header.line:
        return None
    cells = [*_sample(sheet, header, words), *_sample(sheet, header, tags)]
    return (words, tags) if cells and all(isinstance(from_cell(cell), list) for cell in cells) else None


def _label_columns(path: Path, sheet: Sheet, header: Record, choices: Choices) -> list[int]:
    """Their places, if there are several."""
    if choices.label:
        if place_of(header.cells, choices.label) is not None or "," not in choices.label:
            return []
        places = [place_of(header.cells, heading) for heading in choices.label.split(",")]
        if None in places:
            raise InputError(f"{path} lacks some of the columns {choices.label}. Check their spelling.")
        return [place for place in places if place is not None]
    if headed_by(header, "label", COLUMNS["label"]):
        return []
    numbered = [i for i, cell in enumerate(header.cells) if _NUMBERED.fullmatch(cell)]
    if len(numbered) > 1:
        return numbered
    samples = {i: _sample(sheet, header, i) for i, cell in enumerate(header.cells) if not is_id_heading(cell)}
    flags = [i for i, cells in samples.items() if are_flags(cells)]
    if sum(any(samples[i]) for i in flags) < 2:
        return []
    if sum(i not in flags and not _WHEN.fullmatch(header.cells[i]) for i in samples) > 1:
        named = shlex.quote("label=" + ",".join(header.cells[i] for i in flags))
        raise InputError(
            f"{path}, line {header.line}: no heading says which column holds the label. If there is a column for each "
            f"label, pass --column {named}. If one column has them, pass --column label=HEADING."
        )
    return flags


def _opens_with_headings(rows: Sequence[Sequence[str]], text: int, label: int) -> bool:
    """Its first row has a short text among long ones, and a label that no other row has, where those recur."""
    counts = Counter(cells[label] for cells in rows)
    if len(rows) < 3 or counts[rows[0][label]] > 1 or len(counts) > len(rows) / 2 + 1:
        return False
    return len(rows[0][text].split()) <= 2 < median(len(cells[text].split()) for cells in rows[1:])
