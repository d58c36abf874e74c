"""The rows of a table, as a spreadsheet saves it: CSV with any usual separator, or a workbook."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.files.disk import opened, read_lines, suffix_of, too_large, written_aside

WORKBOOKS = (".xlsx", ".xlsm")
_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_ESCAPE = re.compile("_x(D[89AB][0-9A-F]{2})__x(D[C-F][0-9A-F]{2})_|_x(00[01][0-9A-F]|005F)_", re.IGNORECASE)
_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*?r="(\w+)"[^>]*><f[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")
_HEAD = 200  # lines or rows
_LONGEST_CELL = 10_000_000  # characters
_MOST_CHARACTERS = 1e9


class Record(NamedTuple):
    line: int  # or a workbook's row
    cells: list[str]
    text: str = ""  # as it stands in a text file, with its line end
    written: Sequence[str] = ()  # a workbook's cells, with any spaces around them


class Sheet(NamedTuple):
    """One way to read a file: by one separator, or one sheet of a workbook."""

    name: str  # the separator, or the sheet's title
    head: list[Record]  # the first rows
    records: Iterator[Record]  # all of them. Only one sheet of a text file can be read


def is_table(path: Path) -> bool:
    """A .txt file is one if nearly all its first lines have the same number of tabs."""
    suffix = suffix_of(path)
    if suffix != ".txt" or not path.is_file():
        return suffix in (".csv", ".tsv", *WORKBOOKS)
    lines = [line for _, line in islice(read_lines(path, _LONGEST_CELL, pieces=True), 30) if line.strip()]
    widths = Counter(line.count("\t") for line in lines if "\t" in line.strip())
    return max(widths.values(), default=0) > max(len(lines) / 2, 1)


def sheets_of(path: Path, separators: str = _SEPARATORS) -> list[Sheet]:
    if suffix_of(path) in WORKBOOKS:
        rows = {s.title: _rows(path, s) for s in open_workbook(path).worksheets if s.sheet_state == "visible"}
        heads = {name: list(islice(found, _HEAD)) for name, found in rows.items()}
        return [Sheet(name, head, chain(head, rows[name])) for name, head in heads.items()]
    lines = (line for _, line in read_lines(path, _LONGEST_CELL, most=_MOST_CHARACTERS, keep_ends=True))
    first = list(islice(lines, _HEAD))
    sheets = []
    for separator in separators:
        head = list(_records(path, iter(first), separator, strict=False))
        sheets.append(Sheet(separator, head, _records(path, chain(first, lines), separator, strict=separator != "\t")))
    return sheets


def _records(path: Path, lines: Iterator[str], separator: str, *, strict: bool) -> Iterator[Record]:
    """Unless `strict`, a quote may be plain text, as in: "wet" cough. A record that is no valid CSV is read so."""
    if separator == " ":
        yield from (Record(number, line.split(), line) for number, line in enumerate(lines, 1))
        return
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    again: list[str] = []
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(lines, ""):
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)

    reader = new_reader()
    number = 1
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if separator == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells):
                raise csv.Error("a quote that runs into the next row")
        except csv.Error as error:
            if strict and "field limit" in str(error):
                raise InputError(
                    f"{path}, line {number}: a cell runs on for over {_LONGEST_CELL:,} characters. Shorten it, or "
                    f"close its quote."
                ) from error
            if strict:
                raise InputError(
                    f"{path}, line {number}: {error}. Close the quote, or double each quote inside a quoted cell."
                ) from error
            again += reversed(taken[1:])
            del taken[1:]
            cells = taken[0].split(separator)
            reader = new_reader()
        yield Record(number, [cell.strip() for cell in cells], "".join(taken))
        number += len(taken)


def as_written(record: Record, separator: str, place: int) -> str:
    """A cell with the spaces that it opens with, which offsets into it count."""
    cell = record.cells[place] if place < len(record.cells) else ""
    cells = record.written
    if record.text and cell:
        with suppress(csv.Error):
            cells = next(csv.reader(io.StringIO(record.text, newline=""), delimiter=separator))
    return cells[place].rstrip() if place < len(cells) and cells[place].strip() == cell else cell


def with_cell(record: Record, separator: str, place: int, cell: str) -> str:
    """The record's text with one cell changed, and all else as it was."""
    old = record.cells[place]
    gap = re.escape(separator)
    field = rf'(?:^|(?<={gap}))(?: *"(?:[^"]|"")*"(?={gap}|[\r\n]*\Z)|[^{gap}]+|(?={gap}))'
    found = next(islice(re.finditer(field, record.text), place, None), None)
    if found and found[0].strip().startswith('"') and found[0].strip()[1:-1].strip() == old.replace('"', '""'):
        changed = found[0].replace(old.replace('"', '""'), cell.replace('"', '""'), 1)
    elif found and found[0].strip() == old:
        changed = found[0].replace(old, cell, 1)
    else:  # its quotes are plain text
        fields = record.text.split(separator)
        return separator.join([*fields[:place], fields[place].replace(old, cell, 1), *fields[place + 1 :]])
    return record.text[: found.start()] + changed + record.text[found.end() :]


def open_workbook(path: Path) -> Any:
    import openpyxl

    with opened(path) as stream:
        content = io.BytesIO(stream.read(int(_MOST_CHARACTERS)))
    with suppress(zipfile.BadZipFile), closing(zipfile.ZipFile(content)) as zipped:
        if sum(item.file_size for item in zipped.infolist()) > _MOST_CHARACTERS:
            raise too_large(path, _MOST_CHARACTERS)
        _warn_of_formulas(path, zipped)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not know
            return openpyxl.load_workbook(content, read_only=True, data_only=True)
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise _no_workbook(path) from error


def _warn_of_formulas(path: Path, zipped: zipfile.ZipFile) -> None:
    """A script that writes a formula stores no value for it."""
    sheets = (zipped.read(name) for name in zipped.namelist() if "worksheets/" in name and name.endswith(".xml"))
    cells = [cell for xml in sheets if b"<f" in xml for cell in _NO_VALUE.findall(xml)]
    if cells:
        warnings.warn(
            f"{path}: {len(cells):,} formulas, such as in {cells[0].decode()}, have no stored value, and read as "
            f"empty. Open it in a spreadsheet program, and save it.",
            stacklevel=1,
        )


def _rows(path: Path, sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs write wrong ones
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            written = [displayed(cell) for cell in row]
            yield Record(number, [cell.strip() for cell in written], written=written)
    except Exception as error:
        raise _no_workbook(path) from error


def _no_workbook(path: Path) -> InputError:
    return InputError(f"{path} is not a whole .xlsx workbook. Save it again as one, without a password, or as CSV.")


def unescaped(text: str) -> str:
    """A workbook spells out a control character: a carriage return is `_x000D_`. Some spell out an emoji's halves."""
    return _ESCAPE.sub(lambda code: bytes.fromhex("".join(code.groups(""))).decode("utf-16-be"), text)


def displayed(cell: Any) -> str:
    """A number keeps the zeros and marks of its format, so that the id 007 is not read as 7. A date is ISO."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else unescaped(str(value))
    pattern = cell.number_format.split(";")[0]
    number = re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)", pattern)
    if number:
        decimals = len(number[3] or "")
        width = len(number[2]) + decimals + bool(decimals)
        return f"{value * (100 if number[4] else 1):0{width}{',' * bool(number[1])}.{decimals}f}{number[4]}"
    if value == int(value) >= 0 and re.fullmatch(r'(?:[0\-/ ()]|\\.|"[^"]*")+', pattern):
        parts = re.findall(r'\\.|"[^"]*"|.', pattern)
        count = parts.count("0")
        digits = str(int(value)).zfill(count)
        shown = iter([digits[: len(digits) - count + 1], *digits[len(digits) - count + 1 :]])
        return "".join(next(shown) if part == "0" else part.strip('"').removeprefix("\\") for part in parts)
    return str(int(value)) if value == int(value) else f"{value:.15g}"


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that opens with a sign as a formula, so it gets an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def without_mark(cell: str) -> str:
    """It undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def with_more_cells(record: Record, separator: str, width: int, cells: Sequence[object]) -> str:
    """The record's text, with `cells` after its first `width`."""
    own = record.text.rstrip("\r\n")
    added = io.StringIO()
    csv.writer(added, delimiter=separator).writerow(map(as_text, cells))
    gaps = width - len(record.cells)
    if gaps < 0:  # only empty cells can stand there
        own = own.rsplit(separator, -gaps)[0]
    ending = record.text[len(record.text.rstrip("\r\n")) :]
    return own + separator * (max(gaps, 0) + 1) + added.getvalue().removesuffix("\r\n") + ending


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A CSV file, or one with tabs if its name ends in .tsv or .txt."""
    separator = "\t" if path.suffix.lower() in (".tsv", ".txt") else ","
    with written_aside(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(header)
        for row in rows:
            writer.writerow(map(as_text, row))
