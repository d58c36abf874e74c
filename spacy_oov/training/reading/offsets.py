"""What a file's offsets count: characters or UTF-16 units, and whether indents and carriage returns are among them."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.training.reading.records import Choices, Labelled, Mark

UNITS = ("characters", "utf16")
_LAST_SINGLE = "\uffff"  # a later character, such as an emoji, takes two UTF-16 units


class _Counting(NamedTuple):
    unit: str
    counts_indent: bool
    counts_returns: bool

    def marks(self, example: Labelled) -> list[Mark]:
        """In characters of its text, without spaces at their ends. One that fits nowhere is empty."""
        text = example.text
        shift = example.indent * self.counts_indent
        places = None if _is_plain(text) else self._places(text)
        marks = []
        for mark in example.marks or ():
            start, end = mark.start - shift, mark.end - shift
            if places is not None:
                start, end = places.get(start, -1), places.get(end, -1)
            inside = text[start:end]
            if 0 <= start < end <= len(text) and inside.strip() and _is_quoted(inside, mark, example):
                marks.append(Mark(end - len(inside.lstrip()), start + len(inside.rstrip()), mark.label))
            else:
                marks.append(Mark(mark.start, mark.start, mark.label))
        return marks

    def _places(self, text: str) -> dict[int, int]:
        """An offset -> the place in `text` that it stands for."""
        places: dict[int, int] = {}
        offset = 0
        for place, char in enumerate(text):
            places.setdefault(offset, place)
            offset += 2 if self.unit == "utf16" and char > _LAST_SINGLE else char != "\r" or self.counts_returns
        return places | {offset: len(text)}


def settle_offsets(examples: Sequence[Labelled], choices: Choices, path: Path, usual: str = UNITS[0]) -> None:
    """Count in the way that puts most spans at words' edges. `usual` is the unit of the tool that wrote the file."""
    marked = [example for example in examples if example.marks and example.words is None]
    telling = [example for example in marked if example.indent or not _is_plain(example.text)]
    units = [choices.offsets] if choices.offsets else sorted(UNITS, key=lambda unit: unit != usual)
    countings = [_Counting(*way) for way in product(units, (True, False), (True, False))]
    readings = {way: [way.marks(example) for example in telling] for way in countings}
    fits = {way: sum(map(_fit, telling, marks)) for way, marks in readings.items()}
    best = max(countings, key=fits.__getitem__)
    rival = best._replace(unit=units[-1] if best.unit == units[0] else units[0])
    if usual == UNITS[0] and 0 < fits[best] == fits[rival] and readings[best] != readings[rival]:
        raise InputError(
            f"{path}: after an emoji, its offsets may count characters or UTF-16 units, as a browser does. Pass "
            f"--offsets characters or --offsets utf16."
        )
    for example in marked:
        example.marks = best.marks(example)
        example.quotes = None


def _is_plain(text: str) -> bool:
    return "\r" not in text and (text.isascii() or max(text) <= _LAST_SINGLE)


def _is_quoted(inside: str, mark: Mark, example: Labelled) -> bool:
    """Label Studio quotes a line break as a backslash and an n."""
    quoted = (example.quotes or {}).get(mark)
    return quoted is None or inside.split() in (quoted.split(), quoted.replace("\\n", " ").split())


def _fit(example: Labelled, marks: list[Mark]) -> float:
    """How many lie at words' edges. One that had a space at its end counts half."""
    fit = 0.0
    for given, (start, end, _) in zip(example.marks or (), marks, strict=True):
        if start < end and _is_edge(example.text, start) and _is_edge(example.text, end):
            is_trimmed = end - start < given.end - given.start and _is_plain(example.text[start:end])
            fit += 0.5 if is_trimmed else 1
    return fit


def _is_edge(text: str, place: int) -> bool:
    return place in (0, len(text)) or not (text[place - 1].isalnum() and text[place].isalnum())
