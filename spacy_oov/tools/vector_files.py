"""Vector files: word2vec text and binary, GloVe and fastText `.vec`, each also gzipped.

gensim's and spaCy's readers stop at a key that contains a space, accept NaN, and name no line.
"""

import gzip
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from spacy_oov.arrays import Array
from spacy_oov.errors import InputError
from spacy_oov.files import opened, read_lines, suffix_of, written_aside
from spacy_oov.progress import progress
from spacy_oov.vocabulary import Table

MAX_ROWS = 20_000_000
MAX_WIDTH = 10_000

_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s*")
_LONGEST_LINE = 40 * MAX_WIDTH


def read_vectors(path: Path) -> Table:
    """The first vector of a repeated key counts."""
    binary = _is_binary(path)
    words: dict[str, int] = {}
    values = bytearray()  # grows in place, where a list of rows would double the peak
    width = 0
    for place, word, vector in progress(
        _binary_rows(path) if binary else _text_rows(path), f"reading {path.name}", unit=" rows"
    ):
        if not np.isfinite(vector).all():
            raise InputError(f"{path}, {place}: NaN or infinity in the vector of {word[:40]!r}. Mend or remove it.")
        if len(words) >= MAX_ROWS:
            raise InputError(f"{path} has over {MAX_ROWS:,} rows. Keep those of the commoner words.")
        if word not in words:
            words[word], width = len(words), len(vector)
            values += vector.data
    if not words:
        raise InputError(f"{path} holds no vectors. Give a word2vec, GloVe or fastText .vec file.")
    return Table(list(words), np.arange(len(words)), np.frombuffer(values, dtype=np.float32).reshape(-1, width))


def write_vectors(table: Table, path: Path) -> None:
    """word2vec format: binary if the name ends in `.bin`. Its keys cannot hold spaces, which become underscores."""
    rows = {word: row for word, row in zip(table.words, table.rows.tolist(), strict=True) if word.split() == [word]}
    for word, row in zip(table.words, table.rows.tolist(), strict=True):
        if word.strip():
            rows.setdefault("_".join(word.split()), row)
    binary = suffix_of(path) == ".bin"
    layout = " ".join(["%.9g"] * table.data.shape[1])  # nine digits bring a float32 back exactly
    with (
        written_aside(path) as draft,
        gzip.open(draft, "wb", 4) if path.suffix.lower() == ".gz" else draft.open("wb") as out,
    ):
        out.write(f"{len(rows)} {table.data.shape[1]}\n".encode())
        for word, row in progress(rows.items(), f"writing {path.name}", unit=" rows"):
            vector = table.data[row]
            numbers = vector.astype("<f4").tobytes() if binary else (layout % tuple(vector.tolist())).encode()
            out.write(word.encode() + b" " + numbers + b"\n")


def _is_binary(path: Path) -> bool:
    """word2vec's two formats share a header and often a suffix; only the binary one has control bytes after it."""
    with opened(path, "rb") as stream:
        header, body = stream.readline(100), stream.read(4096)
    if header.startswith(b"\xba\x16\x4f\x2f"):
        raise InputError(f"{path} is a fastText model, not a table. Give the .vec file that comes with it.")
    return bool(re.fullmatch(rb"\d+ +\d+\s*", header) and re.search(rb"[\x00-\x08\x0e-\x1f]", body))


def _shape(path: Path, header: re.Match[str]) -> tuple[int, int]:
    rows, width = int(header[1]), int(header[2])
    if rows > MAX_ROWS or not 0 < width <= MAX_WIDTH:
        raise InputError(
            f"{path}, line 1: {rows:,} rows of {width:,} numbers. The limits are {MAX_ROWS:,} and 1 to {MAX_WIDTH:,}."
        )
    return rows, width


def _binary_rows(path: Path) -> Iterator[tuple[str, str, Array]]:
    with opened(path, "rb") as stream:
        header = _HEADER.fullmatch(stream.readline().decode())
        assert header is not None
        rows, width = _shape(path, header)
        buffer, at = b"", 0
        for row in range(1, rows + 1):
            if len(buffer) - at < 4 * width + 4096:
                buffer, at = buffer[at:] + stream.read(1 << 20), 0
            space = buffer.find(b" ", at)
            if space < 0 or space + 1 + 4 * width > len(buffer):
                raise InputError(
                    f"{path}, row {row}: the file ends, where its header promises {rows} rows. Fetch it again."
                )
            # The C tool cuts long keys in the middle of a character.
            word = buffer[at:space].lstrip(b"\n").decode(errors="replace")
            yield f"row {row}", word, np.frombuffer(buffer, "<f4", width, space + 1)
            at = space + 1 + 4 * width
        if (buffer[at:] + stream.read(4096)).strip():
            raise InputError(f"{path}: there is more after the {rows} rows that its header promises. Mend the header.")


def _text_rows(path: Path) -> Iterator[tuple[str, str, Array]]:
    lines = ((n, line.strip(" \t\n")) for n, line in read_lines(path, _LONGEST_LINE) if line.strip(" \t\n"))
    number, line = next(lines, (0, ""))
    if not line:
        return
    if header := _HEADER.fullmatch(line):
        promised, width = _shape(path, header)
    else:
        promised, width = None, _trailing_numbers(_fields(line))
        lines = chain([(number, line)], lines)  # type: ignore[assignment]
        if not 0 < width <= MAX_WIDTH:
            raise InputError(
                f"{path}, line {number}: expected a word and its numbers, or a header of two counts, "
                f"separated by spaces. Remove the line, or give a word2vec, GloVe or fastText .vec file."
            )
    rows = 0
    for number, line in lines:
        fields = _fields(line)
        # Keys such as "at 5" hold a space, so the vector is counted from the end of the line.
        key = fields[:-width]
        try:
            with np.errstate(over="ignore"):
                vector = np.array(fields[-width:], dtype=np.float32)
            if not key or (len(key) > 1 and re.fullmatch(r"[-+]?\d*\.\d+(e[-+]?\d+)?", key[-1], re.IGNORECASE)):
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number}: {_trailing_numbers(fields)} numbers at the end of the row for "
                f"{fields[0][:40]!r}, where the file has {width} a row. Mend or remove the line."
            ) from None
        rows += 1
        yield f"line {number}", " ".join(key), vector
    if promised not in (None, rows):
        raise InputError(
            f"{path}, line {number}: the file ends after {rows} rows, where its header promises {promised}. "
            f"Fetch it again, or mend the header."
        )


def _fields(line: str) -> list[str]:
    """Only spaces and tabs separate: a no-break space can be a key."""
    fields = line.replace("\t", " ").split(" ")
    return list(filter(None, fields)) if "" in fields else fields


def _trailing_numbers(fields: list[str]) -> int:
    for count, field in enumerate(reversed(fields[1:])):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields) - 1
