"""Word-pair files: two words and a similarity score on each line."""

import csv
import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files import read_lines

_PREAMBLE = 10  # lines of title and header
_SCORE_HEADING = re.compile(r"score|sim|mean|rating|gold|human", re.IGNORECASE)


@dataclass(frozen=True)
class Pairs:
    left: list[str]
    right: list[str]
    scores: list[float]

    @property
    def words(self) -> list[str]:
        return sorted({*self.left, *self.right})


def read_pairs(path: Path) -> Pairs:
    """Tabs, semicolons, commas, bars or spaces separate cells. A title, a header and more columns are allowed."""
    lines = [(n, line.strip("\n")) for n, line in read_lines(path) if line.strip(' \t\n,;|"')]
    separator = max("\t;|, ", key=lambda s: sum(_layout(_cells(line, s)) is not None for _, line in lines[:200]))
    rows = [(number, _cells(line, separator)) for number, line in lines]
    layouts = [_layout(cells) for _, cells in rows[:200]]
    layout = max(layouts, key=lambda found: layouts.count(found) if found else 0, default=None)
    if layout is None:
        raise InputError(f"{path} has no line with two words and a score. Write each as: word<TAB>word<TAB>score")
    word, score = layout
    first = layouts.index(layout)
    if first and len(header := rows[first - 1][1]) > score + 1:
        headed = [i for i in range(word + 2, len(header)) if _SCORE_HEADING.search(header[i])]
        score = score if score in headed else next(iter(headed), score)
    pairs = Pairs([], [], [])
    for place, (number, cells) in enumerate(rows):
        cells += [""] * (score + 1 - len(cells))
        value = _number(cells[score])
        if value is not None and cells[word] and cells[word + 1]:
            if separator == "," and len(cells) == score + 2 and cells[-1].isdigit() and cells[score].isdigit():
                raise InputError(
                    f"{path}, line {number}: '{cells[score]},{cells[-1]}' is one score or two columns. "
                    f"Write decimals with a point, and leave out a second column of whole numbers."
                )
            pairs.left.append(cells[word])
            pairs.right.append(cells[word + 1])
            pairs.scores.append(value)
        elif "".join(cells).startswith("#") or (first and cells == rows[first - 1][1] and _is_heading(cells[score])):
            continue  # a remark, or the header
        elif place >= min(first, _PREAMBLE) or (separator != " " and _is_broken_pair(cells, word, score)):
            raise InputError(
                f"{path}, line {number}: expected two words and a score, as on the other lines. Mend or remove it."
            )
    if len(set(pairs.scores)) < 2 or len(pairs.scores) < 3:
        raise InputError(f"{path}: a correlation needs at least three pairs, with different scores.")
    return pairs


def _is_heading(cell: str) -> bool:
    return bool(
        _SCORE_HEADING.search(cell) or re.fullmatch(r"(?!(nan|na|null|none|inf.*)$)[^\W\d][^\d/]*", cell.lower())
    )


def _is_broken_pair(cells: list[str], word: int, score: int) -> bool:
    """Above the first good line: a pair whose score is wrong, as against a title or a header?"""
    return bool(cells[word] and cells[word + 1]) and not cells[word + 1].isdigit() and not _is_heading(cells[score])


def _cells(line: str, separator: str) -> list[str]:
    if separator == " " or len(line) > 10_000:
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _layout(cells: list[str]) -> tuple[int, int] | None:
    """The columns of the first word and of the score. An empty column or a row number may come first."""
    word = next((i for i, cell in enumerate(cells) if cell and _number(cell) is None), len(cells))
    return next(((word, i) for i in range(word + 2, len(cells)) if _number(cells[i]) is not None), None)


def _number(cell: str) -> float | None:
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
