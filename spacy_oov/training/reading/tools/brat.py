"""brat's standoff files: a text, and beside it a file of its annotations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines
from spacy_oov.training.reading.records import NOT_LABELLED, Labelled, Mark, Skipped

SUFFIX = ".ann"
_ENTITY = re.compile(r"T\S*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")


def read_brat(folder: Path, files: Sequence[Path], skipped: Skipped) -> Iterator[Labelled]:
    """Relations, events and notes are not read. An entity in several pieces teaches nothing."""
    annotated = [file for file in files if file.suffix == SUFFIX]
    skipped[NOT_LABELLED] += sum(file.suffix == ".txt" and not file.with_suffix(SUFFIX).exists() for file in files)
    for file in annotated:
        source = file.with_suffix(".txt")
        if not source.is_file():
            raise InputError(f"{file} has brat's annotations, but their text {source.name} is not beside it. Add it.")
        text = "".join(line for _, line in read_lines(source, keep_ends=True))
        example = Labelled(text, source.relative_to(folder).as_posix())
        _annotate(example, file, skipped)
        yield example


def _annotate(example: Labelled, file: Path, skipped: Skipped) -> None:
    example.marks = []
    example.quotes = {}
    for number, line in read_lines(file):
        if not line.startswith("T"):
            continue
        entity = _ENTITY.fullmatch(line.rstrip("\n"))
        if entity is None:
            raise InputError(
                f"{file}, line {number}: expected an id, a label with two offsets, and the words. Mend it."
            )
        offsets = list(map(int, re.findall(r"\d+", entity[2])))
        pieces = list(zip(offsets[::2], offsets[1::2], strict=True))
        gaps = (example.text[end:start] for end, start in zip(offsets[1::2], offsets[2::2], strict=False))
        if any(gap.strip() for gap in gaps):  # brat also cuts an entity at a line's end
            example.unknown = [*example.unknown, *pieces]
            skipped["entities in several pieces"] += 1
            continue
        example.marks.append(Mark(offsets[0], offsets[-1], entity[1]))
        if entity[3]:
            example.quotes[example.marks[-1]] = entity[3]
