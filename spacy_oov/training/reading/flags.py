"""A column or a key for each label, with a yes or a no."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.training.reading.records import Choices, Labelled
from spacy_oov.training.reading.values import is_blank

_YES = {"1", "1.0", "true", "yes", "y", "x", "✓"}
_NO = {"0", "0.0", "false", "no", "n"}
_USUAL = 0.5  # the share of written noes, among those and the blanks, from which a blank means that nobody has decided


def is_flag(value: Any) -> bool:
    return is_blank(value) or str(value).lower() in _YES | _NO


def are_flags(cells: Sequence[str]) -> bool:
    """A stray cell is then an error, and does not turn all the others into labels."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return sum(map(is_flag, filled)) >= 0.8 * len(filled)


def set_flags(rows: Sequence[tuple[Labelled, Mapping[str, Any]]], choices: Choices, path: Path) -> None:
    """Give each example the labels that it has and those that it lacks. One that is all blank is not labelled yet."""
    rows = [row for row in rows if not all(map(is_blank, row[1].values()))]
    blank_is_no = choices.blanks == "no" if choices.blanks else _blank_is_no([flags for _, flags in rows], path)
    for example, flags in rows:
        example.labels = [name for name, flag in flags.items() if str(flag).lower() in _YES]
        denied = (name for name, flag in flags.items() if str(flag).lower() in _NO or (blank_is_no and is_blank(flag)))
        example.denied = frozenset(denied)


def _blank_is_no(rows: Sequence[Mapping[str, Any]], path: Path) -> bool:
    names = dict.fromkeys(name for row in rows for name in row)
    noes = [sum(str(row.get(name)).lower() in _NO for row in rows) for name in names]
    blanks = [sum(is_blank(row.get(name)) for row in rows) for name in names]
    if all(written >= _USUAL * (written + blank) for written, blank in zip(noes, blanks, strict=True)):
        return False
    if not any(noes):
        return True
    raise InputError(
        f"{path}: its labels' columns have {sum(noes):,} cells that say no, and {sum(blanks):,} blank ones. Pass "
        f"--blanks no if a blank means no too, or --blanks unknown if it means that nobody has decided."
    )
