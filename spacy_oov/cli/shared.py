"""Options and printing that the commands have in common."""

import io
import json
import logging
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from typer import Argument, Option

from spacy_oov.errors import InputError
from spacy_oov.files.columns import check_named
from spacy_oov.files.texts import corpus_files
from spacy_oov.vectors.source import checked_columns


def _without_notes(as_json: bool) -> bool:
    if as_json:
        logging.getLogger("spacy_oov").setLevel(logging.WARNING)
    return as_json


Model = Annotated[str, Argument(help="builtin, a spaCy package or folder, blank:LANG, or a file of word vectors.")]
Texts = Annotated[Path, Argument(help="A document a line, JSON Lines, CSV, .xlsx, .spacy, or a folder of those.")]
Columns = Annotated[
    list[str] | None, Option("--column", help="Name a spreadsheet's column, as in term=Title or text=Body. Repeatable.")
]
Lang = Annotated[str | None, Option(help="The language of a vector file; by default, en.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, and no notes.", callback=_without_notes)]
Force = Annotated[bool, Option("--force", help="Replace OUT if it exists.")]


def named(columns: list[str] | None, *inputs: Path | None) -> dict[str, str]:
    """The `columns` option from its flag. Each heading must be in one of the `inputs`, if any are given."""
    lone = [column for column in columns or () if "=" not in column]
    if lone:
        raise InputError(f"Cannot name the column {lone[0]!r}. Write NAME=HEADING, as in text=Body.")
    chosen = checked_columns(dict(column.split("=", 1) for column in columns or ()))
    if chosen and inputs:
        check_named(chosen, [file for path in filter(None, inputs) for file in corpus_files(path)])
    return chosen


def tolerate_any_text() -> None:
    """Spell out what the output's encoding lacks: a pipe on Windows has no emoji."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """With control characters spelt out, so that users' text cannot steer the terminal."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def say(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(Text(printable(text), style))


def print_line(*cells: str) -> None:
    """Users' text as a result, with tabs between: safe for a terminal, and as it is, in UTF-8, for a pipe."""
    if not sys.stdout.isatty() and isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf8":
        sys.stdout.reconfigure(encoding="utf8")
    print(*(map(printable, cells) if sys.stdout.isatty() else cells), sep="\t")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def unquoted(arguments: list[str]) -> list[str]:
    """On Windows, `spacy project` hands over an argument with its quotes.

    >>> unquoted(["'my file.csv'", "''", "it's"])
    ['my file.csv', '', "it's"]
    """
    return [word[1:-1] if len(word) > 1 and word[0] == word[-1] == "'" else word for word in arguments]
