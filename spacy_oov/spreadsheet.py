"""Read a CSV or TSV file as a spreadsheet saves it."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files import read_lines

_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 30  # lines; a title and notes may come first


def read_rows(
    path: Path, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. `columns` maps a column's name to the headers that may stand for it."""
    header_line, separator, header = _find_header(path, columns, required)
    names = [_column(cell, columns) for cell in header]
    if twice := [name for name in columns if names.count(name) > 1]:
        raise InputError(f"{path}, line {header_line}: two columns both mean '{twice[0]}'. Rename or remove one.")
    lines = (line for _, line in islice(read_lines(path), header_line, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = header_line + 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {number}: {len(cells)} cells, where the header has {len(header)}. "
                    f"Put quotes around a cell that contains {separator!r}."
                )
            if any(cells) and [_column(cell, columns) for cell in cells] != names:
                named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
                if empty := [name for name in required if not named.get(name)]:
                    raise InputError(
                        f"{path}, line {number}: the '{empty[0]}' cell is empty. Fill it, or remove the row."
                    )
                yield number, dict.fromkeys(columns, "") | named
            number = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: {error}. Close the quote, or double each quote inside a quoted cell."
        ) from error


def _column(cell: str, columns: Mapping[str, Collection[str]]) -> str | None:
    heading = re.sub(r"\(s\)|[\W_]+", " ", cell.lower()).strip()
    return next((name for name, aliases in columns.items() if heading == name or heading in aliases), None)


def _find_header(
    path: Path, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> tuple[int, str, list[str]]:
    best, most = None, 0
    for number, line in islice(read_lines(path, longest=100_000), _HEADER_WITHIN):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = {_column(cell, columns) for cell in cells} - {None}
            if names.issuperset(required) and len(names) > most:
                best, most = (number, separator, cells), len(names)
    if best is None:
        raise InputError(
            f"{path}, lines 1 to {_HEADER_WITHIN}: no header row. Add one that names the columns: {', '.join(columns)}."
        )
    return best
