"""Copy a workbook with some cells changed or added, and every other byte as it was.

A library that opens and saves a workbook loses what it does not know: formulas' stored values, charts, text boxes. So
the cells are put into the sheet's XML, and the archive's other files are copied.
"""

import copy
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple, get_column_letter
from rapidfuzz.distance import Levenshtein

from spacy_oov.errors import InputError
from spacy_oov.files.disk import opened
from spacy_oov.files.sheets import unescaped

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="\w+:([A-Z]+)')
_RANGE = re.compile(rb'(<(?:\w+:)?(?:table|autoFilter|sortState) [^>]*?\bref="([A-Z]+)\d+:)([A-Z]+)')
_TABLE_COLUMNS = re.compile(rb"<((?:\w+:)?)tableColumns[^>]*>(.*)(?=</\1tableColumns>)", re.DOTALL)
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref="[A-Z]+\d+:)[A-Z]+')


@dataclass
class _Cell:
    column: int
    attributes: dict[str, str]
    start: int  # in the sheet's bytes
    end: int = 0
    parts: list[str] = field(default_factory=list)  # the names of the elements in it


class SheetCopy:
    """Rows and columns count from 1."""

    def __init__(self, path: Path, title: str) -> None:
        with opened(path) as stream:
            self._archive = zipfile.ZipFile(io.BytesIO(stream.read()))
        self._name, self._strings_name = self._part_names(title)
        self._xml = self._archive.read(self._name)
        if self._xml.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError(f"{path} is stored in UTF-16, which we cannot change. Save it as .csv.")
        self._namespace, self._rows = _scan(self._xml)
        self._edits: list[tuple[int, int, bytes]] = []
        self._path = path
        self._changed: dict[str, bytes] = {}  # the archive's other parts
        filled = [cell.column for cells in self._rows.values() for cell in cells if cell.parts]
        merged = [column_index_from_string(last.decode()) for last in _MERGED.findall(self._xml)]
        self.width = max([0, *filled, *merged])
        self._last_column = self.width

    def change_text(self, row: int, column: int, old: str, new: str) -> None:
        """Its runs keep their fonts. A formula or a number stays as it is."""
        cell = next(cell for cell in self._rows[row] if cell.column == column)
        if "f" in cell.parts or cell.attributes.get("t") not in ("s", "inlineStr", "str"):
            return
        content = self._string_of(cell)
        runs = [*content.findall("{*}t"), *content.findall("{*}r/{*}t")]
        texts = [unescaped(run.text or "") for run in runs]
        for run, text in zip(runs, _spread(texts, "".join(texts).replace(old, new, 1)), strict=True):
            _set_text(run, text)
        style = {key: value for key, value in cell.attributes.items() if key == "s"}
        self._edits.append((cell.start, cell.end, self._written(row, column, content, t="inlineStr", **style)))

    def add_cells(self, row: int, first_column: int, values: Sequence[object]) -> None:
        """To the right of `width`, where a cell holds at most a style."""
        cells = self._rows[row]
        written = b""
        columns = range(first_column, first_column + len(values))
        for column, value in zip(columns, values, strict=True):
            if isinstance(value, float):
                content = Element("v")
                content.text = str(value)
                written += self._written(row, column, content)
            elif value:
                content = Element("is")
                _set_text(ElementTree.SubElement(content, "t"), str(value))
                written += self._written(row, column, content, t="inlineStr")
        start = max(cell.end for cell in cells if cell.column < first_column)
        self._edits.append((start, max(cell.end for cell in cells if cell.column < columns.stop), written))
        self._last_column = max(self._last_column, columns[-1])

    def widen_ranges(self, column: int, names: Sequence[str]) -> None:
        """The filter or table that has `column` takes in the added ones, so that sorting keeps each row whole."""
        last = get_column_letter(self.width + len(names)).encode()

        def has_column(found: re.Match[bytes]) -> bool:
            return column_index_from_string(found[2].decode()) <= column <= column_index_from_string(found[3].decode())

        self._edits += [(*found.span(3), last) for found in _RANGE.finditer(self._xml) if has_column(found)]
        for _, kind, part in self._related(self._name):
            xml = self._archive.read(part) if kind == "table" else b""
            whole = _RANGE.search(xml)
            if not whole or not has_column(whole):
                continue
            if column_index_from_string(whole[3].decode()) != self.width:
                raise InputError(
                    f"{self._path} has cells to the right of its table, where the new columns belong. Move those to "
                    f"another sheet, or save the table as .csv."
                )
            self._changed[part] = _with_table_columns(_RANGE.sub(rb"\g<1>" + last, xml), names)

    def save(self, out: Path) -> None:
        pieces = []
        reached = 0
        for start, end, written in sorted(self._edits):
            pieces += [self._xml[reached:start], written]
            reached = end
        xml = b"".join([*pieces, self._xml[reached:]])
        if self._last_column > self.width:
            last = max(self._last_column, *(cell.column for cells in self._rows.values() for cell in cells))
            xml = _DIMENSION.sub(rb"\1" + get_column_letter(last).encode(), xml, count=1)
        changed = self._changed | {self._name: xml}
        with zipfile.ZipFile(out, "w") as archive:
            for item in self._archive.infolist():
                archive.writestr(copy.copy(item), changed.get(item.filename) or self._archive.read(item))

    def _written(self, row: int, column: int, content: Element, **attributes: str) -> bytes:
        cell = Element("c", {"r": f"{get_column_letter(column)}{row}", "xmlns": self._namespace, **attributes})
        cell.append(content)
        for element in cell.iter():
            element.tag = element.tag.removeprefix(f"{{{self._namespace}}}")
            element.tail = None
        return ElementTree.tostring(cell)

    def _string_of(self, cell: _Cell) -> Element:
        """A copy of it, as an inline string."""
        written = re.sub(rb"<(/?)\w+:", rb"<\1", self._xml[cell.start : cell.end])
        own = ElementTree.fromstring(written[written.index(b">") + 1 : written.rindex(b"<")])
        if cell.attributes["t"] == "str":
            content = Element("is")
            ElementTree.SubElement(content, "t").text = own.text
            return content
        content = copy.deepcopy(self._strings[int(own.text or 0)]) if cell.attributes["t"] == "s" else own
        content.tag = "is"
        return content

    @cached_property
    def _strings(self) -> list[Element]:
        return list(ElementTree.fromstring(self._archive.read(self._strings_name)))

    def _part_names(self, title: str) -> tuple[str, str]:
        """Of the sheet, and of the shared strings."""
        book = next(name for _, kind, name in self._related("") if kind == "officeDocument")
        sheets = ElementTree.fromstring(self._archive.read(book)).iterfind("{*}sheets/{*}sheet")
        attributes = next(sheet.attrib for sheet in sheets if sheet.get("name") == title)
        wanted = next(value for key, value in attributes.items() if key.endswith("}id"))
        related = list(self._related(book))
        strings = next((name for _, kind, name in related if kind == "sharedStrings"), "")
        return next(name for key, _, name in related if key == wanted), strings

    def _related(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, the kind and the name of each part that `part` refers to."""
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in ElementTree.fromstring(self._archive.read(links)) if links in self._archive.namelist() else ():
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            yield link.attrib["Id"], link.attrib["Type"].rpartition("/")[2], target


def _with_table_columns(xml: bytes, names: Sequence[str]) -> bytes:
    found = _TABLE_COLUMNS.search(xml)
    assert found is not None
    prefix = found[1].decode()
    ids = [int(number) for number in re.findall(rb'tableColumn [^>]*?\bid="(\d+)"', found[2])]
    added = "".join(f'<{prefix}tableColumn id="{i}" name="{name}"/>' for i, name in enumerate(names, max(ids) + 1))
    opening = f'<{prefix}tableColumns count="{len(ids) + len(names)}">'
    return xml[: found.start()] + opening.encode() + found[2] + added.encode() + xml[found.end() :]


def _scan(xml: bytes) -> tuple[str, dict[int, list[_Cell]]]:
    """The sheet's namespace, and each row's cells. A row or a cell without an address follows the one before."""
    parser = expat.ParserCreate(namespace_separator=" ")
    rows: dict[int, list[_Cell]] = {}
    names: list[str] = []
    namespace = ""
    cells: list[_Cell] = []

    def start(name: str, attributes: Mapping[str, str]) -> None:
        nonlocal namespace, cells
        namespace = namespace or name.rpartition(" ")[0]
        names.append(name.rpartition(" ")[2])
        if names[1:] == ["sheetData", "row"]:
            cells = rows[int(attributes.get("r") or next(reversed(rows), 0) + 1)] = []
        elif names[1:] == ["sheetData", "row", "c"]:
            following = cells[-1].column + 1 if cells else 1
            column = coordinate_to_tuple(attributes["r"])[1] if "r" in attributes else following
            cells.append(_Cell(column, dict(attributes), parser.CurrentByteIndex))
        elif names[1:-1] == ["sheetData", "row", "c"]:
            cells[-1].parts.append(names[-1])

    def end(name: str) -> None:
        if names[1:] == ["sheetData", "row", "c"]:
            opening_end = xml.index(b">", cells[-1].start) + 1
            is_closed = xml[opening_end - 2 : opening_end] == b"/>"
            cells[-1].end = opening_end if is_closed else xml.index(b">", parser.CurrentByteIndex) + 1
        names.pop()

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.Parse(xml, True)
    return namespace, rows


def _set_text(run: Element, text: str) -> None:
    run.text = _UNWRITABLE.sub(lambda char: f"_x{ord(char[0]):04X}_", text)
    run.set(_SPACE, "preserve")


def _spread(runs: Sequence[str], text: str) -> list[str]:
    """`text` in as many runs, each character in that of the one that it stands for.

    >>> _spread(["teh 10", "3", " dose"], "the 103 doses")
    ['the 10', '3', ' doses']
    """
    owners = [i for i, run in enumerate(runs) for _ in run]
    spread = [""] * len(runs)
    for block in Levenshtein.opcodes("".join(runs), text):
        for step, char in enumerate(text[block.dest_start : block.dest_end]):
            spread[owners[max(min(block.src_start + step, block.src_end - 1), 0)]] += char
    return spread
