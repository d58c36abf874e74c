"""Options and printing that the commands have in common."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from typer import Argument, Option

from spacy_oov.errors import InputError

Model = Annotated[str, Argument(help="A spaCy package or folder, or a word2vec, GloVe or fastText .vec file.")]
Lang = Annotated[str, Option(help="The language of a vector file.")]
Knowledge = Annotated[
    list[Path] | None,
    Option(help="An .obo ontology, WN-LMF .xml, .csv or .tsv glossary, OMW .tab or .pack. Repeatable."),
]
Corpus = Annotated[Path | None, Option(help="Own text: a document a line, JSON Lines, .spacy, or a folder of those.")]
WordNet = Annotated[bool, Option(help="Use WordNet, on English pipelines.")]
RestorePruned = Annotated[bool, Option("--restore-pruned", help="Give words that share a row vectors of their own.")]
MinConfidence = Annotated[float, Option(min=0, max=1, help="Give no vector below this confidence.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace OUT if it exists.")]


def check_target(out: Path, *, force: bool, folder: bool) -> None:
    """Even with `force`, a folder that is not a pipeline is never replaced."""
    if not out.exists() or (folder and out.is_dir() and not any(out.iterdir())):
        return
    if out.is_dir() and not (folder and (out / "config.cfg").is_file() and (out / "meta.json").is_file()):
        raise InputError(f"{out} is a folder with other things in it. Choose another name.")
    if not force:
        raise InputError(f"{out} exists. Choose another name, or pass --force to replace it.")


def printable(text: str) -> str:
    """With control characters spelt out, so that users' text cannot steer the terminal."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def say(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(Text(printable(text), style))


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
