"""The data of the experiments on users' jobs."""

import csv
import json
import re
from pathlib import Path
from typing import Any

from spacy_oov.util.files import read_lines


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


def read_synonyms(path: Path) -> tuple[list[str], list[tuple[str, int]]]:
    """An ontology's names, and each exact synonym that is no abbreviation with the place of its name."""
    names: list[str] = []
    synonyms = []
    for stanza in path.read_text("utf8").split("[Term]")[1:]:
        lines = stanza.splitlines()
        if not any(line.startswith("is_obsolete") for line in lines):
            exact = (re.match(r'synonym: "(.+?)" EXACT', line) for line in lines)
            synonyms += [(match[1], len(names)) for match in exact if match and not match[1].isupper()]
            names.append(next(line[6:] for line in lines if line.startswith("name: ")))
    return names, synonyms
