"""Read users' text files, and write so that a failure leaves nothing half-written."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from spacy_oov.errors import InputError

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def suffix_of(path: Path) -> str:
    """The lower-case suffix that names a file's format, looking past `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path, mode: str, **options: Any) -> Iterator[IO[Any]]:
    """Open a file for reading, through gzip if its name ends in `.gz`."""
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, mode, **options) as stream:
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is cut short or is not a gzip file ({error}). Fetch it again.") from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_lines(path: Path, longest: int = -1) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file, with their numbers and newlines. A line over `longest` comes in pieces."""
    number = 1
    with opened(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as stream:
        try:
            while line := stream.readline(longest):
                if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise InputError(f"{path}, line {number}: this is not UTF-8 text. Save the file as UTF-8.")
                yield number, line
                number += line.endswith("\n")
        except EOFError as error:
            raise InputError(f"{path}, line {number}: the file is cut short. Fetch it again.") from error


@contextmanager
def written_aside(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it takes `target`'s place if nothing goes wrong."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".spacy-oov-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_dir() and target.exists():
            target.rename(draft.with_name(f"old-{target.name}"))
        draft.replace(target)


def write_whole(target: Path, content: bytes | str) -> None:
    with written_aside(target) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
