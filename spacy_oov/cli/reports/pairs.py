"""Word-pair files: two words and a similarity score on each line."""

import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.files.columns import headed_by, is_id_heading, usual_width
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.json_records import JSON_FILES
from spacy_oov.files.sheets import sheets_of
from spacy_oov.files.texts import TEXT_COLUMN
from spacy_oov.training.reading.formats import YAML_FILES
from spacy_oov.training.reading.listings import FASTTEXT_LABEL
from spacy_oov.training.reading.tokens import TOKEN_FILES
from spacy_oov.training.reading.tools.webanno import is_webanno

MAX_LINES = 1_000_000

_PREAMBLE = 10  # lines of title and header
_MOST_SPACES = 4  # in a term
_ENTITY_TAG = re.compile(r"O|[BI]-\w+")
_SAMPLE = 200  # lines that the layout is judged by
_SCORE_HEADING = re.compile(r"score|sim|mean|rating|gold|human|related", re.IGNORECASE)
_WORD_HEADING = re.compile(
    r"(word|term|w|concept|lemma|phrase|item|token)[\W_]*([12ab])|(first|second)\W*(word|term)?", re.I
)
_KIND_HEADING = re.compile(r"([\w ]*[\W_])?(pos|tag|type|category|class|part\W*of\W*speech)[\W_\d]*", re.IGNORECASE)
_PART_OF_SPEECH = re.compile(r"[nvar]|noun|verb|adj|adv|adjective|adverb|nn|vb|jj", re.IGNORECASE)

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Pairs:
    left: list[str]
    right: list[str]
    scores: list[float]

    @property
    def words(self) -> list[str]:
        return sorted({*self.left, *self.right})


class _Layout(NamedTuple):
    left: int
    right: int
    score: int


def holds_pairs(path: Path) -> bool:
    """Or labelled data? A file that is neither is left to `read_pairs`, which says what is wrong with it."""
    if path.is_dir() or suffix_of(path) in (".spacy", ".parquet", ".ann", *JSON_FILES, *YAML_FILES, *TOKEN_FILES):
        return False
    if not path.is_file():
        return True
    if is_webanno(path):
        return False
    sheets = sheets_of(path, "\t;|, ")
    heads = [record for sheet in sheets if sheet.name != " " for record in sheet.head[:_PREAMBLE]]
    if any(_names_columns(record.cells) for record in heads):
        return True
    for record in heads:
        if headed_by(record, "text", TEXT_COLUMN) and not any(map(_is_a_number, record.cells)) and record.cells[1:]:
            return False
    sheet = max(sheets, key=lambda sheet: sum(_is_data(record.cells) for record in sheet.head), default=None)
    rows = [record for record in (sheet.head if sheet else ()) if any(record.cells)]
    scored = [record.cells for record in rows if _is_data(record.cells)]
    if len(scored) < len(rows) / 2 or any(FASTTEXT_LABEL.search(record.text) for record in rows):
        return len(scored) > 0 and len(rows) < _PREAMBLE
    # A numbered token has a tag beside it, and a text has many words.
    is_labelled = [
        any(cell.count(" ") > _MOST_SPACES or _ENTITY_TAG.fullmatch(cell) for cell in cells) for cells in scored
    ]
    return sum(is_labelled) <= len(scored) / 2


def _is_a_number(cell: str) -> bool:
    return _number(cell) is not None


def read_pairs(path: Path) -> Pairs:
    """Tabs, semicolons, commas, bars or spaces separate cells. A header's names decide which columns are read."""
    sheets = sheets_of(path, "\t;|, ")
    sheet = max(sheets, key=lambda sheet: sum(_is_data(record.cells) for record in sheet.head))
    rows = []
    separator = sheet.name
    for number, cells, *_ in sheet.records:
        if number > MAX_LINES:
            raise InputError(f"{path} has over {MAX_LINES:,} lines. Use a sample of them.")
        if any(cell.strip(',;|"') for cell in cells):
            rows.append((number, cells))
    width, _ = usual_width(cells for _, cells in rows[:_SAMPLE] if _is_data(cells))
    if not width:
        raise InputError(f"{path} has no line with two words and a score. Write each as: word<TAB>word<TAB>score")
    rows = [(number, cells) for number, cells in rows if not _is_remark(cells, width)]
    heads = [i for i, (_, cells) in enumerate(rows[:_PREAMBLE]) if _is_header(cells, width)]
    head = max(heads, key=lambda i: _names_columns(rows[i][1]), default=None)
    first = next((i for i, (_, cells) in enumerate(rows) if _is_data(cells) and len(cells) == width), 0)
    header = None if head is None or (head > first and not _names_columns(rows[head][1])) else rows[head][1]
    body = rows[head + 1 :] if header and head is not None else rows[first:]
    for number, cells in rows[:first] if header is None else ():
        if separator != " " and len(list(filter(None, cells))) > 1 and not _is_title(cells, width):
            raise _broken(path, number)
    layout = _layout(path, header, [row for row in body[:_SAMPLE] if len(row[1]) == width and row[1] != header])

    pairs = Pairs([], [], [])
    for number, cells in body:
        if header and [cell.lower() for cell in cells] == [cell.lower() for cell in header]:
            continue
        left, right, score = (cells[i] if i < len(cells) else "" for i in layout)
        value = _number(score)
        if value is None or not left or not right or (separator == " " and len(cells) != width):
            raise _broken(path, number)
        is_last_but_one = len(cells) == layout.score + 2 and len(cells) > len(header or ())
        if separator == "," and is_last_but_one and cells[-1].isdigit() and score.isdigit():
            raise InputError(
                f"{path}, line {number}: '{score},{cells[-1]}' is one score or two columns. "
                f"Write decimals with a point, or add a header that names the columns."
            )
        pairs.left.append(left)
        pairs.right.append(right)
        pairs.scores.append(value)
    if len(set(pairs.scores)) < 2 or len(pairs.scores) < 3:
        raise InputError(f"{path}: a correlation needs at least three pairs, with different scores.")
    return pairs


def _layout(path: Path, header: list[str] | None, sample: Rows) -> _Layout:
    columns = list(zip(*(cells for _, cells in sample), strict=True))
    headings = [*(cell.lstrip("# ") for cell in header or ()), *[""] * len(columns)][: len(columns)]
    numeric = [
        i for i, cells in enumerate(columns) if sum(_number(cell) is not None for cell in cells) > len(cells) / 2
    ]
    words = [i for i, heading in enumerate(headings) if _WORD_HEADING.fullmatch(heading)]
    if len(words) != 2:
        words = [i for i, cells in enumerate(columns) if any(cells) and i not in numeric]
        if len(words) > 2:
            words = [
                i
                for i in words
                if not (headings[i] and (is_id_heading(headings[i]) or _KIND_HEADING.fullmatch(headings[i])))
            ]
        if len(words) > 2:
            words = [i for i in words if not _is_ids_or_tags(columns[i])]
        if len(words) > 2 and any(words[1] < i < words[2] for i in numeric):
            words = words[:2]  # notes after the score
    named = [i for i in numeric if i not in words and _SCORE_HEADING.search(headings[i])]
    following = [i for i in numeric if i > max(words, default=0)] or [i for i in numeric if i not in words]
    if len(words) != 2 or not (named or following):
        raise InputError(
            f"{path}, line {sample[0][0] if sample else 1}: cannot tell which columns hold the two words and the "
            f"score. Add a header that calls them word1, word2 and score."
        )
    return _Layout(words[0], words[1], (named or following)[0])


def _is_ids_or_tags(cells: tuple[str, ...]) -> bool:
    return all(map(_PART_OF_SPEECH.fullmatch, cells)) or all(any(map(str.isdigit, cell)) for cell in cells)


def _is_data(cells: list[str]) -> bool:
    numbers = sum(_number(cell) is not None for cell in cells)
    return numbers > 0 and sum(map(bool, cells)) - numbers > 1


def _is_remark(cells: list[str], width: int) -> bool:
    """A line that starts with "#", unless it is a header, or a pair whose first word is a hashtag."""
    is_pair = bool(re.fullmatch(r"#\w+", cells[0])) and len(cells) == width and _is_data(cells)
    return cells[0].startswith("#") and not is_pair and not (_is_header(cells, width) and _names_columns(cells))


def _names_columns(cells: list[str]) -> bool:
    return sum(bool(_WORD_HEADING.fullmatch(cell.lstrip("# "))) for cell in cells) == 2


def _is_header(cells: list[str], width: int) -> bool:
    failed = any(cell.lower() in ("nan", "na", "n/a", "null", "none", "inf", "-", "?") for cell in cells)
    filled = len(list(filter(None, cells))) > 2 and len(cells) in (width, width - 1)
    return filled and (_names_columns(cells) or (not failed and not _is_data(cells)))


def _is_title(cells: list[str], width: int) -> bool:
    return " " in cells[0] or _number(cells[1]) is not None or len(cells) > width


def _broken(path: Path, number: int) -> InputError:
    return InputError(
        f"{path}, line {number}: expected two words and a score, as on the other lines. Mend or remove it."
    )


def _number(cell: str) -> float | None:
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
