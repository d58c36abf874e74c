"""Read a CSV or TSV file as a spreadsheet saves it, and write one that it opens safely."""

import csv
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.util.files import read_lines, written_aside


class Column(NamedTuple):
    aliases: Collection[str] = ()  # the headings that stand for it, besides its name
    hints: Sequence[str] = ()  # failing those, a heading with one of these words does; the earlier, the better


Columns = Mapping[str, Column]

_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_LONGEST_HEADING = 3  # words, if it is to be read by a hint
_HEADER_WITHIN = 30  # lines; a title and notes may come first
_LONGEST_LINE = 131_000  # characters; the csv module takes no longer cell
_MOST_CHARACTERS = 1e9
_MOST_EMPTY_ROWS = 2_000_000  # a spreadsheet has half as many


def read_rows(
    path: Path,
    columns: Columns,
    required: Collection[str],
    *,
    joined: Collection[str] = (),
    named: Mapping[str, str] | None = None,
    warn: bool = False,
    blanks: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. Several columns may stand for one of `joined`: a NUL parts their cells.

    `named` has the headings that the user chose for some columns. With `warn`, columns that are not read are named
    in a warning. With `blanks`, a required cell may be empty.
    """
    lines = (line for _, line in read_lines(path, _LONGEST_LINE, most=_MOST_CHARACTERS))
    head = list(islice(lines, _HEADER_WITHIN))
    columns = _with_named(columns, named or {}, head)
    header_line, separator, header = _find_header(path, head, columns, required)
    names = _names(header, columns, required)
    if twice := [name for name in columns if names.count(name) > 1 and name not in joined]:
        raise InputError(f"{path}, line {header_line}: two columns both mean '{twice[0]}'. Rename or remove one.")
    if warn and (
        unread := [cell.strip() for cell, name in zip(header, names, strict=True) if cell.strip() and not name]
    ):
        warnings.warn(
            f"{path}, line {header_line}: these columns are not used: {', '.join(unread)}. "
            f"To use one, name it: --column NAME=HEADING, where NAME is one of {', '.join(columns)}.",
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
            if empty := [name for name in required if not row[name] and not blanks]:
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


def _plain(heading: str) -> str:
    """
    >>> _plain("Synonym(s)"), _plain("prefLabel"), _plain("Long_Form")
    ('synonym', 'pref label', 'long form')
    """
    return re.sub(r"\(s\)|[\W_]+", " ", re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", heading).lower()).strip()


def _with_named(columns: Columns, named: Mapping[str, str], head: list[str]) -> Columns:
    """A chosen heading stands for its column alone. It is passed over in a file that lacks it."""
    cells = {_plain(cell) for line in head for cell in re.split(f"[{_SEPARATORS}]", line)}
    chosen = {name: _plain(heading) for name, heading in named.items() if name in columns and _plain(heading) in cells}
    return {
        name: Column([chosen[name]]) if name in chosen else Column({name, *aliases} - set(chosen.values()), hints)
        for name, (aliases, hints) in columns.items()
    }


def _names(header: list[str], columns: Columns, required: Collection[str]) -> list[str | None]:
    """A heading that may stand for two columns takes a required one only if no other heading does."""
    headings = [_plain(cell) for cell in header]
    options = [[name for name, column in columns.items() if heading in column.aliases] for heading in headings]
    names = [found[-1] if found else None for found in options]

    def hinted(name: str) -> list[int]:
        free = [i for i, heading in enumerate(headings) if not names[i] and heading.count(" ") < _LONGEST_HEADING]
        return [i for hint in columns[name].hints for i in free if hint in headings[i].split()]

    for name in [*(name for name in columns if name not in required), *required]:
        stand_ins = [i for i, found in enumerate(options) if name in found and name in required]
        if name not in names and (found := stand_ins + hinted(name)):
            # A heading that merely stands in is of more use in its own column, if another can take this one.
            names[found[len(stand_ins)] if len(found) > len(stand_ins) else found[0]] = name
    for name in (name for name in required if name not in names):
        if stand_ins := [i for hint in columns[name].hints for i, h in enumerate(headings) if hint in h.split()]:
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
            if len(names) < 2 and not any(_plain(cell) in columns[name].aliases for cell in cells for name in required):
                names = names if number == 1 and len(cells) > 1 else set()  # a hint alone may be in a title or a row
            if names.issuperset(required) and len(names) > most:
                best, most = (number, separator, cells), len(names)
        if most > 1:
            break
    if best is None:
        rows = [(n, next(csv.reader([line], delimiter=gap))) for n, line in enumerate(lines, 1) for gap in _SEPARATORS]
        number, cells = max(
            rows, key=lambda row: (min(sum(map(bool, row[1])), 2), -row[0], len(row[1])), default=(1, [])
        )
        raise InputError(
            f"{path}, line {number}: no heading says which column holds the {' and the '.join(required)}. Found: "
            f"{', '.join(cell.strip()[:40] for cell in cells[:20]) or 'nothing'}. Pass --column "
            f"{next(iter(required))}=HEADING, or add a header row that names the columns: {', '.join(columns)}."
        )
    return best


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A CSV file. A spreadsheet would run a cell that opens with a sign as a formula, so it gets an apostrophe."""
    with written_aside(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        for row in rows:
            writer.writerow(f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row)
