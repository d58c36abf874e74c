"""The data of the experiments on users' jobs."""

import csv
import json
from pathlib import Path
from typing import Any

from spacy_oov.files.disk import read_lines


def read_misspellings(path: Path) -> list[tuple[str, str]]:
    """Distinct `wrong->right` lines."""
    pairs = {line.strip().partition("->") for _, line in read_lines(path) if line.strip()}
    return sorted((wrong, right) for wrong, _, right in pairs)


def read_hashtags(path: Path) -> list[tuple[str, str]]:
    """Each tag of several words, with those words."""
    rows = [line.rstrip("\n").split("\t") for _, line in read_lines(path)]
    return sorted({(row[1], row[2]) for row in rows if " " in row[2]})


def read_abstracts(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for _, line in read_lines(path)]


def read_intents(path: Path) -> list[tuple[str, str]]:
    _, *rows = csv.reader(line for _, line in read_lines(path))
    return [(text, intent) for text, intent in rows]
