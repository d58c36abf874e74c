"""Vector files: word2vec text and binary, GloVe and fastText `.vec`, plain, compressed or in an archive.

gensim's and spaCy's readers stop at a key that contains a space, accept NaN, and name no line.
"""

import gzip
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.files.disk import holds_over, is_text, opened, read_lines, suffix_of, written_aside
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array
from spacy_oov.util.progress import progress

MAX_ROWS = 20_000_000
MAX_WIDTH = 10_000

_HEADER = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s*", re.ASCII)
_LONGEST_LINE = 40 * MAX_WIDTH
_LONGEST_KEY = 4_096  # bytes
_BLOCK = 1_000  # lines parsed at once
_MOST_BLANK_LINES = 1_000_000
_MORE_KEY = re.compile(rb"[^\x00-\x20]{1,100} ")
_DECIMAL = re.compile(r"[-+]?\d*\.\d+(e[-+]?\d+)?", re.IGNORECASE)
_TAGGED = re.compile(r"^/c/[a-z]+/|^[a-z]{2}[:/]\w|.\|[A-Z]{2,}$|._(?:NOUN|VERB|ADJ|ADV|PROPN|NUM|NNP?S?|VB[A-Z]?|JJ)$")
_NOT_TABLES = {
    rb"\xba\x16\x4f\x2f": "a fastText model, not a table. Give the .vec file that comes with it",
    rb"\x80[\x02-\x05]|\([a-z]p?\d*\n": (
        "a pickle, as gensim's save() writes, and we never open those. If you trust it, convert it with gensim: "
        "KeyedVectors.load(path).save_word2vec_format('vectors.bin', binary=True)"
    ),
    rb"\x93NUMPY": (
        "a numpy array, which holds no words. Write its rows in word2vec format, each after its word; "
        "for a gensim model, call its save_word2vec_format"
    ),
    rb"PK\x03\x04": "a zip archive, or a .npz file of numpy arrays. If it holds a word2vec file, end its name in .zip",
    rb"\x1f\x8b": "compressed with gzip. End its name in .gz",
}

Row = tuple[str, str, Array]  # where it stands, its key and its vector


def read_vectors(path: Path, *, warn_of_tags: bool = True) -> Table:
    """The first vector of a repeated key counts. A row whose key is blank or not text is skipped, with a warning."""
    rows = _binary_rows(path) if _is_binary(path) else _text_rows(path)
    words: dict[str, int] = {}
    values = bytearray()  # grows in place, where a list of rows would double the peak
    width = 0
    skipped = 0
    first_skipped = ""
    for count, (place, word, vector) in enumerate(progress(rows, f"reading {path.name}", unit=" rows")):
        if not np.isfinite(vector).all():
            raise InputError(f"{path}, {place}: NaN or infinity in the vector of {word[:40]!r}. Mend or remove it.")
        if count >= MAX_ROWS:
            raise _too_many_rows(path)
        if not word or not (word.isascii() or is_text(word)):
            skipped = skipped + 1
            first_skipped = first_skipped or place
        elif word not in words:
            words[word] = len(words)
            width = len(vector)
            values += vector.data
    if skipped > max(10, len(words) // 100):
        raise InputError(f"{path}, {first_skipped}: {skipped:,} keys are blank or not UTF-8. Save the file as UTF-8.")
    if not words:
        raise InputError(f"{path} holds no vectors. Give a word2vec, GloVe or fastText .vec file.")
    if skipped:
        warnings.warn(
            f"{path}: skipped {skipped:,} rows whose key is blank or not UTF-8 (first: {first_skipped}).", stacklevel=2
        )
    sample = list(islice(words, 0, None, len(words) // 1_000 + 1))
    if warn_of_tags:
        tagged = list(filter(_TAGGED.search, sample))
        if len(tagged) > len(sample) / 2:
            warnings.warn(
                f"{path}: most keys carry a tag, as {tagged[0][:40]!r} does, so the words of a text will not find "
                f"them. Remove the tags, or give the file as a donor to another table.",
                stacklevel=2,
            )
    return Table(list(words), np.arange(len(words)), np.frombuffer(values, dtype=np.float32).reshape(-1, width))


def looks_like_vectors(path: Path) -> bool:
    with opened(path) as stream:
        line = stream.readline(_LONGEST_LINE).decode("utf-8-sig", "replace").strip()
    return bool(_HEADER.fullmatch(line)) or _trailing_numbers(_fields(line)) > 1


def write_vectors(table: Table, path: Path) -> None:
    """word2vec format: binary if the name ends in `.bin`. Its keys cannot hold spaces, which become underscores."""
    rows = {word: row for word, row in zip(table.words, table.rows.tolist(), strict=True) if word.split() == [word]}
    for word, row in zip(table.words, table.rows.tolist(), strict=True):
        if word.strip():
            rows.setdefault("_".join(word.split()), row)
    if path.suffix.lower() in (".zip", ".bz2", ".xz", ".tar", ".tgz") or path.name.lower().endswith(".tar.gz"):
        raise InputError(f"{path}: we write plain and gzipped files only. End its name in .txt, .bin or .gz.")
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
    with opened(path) as stream:
        start = stream.read(4096)
    for magic, kind in _NOT_TABLES.items():
        if re.match(magic, start):
            raise InputError(f"{path} is {kind}.")
    header, _, body = start.partition(b"\n")
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x1f]", body))  # a text file's keys may hold a few
    return bool(re.fullmatch(rb"\d{1,18} +\d{1,18}\s*", header)) and controls > len(body) / 100


def _too_many_rows(path: Path) -> InputError:
    return InputError(f"{path} has over {MAX_ROWS:,} rows. Keep those of the commoner words.")


def _shape(path: Path, header: re.Match[str]) -> tuple[int, int]:
    rows = int(header[1])
    width = int(header[2])
    if rows > MAX_ROWS or not 0 < width <= MAX_WIDTH:
        raise InputError(
            f"{path}, line 1: {rows:,} rows of {width:,} numbers. The limits are {MAX_ROWS:,} and 1 to {MAX_WIDTH:,}."
        )
    return rows, width


def _binary_rows(path: Path) -> Iterator[Row]:
    with opened(path) as stream:
        header = _HEADER.fullmatch(stream.readline().decode())
        assert header is not None
        rows, width = _shape(path, header)
        buffer = b""
        at = 0
        size = 4 * width
        newlines = False
        for row in range(1, rows + 1):
            if len(buffer) - at < 3 * (size + _LONGEST_KEY):
                buffer = buffer[at:] + stream.read(1 << 20)
                at = 0
            # A key may hold spaces, so each space is tried as its end until a whole row follows.
            ends = [end for end in _key_ends(buffer, at) if end + 1 + size <= len(buffer)]
            if not ends:
                raise InputError(
                    f"{path}, row {row}: the file ends, where its header promises {rows} rows. Fetch it again."
                )
            if len(ends) > 1:
                before_newline = [end for end in ends if _is_row_end(buffer, end + 1, size, True)]
                ends = before_newline or [end for end in ends if _is_row_end(buffer, end + 1, size, False)] or ends
            word = buffer[at : ends[0]].lstrip(b"\r\n").decode(errors="surrogateescape")
            at = ends[0] + 1 + size
            newlines = newlines or (row == 1 and buffer[at : at + 1] == b"\n")
            if newlines and buffer[at : at + 1] not in b"\r\n":
                raise InputError(f"{path}, row {row}: {word[:40]!r} lacks its {width} numbers. Fetch the file again.")
            yield f"row {row}", word, np.frombuffer(buffer, "<f4", width, at - size)
        if (buffer[at:] + stream.read(4096)).strip():
            raise InputError(f"{path}: there is more after the {rows} rows that its header promises. Mend the header.")


def _key_ends(buffer: bytes, at: int) -> list[int]:
    ends = [buffer.find(b" ", at, at + _LONGEST_KEY)]
    while ends[0] >= 0 and len(ends) < 20 and (more := _MORE_KEY.match(buffer, ends[-1] + 1)):
        if not is_text(more[0].decode(errors="surrogateescape")):
            break
        ends.append(more.end() - 1)
    return ends if ends[0] >= 0 else []


def _is_row_end(buffer: bytes, start: int, size: int, newline: bool) -> bool:
    """Do sane numbers start at `start`, followed by a newline or, in a file without those, by a key or the end?"""
    rest = buffer[start + size : start + size + _LONGEST_KEY]
    with np.errstate(invalid="ignore"):
        sizes = np.abs(np.frombuffer(buffer, "<f4", size // 4, start))
        sane = bool(((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e5))).all())
    key = rest.lstrip(b"\r\n").partition(b" ")[0].decode(errors="surrogateescape")
    return rest[:1] in b"\r\n" and sane if newline else sane and is_text(key) and key.isprintable()


def _text_rows(path: Path) -> Iterator[Row]:
    lines = _filled_lines(path)
    first = list(islice(lines, 20))
    if not first:
        return
    number, line = first[0]
    header = _HEADER.fullmatch(line)
    if header:
        (promised, width) = _shape(path, header)
        first = first[1:]
    else:
        counts = [_trailing_numbers(_fields(text)) for _, text in first]
        # The first key may itself end in a number, or be blank.
        promised = None
        width = max(counts, key=counts.count)
        if not 0 < width <= MAX_WIDTH or not counts[0]:
            raise InputError(
                f"{path}, line {number}: expected a word and its numbers, or a header of two counts, "
                f"separated by spaces. Remove the line, or give a word2vec, GloVe or fastText .vec file."
            )
    if holds_over(path, MAX_ROWS + 1, b"\n"):
        raise _too_many_rows(path)
    rows = 0
    lines = chain(first, lines)
    while block := list(islice(lines, max(min(_BLOCK, 300_000 // width), 1))):
        rows = rows + len(block)
        number = block[-1][0]
        yield from _plain_block(block, width) or (_text_row(path, *item, width) for item in block)
    if promised not in (None, rows):
        raise InputError(
            f"{path}, line {number}: the file ends after {rows} rows, where its header promises {promised}. "
            f"Fetch it again, or mend the header."
        )


def _filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A leading space is kept, since it may follow a blank key."""
    last = 0
    for number, line in read_lines(path, _LONGEST_LINE, lenient=True):
        line = line.rstrip(" \t\n")
        if line:
            last = number
            yield last, line
        elif number - last > _MOST_BLANK_LINES:
            raise InputError(f"{path}, line {last + 1}: a million empty lines follow. Check the file's format.")


def _plain_block(block: list[tuple[int, str]], width: int) -> list[Row] | None:
    """The quick way, for lines that are all one word and its numbers."""
    keys, _, numbers = zip(*(line.partition(" ") for _, line in block), strict=True)
    with suppress(ValueError), np.errstate(over="ignore"):
        if all(numbers) and "\t" not in "".join(keys):
            vectors = np.loadtxt(numbers, dtype=np.float32, delimiter=" ", comments=None, ndmin=2)
            if vectors.shape == (len(block), width):
                return list(zip((f"line {number}" for number, _ in block), keys, vectors, strict=True))
    return None


def _text_row(path: Path, number: int, line: str, width: int) -> Row:
    # Keys such as "at 5" hold a space, so the vector is counted from the end of the line.
    fields = _fields(line)
    key = fields[:-width]
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields[-width:], dtype=np.float32)
        if len(vector) < width or (not key and line[0] not in " \t") or _has_a_number_too_many(key, fields[-width:]):
            raise ValueError
    except ValueError:
        raise InputError(
            f"{path}, line {number}: {_trailing_numbers(fields)} numbers at the end of the row for "
            f"{fields[0][:40]!r}, where the file has {width} a row. Mend or remove the line."
        ) from None
    return f"line {number}", " ".join(key), vector


def _has_a_number_too_many(key: list[str], numbers: list[str]) -> bool:
    """In "web 2.0 0.135 0.402", the 2.0 is written with fewer decimals than the vector's numbers are."""
    if len(key) < 2 or not _DECIMAL.fullmatch(key[-1]):
        return False
    decimals = sorted(len(number.partition(".")[2]) for number in numbers)
    return len(key[-1].partition(".")[2]) >= min(decimals[len(decimals) // 2], 3)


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
