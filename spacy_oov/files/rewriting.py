"""Copy a file of texts in its own format, with each text changed and all else as it was."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Named, checked_records, find_layout
from spacy_oov.files.disk import opened, read_lines, suffix_of, written_aside
from spacy_oov.files.sheets import WORKBOOKS, is_table, open_workbook, with_cell
from spacy_oov.files.texts import JSON_LINES, LONGEST_LINE, TEXT_COLUMN, json_record, text_field

Change = Callable[[Iterable[str]], Iterable[str]]
_Part = tuple[str, str, Callable[[str], str]]  # as it is written, its text, and how it is written with another text


def rewrite(path: Path, out: Path, change: Change, columns: Named) -> None:
    suffix = suffix_of(path)
    if path.is_dir() or suffix == ".spacy":
        raise InputError(f"--out copies one file of text, JSON Lines or a table. For {path}, use --json instead.")
    if out.suffix.lower() != suffix and suffix:
        raise InputError(f"{out} will have the format of {path.name}. Give it a name that ends in {suffix}.")
    with written_aside(out) as draft:
        if suffix in WORKBOOKS:
            _rewrite_workbook(path, draft, change, columns)
            return
        read = _table if is_table(path) else _json_lines if suffix in JSON_LINES else _lines
        parts, asked = tee(read(path, columns))
        with draft.open("w", encoding="utf-8-sig" if _has_bom(path) else "utf8", newline="") as stream:
            for (written, text, write), changed in zip(parts, change(part[1] for part in asked), strict=True):
                stream.write(written if changed == text else write(changed))


def _has_bom(path: Path) -> bool:
    """Excel needs it to read UTF-8."""
    if not path.is_file():
        return False
    with opened(path) as stream:
        return stream.read(3) == b"\xef\xbb\xbf"


def _lines(path: Path, columns: Named) -> Iterator[_Part]:
    for _, line in read_lines(path, LONGEST_LINE, pieces=True, keep_ends=True):
        text = line.rstrip("\r\n")
        yield line, text, f"{{}}{line[len(text) :]}".format


def _json_lines(path: Path, columns: Named) -> Iterator[_Part]:
    key = (columns.get("text") or "text").lower()

    def write(line: str, text: str) -> str:
        old = json.loads(line)
        new = (
            {name: text if name.lower() == key else value for name, value in old.items()}
            if isinstance(old, dict)
            else text
        )
        return json.dumps(new, ensure_ascii=line.isascii() or "\\ud" in line.lower()) + line[len(line.rstrip("\r\n")) :]

    for number, line in read_lines(path, keep_ends=True):
        yield (
            line,
            line.strip() and text_field(json_record(line, path, number), path, number, key),
            partial(write, line),
        )


def _table(path: Path, columns: Named) -> Iterator[_Part]:
    layout = find_layout(path, {"text": TEXT_COLUMN}, columns)
    (place,) = layout.places["text"]
    for record in checked_records(path, layout):
        text = record.cells[place] if layout.is_row(record) and place < len(record.cells) else ""
        yield record.text, text, partial(with_cell, record, layout.sheet.name, place)


def _rewrite_workbook(path: Path, draft: Path, change: Change, columns: Named) -> None:
    layout, book = find_layout(path, {"text": TEXT_COLUMN}, columns), open_workbook(path, editable=True)
    sheet, column = book[layout.sheet.name], layout.places["text"][0] + 1
    cells = [sheet.cell(record.line, column) for record in filter(layout.is_row, checked_records(path, layout))]
    cells = [cell for cell in cells if cell.data_type == "s" and cell.value]
    for cell, changed in zip(cells, list(change(cell.value for cell in cells)), strict=True):
        cell.value, cell.data_type = changed, "s"  # else one that starts with "=" would become a formula
    book.save(draft)
