"""A table of texts, with a column of labels or a column for each label."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Column, Layout, checked_records, find_header, headed_by, layout_of, place_of
from spacy_oov.files.sheets import Record, Sheet
from spacy_oov.files.texts import TEXT_COLUMN
from spacy_oov.training.reading.records import Choices, Labelled, Skipped
from spacy_oov.training.reading.values import annotate, from_cell, is_blank, set_words

LABELS = ("label", "labels", "class", "category", "categories", "target", "intent", "sentiment", "topic", "cats")
TOKENS, TAGS = ("tokens", "words"), ("ner_tags", "ner", "tags", "labels", "label", "pos_tags", "upos", "xpos", "pos")
COLUMNS = {"text": TEXT_COLUMN, "label": Column(LABELS, is_required=True)}
_NUMBERED = re.compile(rf"({'|'.join(LABELS)}|tag)[\W_]*\d+", re.IGNORECASE)
_ID = re.compile(r"(.*[\W_])?(id|index|no|nr|number|row)|unnamed.*|#|", re.IGNORECASE)
_WHEN = re.compile(r"(.*[\W_])?(date|time|timestamp)", re.IGNORECASE)
_YES, _NO = {"1", "1.0", "true", "yes", "y", "x", "✓"}, {"0", "0.0", "false", "no", "n"}


def is_flag(value: Any) -> bool:
    return is_blank(value) or str(value).lower() in _YES | _NO


def _are_flags(cells: Sequence[str]) -> bool:
    """A stray cell is then an error, and does not turn all the others into labels."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return sum(map(is_flag, filled)) >= 0.8 * len(filled)


def flag_labels(flags: Mapping[str, Any], *, blank_is_no: bool) -> tuple[list[str] | None, frozenset[str]]:
    """The labels that a row has, or None if it is all blank; and those that it lacks."""
    if all(map(is_blank, flags.values())):
        return None, frozenset()
    denied = (name for name, flag in flags.items() if str(flag).lower() in _NO or (blank_is_no and is_blank(flag)))
    return [name for name, flag in flags.items() if str(flag).lower() in _YES], frozenset(denied)


def read_table(path: Path, choices: Choices, skipped: Skipped) -> list[Labelled]:
    sheet, header = find_header(path, COLUMNS, choices.columns)
    if lists := _token_lists(sheet, header, choices):
        choices = Choices(*(header.cells[place] for place in lists))
    several = _label_columns(path, sheet, header, choices)
    for heading in _named(choices, several).values():
        if not heading.isdecimal() and place_of(header, heading) is None:
            raise InputError(f"{path} has no column {heading!r}. Its headings are {', '.join(header.cells[:20])}.")
    layout = layout_of(path, sheet, header, {"text": TEXT_COLUMN} if several else COLUMNS, _named(choices, several))
    (place,), places = layout.places["text"], several or layout.places["label"]
    rows = _rows(path, layout)
    if not header.line and _opens_with_headings([cells for _, cells in rows], place, places[0]):
        skipped["taken for the header"] += 1
        del rows[0]
    are_flags = len(places) > 1 and _are_flags([cells[i] for _, cells in rows for i in places])
    has_noes = are_flags and any(cells[i].lower() in _NO for _, cells in rows for i in places)
    examples = []
    for number, cells in rows:
        examples.append(example := Labelled(cells[place], number))
        if lists:
            set_words(example, from_cell(cells[place]), from_cell(cells[places[0]]), f"{path}, row {number}")
        elif are_flags:
            if odd := [cells[i] for i in places if not is_flag(cells[i])]:
                raise InputError(f"{path}, row {number}: {odd[0][:40]!r} is in a label's column. Write 1 or 0.")
            flags = {header.cells[i] or str(i + 1): cells[i] for i in places}
            example.labels, example.denied = flag_labels(flags, blank_is_no=not has_noes)
        else:
            for i in places:
                annotate(example, from_cell(cells[i]), f"{path}, row {number}")
    return examples


def _named(choices: Choices, several: list[int]) -> dict[str, str]:
    return {name: heading for name, heading in choices.columns.items() if name == "text" or not several}


def _rows(path: Path, layout: Layout) -> list[tuple[int, list[str]]]:
    """Each with its number as a spreadsheet shows it."""
    width, records = len(layout.header.cells), enumerate(checked_records(path, layout), 1)
    return [(n, record.cells + [""] * (width - len(record.cells))) for n, record in records if layout.is_row(record)]


def _sample(sheet: Sheet, header: Record, place: int) -> list[str]:
    """Without the last of the first rows, which may be cut short."""
    rows = [row.cells for row in sheet.head if row.line > header.line and len(row.cells) == len(header.cells)]
    return [cells[place] for cells in (rows[:-1] if len(rows) > 50 else rows) if cells != header.cells]


def _token_lists(sheet: Sheet, header: Record, choices: Choices) -> tuple[int, int] | None:
    """The places of a list of words and of its tags, if each row has those."""
    words, tags = (
        next((place for name in ([chosen] if chosen else names) if (place := place_of(header, name)) is not None), None)
        for chosen, names in ((choices.text, TOKENS), (choices.label, TAGS))
    )
    if words is None or tags is None or not header.line:
        return None
    cells = [*_sample(sheet, header, words), *_sample(sheet, header, tags)]
    return (words, tags) if cells and all(isinstance(from_cell(cell), list) for cell in cells) else None


def _label_columns(path: Path, sheet: Sheet, header: Record, choices: Choices) -> list[int]:
    """Their places, if there are several."""
    if choices.label:
        if place_of(header, choices.label) is not None or "," not in choices.label:
            return []
        places = [place_of(header, heading) for heading in choices.label.split(",")]
        if None in places:
            raise InputError(f"{path} lacks some of the columns {choices.label}. Check their spelling.")
        return [place for place in places if place is not None]
    if headed_by(header, "label", COLUMNS["label"]):
        return []
    if len(numbered := [i for i, cell in enumerate(header.cells) if _NUMBERED.fullmatch(cell)]) > 1:
        return numbered
    samples = {i: _sample(sheet, header, i) for i, cell in enumerate(header.cells) if not _ID.fullmatch(cell)}
    flags = [i for i, cells in samples.items() if _are_flags(cells)]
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
