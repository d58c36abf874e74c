"""Which column of a table is which. A heading must plainly say, or else the user is asked."""

import logging
import re
import shlex
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError, NotLabelledError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.json_records import JSON_FILES
from spacy_oov.files.parquet import PARQUET
from spacy_oov.files.sheets import WORKBOOKS, Record, Sheet, is_table, sheets_of

_HEADER_WITHIN = 30  # rows; a title and notes may come first
_COVER_ROWS = 12
_MOST_EMPTY_ROWS = 2_000_000  # a spreadsheet has half as many
_MAY_BE_TABLES = (".txt", ".dat", ".tab", "")
_ID_HEADING = re.compile(r"(.*[\W_])?(id|index|no|nr|number|row)[\W_\d]*|unnamed.*|#|", re.IGNORECASE)
_NAMESPACE = re.compile(r"^\s*(?:(?:skos(?:xl)?|rdfs?|owl|dc|dct|dcterms|schema):|https?://\S+[#/])(?=\w)")
_LANGUAGE_TAG = re.compile(r"(.+?)\s*@([A-Za-z]{2,3}(?:-\w+)?)")
_LOG = logging.getLogger("spacy_oov")


class Column(NamedTuple):
    aliases: Collection[str] = ()  # the headings that stand for it, besides its name
    qualifiers: Collection[str] = ()  # words that may come before one of those, as in "product name"
    stand_ins: Collection[str] = ()  # another column's headings, of which it takes the first if it has none
    is_required: bool = False
    is_joined: bool = False  # may several columns hold it?


Columns = Mapping[str, Column]
Named = Mapping[str, str]  # a column -> the heading that the user chose, its number, or "" for none


class Layout(NamedTuple):
    sheet: Sheet
    header: Record  # on line 0 if there is none
    places: dict[str, list[int]]

    def is_row(self, record: Record) -> bool:
        return record.line > self.header.line and any(record.cells) and record.cells != self.header.cells


class _Candidate(NamedTuple):
    """A row that may be the header."""

    record: Record
    known: int  # how many columns it names
    width: int  # how many distinct cells it has

    def rank(self) -> tuple[int, bool, bool, int, int]:
        """By the columns that it names, whether it has several cells or any, and then the earliest and widest."""
        return self.known, self.width > 1, self.width > 0, -self.record.line, self.width


_NO_HEADER = _Candidate(Record(1, []), 0, 0)


def read_rows(
    path: Path, columns: Columns, named: Named | None = None, *, warn: bool = False, blanks: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. A NUL parts those of a joined column.

    With `warn`, columns that are not read are named in a warning. With `blanks`, a required cell may be empty.
    """
    layout = find_layout(path, columns, named or {})
    read = {place for places in layout.places.values() for place in places}
    if warn:
        unread = [cell for i, cell in enumerate(layout.header.cells) if cell and i not in read]
        if unread:
            warnings.warn(
                f"{path}, line {layout.header.line}: these columns are not used: {', '.join(unread)}. "
                f"To use one, name it: --column NAME=HEADING, where NAME is one of {', '.join(columns)}.",
                stacklevel=2,
            )
    required = [name for name, column in columns.items() if column.is_required and not blanks]
    for record in filter(layout.is_row, checked_records(path, layout)):
        row = dict.fromkeys(columns, "")
        cells = record.cells
        for name, places in layout.places.items():
            row[name] = "\0".join([cells[i] for i in places if i < len(cells) and cells[i]])
        empty = [name for name in required if not row[name]]
        if empty:
            raise InputError(f"{path}, line {record.line}: the '{empty[0]}' cell is empty. Fill it, or remove the row.")
        yield record.line, row


def checked_records(path: Path, layout: Layout) -> Iterator[Record]:
    last = layout.header.line
    width = len(layout.header.cells)
    for record in layout.sheet.records:
        if record.line > layout.header.line and record.text and any(record.cells[width:]):
            raise InputError(
                f"{path}, line {record.line}: {len(record.cells)} cells, where the header has {width}. "
                f"Put quotes around a cell that contains {layout.sheet.name!r}."
            )
        last = record.line if any(record.cells) else last
        if record.line - last > _MOST_EMPTY_ROWS:
            raise InputError(f"{path}, line {last + 1}: millions of empty rows follow. Remove them.")
        yield record


def find_layout(path: Path, columns: Columns, named: Named) -> Layout:
    named = {name: heading for name, heading in named.items() if name in columns}
    sheet, header = find_header(path, columns, named)
    return layout_of(path, sheet, header, columns, named)


def layout_of(path: Path, sheet: Sheet, header: Record, columns: Columns, named: Named) -> Layout:
    places = _places(f"{path}, line {max(header.line, 1)}", header.cells, columns, named)
    read = (f"{name} = {header.cells[i] or i + 1}" for name, found in places.items() for i in found)
    where = f"{path}, sheet {sheet.name!r}" if suffix_of(path) in WORKBOOKS else path
    _LOG.info("Columns of %s: %s.", where, ", ".join(read))
    return Layout(sheet, header, places)


def find_header(path: Path, columns: Columns, named: Named) -> tuple[Sheet, Record]:
    """The header is on line 0, and blank, if the user has numbered the columns and the table has none."""
    sheets = sheets_of(path)
    headers = [(_header(sheet, columns, named), sheet) for sheet in sheets]
    if suffix_of(path) in WORKBOOKS:
        headers = _meant_sheet(path, headers, columns, named)
    (header, count, _), sheet = max(headers, key=lambda item: item[0].rank(), default=(_NO_HEADER, None))
    if sheet is None or not header.cells:
        raise InputError(f"{path} holds no rows. Write a header row that names the columns: {', '.join(columns)}.")
    numbered = {name: int(heading) for name, heading in named.items() if heading.isdecimal()}
    if not numbered or (count and _heads_the_numbers(header, numbered, columns, count)):
        return sheet, header
    sheet = max((sheet for _, sheet in headers), key=_regularity)
    return sheet, Record(0, [""] * max((len(record.cells) for record in sheet.head), default=0))


def _meant_sheet(
    path: Path, headers: list[tuple[_Candidate, Sheet]], columns: Columns, named: Named
) -> list[tuple[_Candidate, Sheet]]:
    """The one sheet of a workbook that holds the data. A cover has few rows, and notes lack the columns."""
    filled = [(header, sheet) for header, sheet in headers if header.record.cells]
    long = [item for item in filled if sum(any(record.cells) for record in item[1].head) > _COVER_ROWS]
    fitting = [item for item in filled if _has_required(item[0].record, columns, named)]
    most = max((header.known for header, _ in fitting), default=0)
    meant = [item for item in fitting if item in long or item[0].known == most]
    if not any(item in long for item in meant):
        meant += long if most < 2 else []  # what fits may be a cover, beside data whose headings we do not know
    meant = meant or filled
    if len(meant) > 1:
        names = ", ".join(repr(sheet.name) for _, sheet in meant)
        raise InputError(f"{path}: the sheets {names} could each be meant. Hide the others, or save the one alone.")
    return meant


def _has_required(header: Record, columns: Columns, named: Named) -> bool:
    return all(
        _plain(named[name]) in map(_plain, header.cells) if named.get(name) else headed_by(header, name, column)
        for name, column in columns.items()
        if column.is_required
    )


def _heads_the_numbers(header: Record, numbered: Mapping[str, int], columns: Columns, known: int) -> bool:
    """A row of data may hold a word such as "question" too, but not in the place of the text."""
    headings = list(map(_plain, header.cells))
    if known > 1 or any(column.is_required and name not in numbered for name, column in columns.items()):
        return True
    return any(
        number > len(headings) or _is_plainly(headings[number - 1], name, columns[name])
        for name, number in numbered.items()
    )


def _regularity(sheet: Sheet) -> tuple[float, bool]:
    """The share of its rows that have one number of cells, of several. Commas may do that by chance."""
    rows = [record.cells for record in sheet.head if any(record.cells)]
    return usual_width(rows)[1] / max(len(rows), 1), sheet.name != ","


def has_heading(path: Path, heading: str) -> bool:
    """Among several. A line of prose with no separator in it is no header."""
    least = 1 if is_table(path) else 2
    rows = (row for sheet in sheets_of(path) for row in sheet.head[:_HEADER_WITHIN] if len(row.cells) >= least)
    return any(_plain(heading) in map(_plain, row.cells) for row in rows)


def headed_by(header: Record, name: str, column: Column) -> list[int]:
    """The places of the headings that plainly stand for a column."""
    return [i for i, cell in enumerate(header.cells) if _is_plainly(_plain(cell), name, column)]


def place_of(header: Sequence[str], heading: str, width: int | None = None) -> int | None:
    """Of a heading or a number that the user gave. `width` counts the columns, if the `header` may be empty."""
    headings = list(map(_plain, header))
    if _plain(heading) in headings:
        return headings.index(_plain(heading))
    is_number = heading.strip().isdecimal() and 0 < int(heading) <= (width or len(headings))
    return int(heading) - 1 if is_number else None


def is_id_heading(heading: str) -> bool:
    """Does it name or number the rows? A blank one mostly does.

    >>> [is_id_heading(heading) for heading in ("ticketId", "Row No.", "", "valid")]
    [True, True, True, False]
    """
    return bool(_ID_HEADING.fullmatch(_plain(heading)))


def usual_width(rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return widths.most_common(1)[0] if widths else (0, 0)


def check_named(named: Named, paths: Iterable[Path]) -> None:
    """One file may lack a heading that the user named, but not all."""
    wanted = {name: heading for name, heading in named.items() if heading and not heading.isdecimal()}
    for path in paths if wanted else ():
        if not path.is_file() or suffix_of(path) in (*JSON_FILES, PARQUET):  # its reader will say
            return
        if is_table(path) or suffix_of(path) in _MAY_BE_TABLES:
            wanted = {name: heading for name, heading in wanted.items() if not has_heading(path, heading)}
    for name, heading in wanted.items():
        raise InputError(f"No input has the column {heading!r}, which was named for '{name}'. Check its spelling.")


def _plain(heading: str) -> str:
    """
    >>> _plain("Synonym(s)"), _plain("prefLabel"), _plain("Long_Form"), _plain("Term / Phrase")
    ('synonym', 'pref label', 'long form', 'term/phrase')
    >>> _plain("skos:prefLabel@en-GB")
    'pref label@en-gb'
    """
    tagged = _LANGUAGE_TAG.fullmatch(heading.strip())
    if tagged:
        return f"{_plain(tagged[1])}@{tagged[2].lower()}"
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", _NAMESPACE.sub("", heading)).lower()
    parts = (re.sub(r"\(s\)|[\W_]+", " ", part).strip() for part in spaced.split("/"))
    return "/".join(filter(None, parts)) or heading.strip()


def _is_plainly(heading: str, name: str, column: Column) -> bool:
    """Also if it is two of the column's names, as in "Term/Phrase"."""
    heading = heading.partition("@")[0]
    first, _, rest = heading.partition(" ")
    names = {name, *column.aliases}
    if heading in names or (first in column.qualifiers and rest in names):
        return True
    return "/" in heading and all(_is_plainly(part, name, column) for part in heading.split("/"))


def _header(sheet: Sheet, columns: Columns, named: Named) -> _Candidate:
    """The row that is likeliest to be the header."""
    chosen = {_plain(heading) for heading in named.values() if heading and not heading.isdecimal()}
    best = _NO_HEADER
    for record in sheet.head[:_HEADER_WITHIN]:
        headings = set(map(_plain, filter(None, record.cells)))
        if not headings:
            continue
        known = sum(h in chosen or any(_is_plainly(h, *item) for item in columns.items()) for h in headings)
        is_under_a_header = best.width > 1 and len(headings) <= best.width
        if known == 1 and is_under_a_header and not chosen & headings:
            known = 0  # a row that happens to hold the word "name", below a header that we do not know
        if known == 1 and len(headings) > 1 and not chosen & headings and _recurs(record, sheet, columns):
            known = 0
        best = max(best, _Candidate(record, known, len(headings)), key=_Candidate.rank)
        if known > 1:
            break
    return best


def _recurs(record: Record, sheet: Sheet, columns: Columns) -> bool:
    """Is its one known heading a value of that column, as the class "question" is in a file with no header?"""
    place = next(place for item in columns.items() for place in headed_by(record, *item))
    others = [row.cells for row in sheet.head if row.line > record.line and row.cells != record.cells]
    return sum(cells[place : place + 1] == [record.cells[place]] for cells in others) > len(others) / 50


def _places(where: str, header: list[str], columns: Columns, named: Named) -> dict[str, list[int]]:
    headings = list(map(_plain, header))
    places: dict[str, list[int]] = {}
    for name, heading in named.items():
        if not heading or _plain(heading) in headings:
            places[name] = [i for i, found in enumerate(headings) if heading and found == _plain(heading)]
        elif heading.isdecimal():
            if not 0 < int(heading) <= len(header):
                raise InputError(f"{where}: there is no column {heading}. Count them from 1 to {len(header)}.")
            places[name] = [int(heading) - 1]

    def free() -> Iterator[tuple[int, str]]:
        return ((i, heading) for i, heading in enumerate(headings) if all(i not in taken for taken in places.values()))

    def ask(problem: str, name: str, options: list[int]) -> InputError:
        repeats = len({headings[i] for i in options}) < len(options)
        choices = [str(i + 1) if repeats else header[i] for i in options] or ["HEADING"]
        flags = " or ".join(f"--column {shlex.quote(f'{name}={choice}')}" for choice in choices)
        other = "" if columns[name].is_required else f", or --column {shlex.quote(f'{name}=')} to read none"
        return InputError(f"{where}: {problem} Pass {flags}{other}. A column's number will do for its heading.")

    for name, column in columns.items():
        if name not in places:
            found = [i for i, heading in free() if _is_plainly(heading, name, column)]
            found = found if column.is_joined else [i for i in found if headings[i] == name] or found
            places[name] = found or [i for i, heading in free() if set(heading.split("/")) <= {*column.stand_ins}][:1]
        if len(places[name]) > 1 and not column.is_joined:
            raise ask(f"two columns both mean '{name}'.", name, places[name])
    for name, column in sorted(columns.items(), key=lambda item: not item[1].is_required):
        if not places[name] and (column.is_required or named.get(name) != ""):
            loose = [i for i, heading in free() if _is_plainly(heading.rpartition(" ")[2], name, column)]
            if loose or column.is_required:
                found_text = ", ".join(cell[:40] for cell in header[:20])
                error = ask(f"no heading says which column holds the {name}. Found: {found_text}.", name, loose)
                raise NotLabelledError(*error.args) if name == "label" and not loose else error
    return {name: found for name, found in places.items() if found}
