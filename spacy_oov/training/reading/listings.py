"""Texts that are listed under their labels: a folder for each class, fastText's lines, and Rasa's YAML."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import srsly

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines
from spacy_oov.files.texts import whole_text
from spacy_oov.training.reading.records import Labelled, Skipped

FASTTEXT_LABEL = re.compile(r'(?<![^\s"])__label__([^\s,]+),?(?!\S)(?:\s+,(?!\S))?')
_RASA_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]+\}|\[\{.+?\}\])")


def read_class_folders(folder: Path, files: list[Path], skipped: Skipped) -> Iterator[Labelled]:
    for file in files:
        name = file.relative_to(folder)
        if len(name.parts) == 1:
            skipped["in no class's folder"] += 1
        else:
            yield Labelled(whole_text(file), name.as_posix(), [name.parts[0]])


def is_fasttext(lines: list[str]) -> bool:
    """A table may write its labels so too, under a header."""
    filled = [line for line in lines if line.strip()]
    are_labelled = [bool(FASTTEXT_LABEL.search(line)) for line in filled]
    return sum(are_labelled) > len(filled) / 2 and (are_labelled[0] or "\t" not in filled[0])


def read_fasttext(path: Path) -> Iterator[Labelled]:
    """doccano writes them as a CSV file of one column, so a line with a comma or a line break is in quotes."""
    lines = read_lines(path)
    for number, line in lines:
        if line.startswith('"__label__'):
            (line, *_) = next(csv.reader(chain([line], (following for _, following in lines)), delimiter="\0"))
        if line.strip():
            yield Labelled(FASTTEXT_LABEL.sub("", line).strip(), number, FASTTEXT_LABEL.findall(line) or None)


def read_rasa(path: Path, skipped: Skipped, *, is_one_of_several: bool) -> Iterator[Labelled]:
    """Its intents. The marks of entities are taken out of the texts. A project also has stories and rules."""
    text = "".join(line for _, line in read_lines(path))
    try:
        content = srsly.yaml_loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid YAML. Mend it: {' '.join(str(error).split())[:200]}") from error
    blocks = content.get("nlu") if isinstance(content, dict) else None
    if blocks is None and is_one_of_several:
        skipped["files without intents"] += 1
        return
    if not isinstance(blocks, list):
        raise InputError(f'{path} has no "nlu" list. Give Rasa\'s file of intents and their examples.')
    for block in blocks:
        if not isinstance(block, dict) or "intent" not in block:
            skipped["synonyms, patterns or lookup tables"] += 1
            continue
        for number, example in enumerate(_rasa_examples(block.get("examples")), 1):
            plain, marks = _RASA_ENTITY.subn(r"\1", example)
            skipped["marks of entities, in texts that are kept"] += marks
            yield Labelled(plain.strip(), f"{block['intent']} {number}", [str(block["intent"])])


def _rasa_examples(examples: Any) -> list[str]:
    if isinstance(examples, list):
        return [str(item.get("text", "") if isinstance(item, dict) else item) for item in examples]
    return [line.strip()[1:] for line in str(examples or "").splitlines() if line.strip().startswith("-")]
