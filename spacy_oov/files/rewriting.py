"""Copy a file of texts in its own format, with each text changed or with columns added, and all else as it was."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, tee
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Layout, Named, checked_records, find_layout
from spacy_oov.files.disk import opened, read_lines, suffix_of, written_aside
from spacy_oov.files.json_records import JSON_FILES, json_parts, key_of, text_of, with_fields, with_text
from spacy_oov.files.parquet import PARQUET
from spacy_oov.files.sheets import WORKBOOKS, Record, as_text, as_written, with_cell, with_more_cells, write_rows
from spacy_oov.files.texts import (
    LONGEST_LINE,
    TEXT_COLUMN,
    has_columns,
    is_plain_text,
    read_documents,
    text_key,
)

if TYPE_CHECKING:
    from spacy_oov.files.workbooks import SheetCopy

T = TypeVar("T")
R = TypeVar("R")
Change = Callable[[Iterable[str]], Iterable[str]]
Describe = Callable[[Iterable[str]], Iterable[Sequence[object]]]  # texts -> the new columns' values, as JSON has them


class _Part(NamedTuple):
    written: str
    text: str
    with_text: Callable[[str], str]


def rewrite(path: Path, out: Path, change: Change, columns: Named) -> None:
    if path.is_dir() or suffix_of(path) in (".spacy", PARQUET):
        raise InputError(f"--out copies one file of text, JSON or a table. For {path}, use --json instead.")
    _check_suffix(path, out)
    if suffix_of(path) in WORKBOOKS:
        layout, sheet = _open_sheet(path, columns)
        for record, new in _beside(_rows(path, layout), partial(_text_in, layout), change):
            old = _text_in(layout, record)
            if new != old:
                sheet.change_text(record.line, layout.places["text"][0] + 1, old, new)
        _save_sheet(sheet, out)
        return
    read = _table if has_columns(path, columns) else _json if suffix_of(path) in JSON_FILES else _lines
    changed = _beside(read(path, columns), lambda part: part.text, change)
    _write(out, (part.written if new == part.text else part.with_text(new) for part, new in changed), like=path)


def add_columns(path: Path, out: Path, names: Sequence[str], describe: Describe, columns: Named) -> list[str]:
    """Returns the new columns' names: one that the file has already gets a number.

    `describe` gets each text as it will stand in the copy. That of plain text, a folder, or a .spacy or Parquet file
    is a table or JSON Lines, as `out` is named.
    """
    names = list(names)
    if path.is_dir() or suffix_of(path) in (".spacy", PARQUET) or is_plain_text(path, columns):
        header = ["file", "text", *names] if path.is_dir() else ["text", *names]
        _write_anew(read_documents(path, columns), describe, out, header)
        return names
    _check_suffix(path, out)
    if suffix_of(path) in JSON_FILES:
        _write(out, _json_with_fields(path, names, describe, text_key(columns)), like=path)
    elif suffix_of(path) in WORKBOOKS:
        layout, sheet = _open_sheet(path, columns)
        names = _unused(names, layout.header.cells)
        if layout.header.line:
            sheet.add_cells(layout.header.line, sheet.width + 1, names)
        for record, values in _beside(_rows(path, layout), partial(_written_in, layout), describe):
            sheet.add_cells(record.line, sheet.width + 1, list(map(as_cell, values)))
        sheet.widen_ranges(layout.places["text"][0] + 1, names)
        _save_sheet(sheet, out)
    else:
        layout = find_layout(path, {"text": TEXT_COLUMN}, columns)
        names = _unused(names, layout.header.cells)
        _write(out, _table_with_cells(path, layout, names, describe), like=path)
    return names


def as_cell(value: object) -> object:
    """Several labels are joined by semicolons, unless one has one. Any other list, or an empty one, is JSON."""
    if not isinstance(value, list):
        return "" if value is None else value
    if value and all(isinstance(item, str) and ";" not in item for item in value):
        return ";".join(value)
    return json.dumps(value, ensure_ascii=False)


def _beside(
    items: Iterable[T], text_of: Callable[[T], str], process: Callable[[Iterable[str]], Iterable[R]]
) -> Iterator[tuple[T, R]]:
    """Each item with what `process` makes of its text. Only the items that it reads ahead are held."""
    own, asked = tee(items)
    return zip(own, process(map(text_of, asked)), strict=True)


def _check_suffix(path: Path, out: Path) -> None:
    suffix = suffix_of(path)
    if suffix and out.suffix.lower() != suffix:
        raise InputError(f"{out} will have the format of {path.name}. Give it a name that ends in {suffix}.")


def _unused(names: Sequence[str], taken: Iterable[str]) -> list[str]:
    lowered = {name.lower() for name in taken}
    options = ([name if number == 1 else f"{name}_{number}" for name in names] for number in count(1))
    return next(option for option in options if lowered.isdisjoint(option))


def _write(out: Path, pieces: Iterable[str], like: Path | None = None) -> None:
    """Excel needs a byte-order mark to read UTF-8, so one is kept."""
    encoding = "utf8"
    if like and like.is_file():
        with opened(like) as stream:
            encoding = "utf-8-sig" if stream.read(3) == b"\xef\xbb\xbf" else encoding
    with written_aside(out) as draft, draft.open("w", encoding=encoding, newline="") as copy:
        copy.writelines(pieces)


def _write_anew(documents: Iterable[tuple[str | None, str]], describe: Describe, out: Path, header: list[str]) -> None:
    is_json = out.suffix.lower() in (".jsonl", ".ndjson")
    texts = ((file, text if is_json else str(as_text(text))) for file, text in documents)
    described = _beside(texts, itemgetter(1), describe)
    rows = ([*filter(None, [file]), text, *values] for (file, text), values in described)
    if is_json:
        _write(out, (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n" for row in rows))
    elif out.suffix.lower() in (".csv", ".tsv", ".txt"):
        write_rows(out, header, (list(map(as_cell, row)) for row in rows))
    else:
        raise InputError(f"{out} will be a table or JSON Lines. Give it a name that ends in .csv, .tsv or .jsonl.")


def _lines(path: Path, columns: Named) -> Iterator[_Part]:
    for _, line in read_lines(path, LONGEST_LINE, pieces=True, keep_ends=True):
        text = line.rstrip("\r\n")
        yield _Part(line, text, f"{{}}{line[len(text) :]}".format)


def _json(path: Path, columns: Named) -> Iterator[_Part]:
    key = text_key(columns)
    for record in json_parts(path):
        yield _Part(record.written, record.place and text_of(record, path, key), partial(with_text, record, key))


def _json_with_fields(path: Path, names: list[str], describe: Describe, key: str) -> Iterator[str]:
    """The first record decides the `names`, which are changed in place."""
    is_first = True
    for record, values in _beside(json_parts(path), lambda part: part.place and text_of(part, path, key), describe):
        if not record.place:
            yield record.written
            continue
        own = record.value if isinstance(record.value, dict) else {}
        if is_first:
            names[:] = _unused(names, own)
            is_first = False
        taken = [name for name in names if key_of(own, name)]
        if taken:
            raise InputError(f'{path}, {record.place}: it has a key "{taken[0]}", which would be lost. Rename it.')
        yield with_fields(record, dict(zip(names, values, strict=True)))


def _text_in(layout: Layout, record: Record) -> str:
    (place,) = layout.places["text"]
    return record.cells[place] if layout.is_row(record) and place < len(record.cells) else ""


def _written_in(layout: Layout, record: Record) -> str:
    return _text_in(layout, record) and as_written(record, layout.sheet.name, layout.places["text"][0])


def _rows(path: Path, layout: Layout) -> Iterator[Record]:
    return filter(layout.is_row, checked_records(path, layout))


def _table(path: Path, columns: Named) -> Iterator[_Part]:
    layout = find_layout(path, {"text": TEXT_COLUMN}, columns)
    for record in checked_records(path, layout):
        with_new = partial(with_cell, record, layout.sheet.name, layout.places["text"][0])
        yield _Part(record.text, _text_in(layout, record), with_new)


def _table_with_cells(path: Path, layout: Layout, names: Sequence[str], describe: Describe) -> Iterator[str]:
    header = layout.header
    separator = layout.sheet.name
    if len(header.cells) == 1 and suffix_of(path) == ".csv":
        yield from _one_column_with_cells(path, layout, names, describe)
        return
    for record, values in _beside(checked_records(path, layout), partial(_written_in, layout), describe):
        if record.line < header.line or not record.text.strip("\r\n"):
            yield record.text
        else:
            cells = names if header.line and record.cells == header.cells else list(map(as_cell, values))
            yield with_more_cells(record, separator, len(header.cells), cells)


def _one_column_with_cells(path: Path, layout: Layout, names: Sequence[str], describe: Describe) -> Iterator[str]:
    """It has no separator yet. A text with commas may lack its quotes, and gets them."""
    for record, values in _beside(checked_records(path, layout), partial(_written_in, layout), describe):
        if record.line < layout.header.line or not record.text.strip("\r\n"):
            yield record.text
            continue
        own = record.text.rstrip("\r\n")
        text = as_written(record, layout.sheet.name, 0)
        is_quoted = own.strip() != text.strip()
        if not is_quoted and ("," in own or '"' in own):
            record = record._replace(text='"' + own.replace('"', '""') + '"' + record.text[len(own) :])
        is_header = layout.header.line and record.cells == layout.header.cells
        yield with_more_cells(record, ",", 1, names if is_header else list(map(as_cell, values)))


def _open_sheet(path: Path, columns: Named) -> tuple[Layout, "SheetCopy"]:
    from spacy_oov.files.workbooks import SheetCopy  # openpyxl is slow to import

    layout = find_layout(path, {"text": TEXT_COLUMN}, columns)
    return layout, SheetCopy(path, layout.sheet.name)


def _save_sheet(sheet: "SheetCopy", out: Path) -> None:
    with written_aside(out) as draft:
        sheet.save(draft)
