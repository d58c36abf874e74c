"""Read a CSV or TSV file as a spreadsheet saves it."""

import csv
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.util.files import read_lines

Columns = Mapping[str, Collection[str]]  # a column's name -> the other headings that may stand for it

_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 30  # lines; a title and notes may come first
_LONGEST_LINE = 131_000  # characters; the csv module takes no longer cell
_MOST_CHARACTERS = 1e9
_MOST_EMPTY_ROWS = 2_000_000  # a spreadsheet has half as many


def read_rows(
    path: Path, columns: Columns, required: Collection[str], *, joined: Collection[str] = (), warn: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. Several columns may stand for one of `joined`: a NUL parts their cells.

    With `warn`, columns that are not read are named in a warning.
    """
    lines = (line for _, line in read_lines(path, _LONGEST_LINE, most=_MOST_CHARACTERS))
    head = list(islice(lines, _HEADER_WITHIN))
    header_line, separator, header = _find_header(path, head, columns, required)
    names = _names(header, columns, required)
    if twice := [name for name in columns if names.count(name) > 1 and name not in joined]:
        raise InputError(f"{path}, line {header_line}: two columns both mean '{twice[0]}'. Rename or remove one.")
    if warn and (
        unread := [cell.strip() for cell, name in zip(header, names, strict=True) if cell.strip() and not name]
    ):
        warnings.warn(
            f"{path}, line {header_line}: these columns are not used: {', '.join(unread)}. "
            f"The headings that are: {', '.join(columns)}.",
            stacklevel=2,
        )
    last = header_line
    for number, cells in _records(path, chain(head[header_line:], lines), header_line + 1, separator):
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {number}: {len(cells)} cells, where the header has {len(header)}. "
                f"Put quotes around a cell that contains {separator!r}."
            )
        if any(cells) and cells != [cell.strip() for cell in header]:
            row, last = dict.fromkeys(columns, ""), number
            for name, cell in zip(names, cells, strict=False):
                if name and cell:
                    row[name] = f"{row[name]}\0{cell}" if row[name] else cell
            if empty := [name for name in required if not row[name]]:
                raise InputError(f"{path}, line {number}: the '{empty[0]}' cell is empty. Fill it, or remove the row.")
            yield number, row
        elif number - last > _MOST_EMPTY_ROWS:
            raise InputError(f"{path}, line {last + 1}: millions of empty rows follow. Remove them.")


def _records(path: Path, lines: Iterator[str], number: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """In a TSV file a quote may be plain text, as in: "wet" cough. A record that is no valid CSV is read that way."""
    again: list[str] = []
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(lines, ""):
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)

    reader = new_reader()
    while True:
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
            if separator == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells):
                raise csv.Error("a quote that runs into the next row")
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"{path}, line {number}: {error}. Close the quote, or double each quote inside a quoted cell."
                ) from error
            again += reversed(taken[1:])
            del taken[1:]
            cells, reader = taken[0].split("\t"), new_reader()
        yield number, [cell.strip() for cell in cells]
        number += len(taken)


def _names(header: list[str], columns: Columns, required: Collection[str]) -> list[str | None]:
    """A heading that may stand for two columns takes a required one only if no other heading does."""
    headings = [re.sub(r"\(s\)|[\W_]+", " ", cell.lower()).strip() for cell in header]
    options = [[name for name, aliases in columns.items() if h == name or h in aliases] for h in headings]
    names = [found[-1] if found else None for found in options]
    for name in (name for name in required if name not in names):
        if stand_ins := [i for i, found in enumerate(options) if name in found]:
            names[stand_ins[0]] = name
    return names


def _find_header(
    path: Path, lines: list[str], columns: Columns, required: Collection[str]
) -> tuple[int, str, list[str]]:
    best, most = None, 0
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = set(_names(cells, columns, required)) - {None}
            if names.issuperset(required) and len(names) > most:
                best, most = (number, separator, cells), len(names)
        if most > 1:
            break
    if best is None:
        raise InputError(
            f"{path}, lines 1 to {_HEADER_WITHIN}: no header row. Add one that names the columns: {', '.join(columns)}."
        )
    return best
