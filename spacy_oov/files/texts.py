"""Stream the user's own text: a document a line, JSON Lines, a spreadsheet, `.spacy`, or a folder of those."""

import codecs
import mimetypes
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Column, has_heading, read_rows
from spacy_oov.files.disk import checked_reading, read_lines, suffix_of
from spacy_oov.files.json_records import JSON_FILES, JsonRecord, json_records, text_of
from spacy_oov.files.parquet import PARQUET, parquet_records
from spacy_oov.files.sheets import WORKBOOKS, is_table
from spacy_oov.util.progress import progress

LONGEST_LINE = 500_000  # characters; a longer one is read in pieces, so that memory stays flat
_NAMED = 5  # files
_HEAD = 4_096  # bytes
_LONGEST_RUN = 5_000
_LONG_RUN = re.compile(rf"(?<![!-~])[!-~]{{{_LONGEST_RUN},}}")
_TEXTS = """text body content message sentence document comment review abstract tweet utterance question query
    description narrative note summary feedback complaint post""".split()
TEXT_COLUMN = Column(
    [*_TEXTS, *(f"{word}s" for word in _TEXTS), "queries"], [*_TEXTS, "full", "ticket"], is_required=True
)


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or all under a folder that are not hidden."""
    if not path.exists():
        raise InputError(f"Cannot read {path}: no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.rglob("*")) if file.is_file()]
    return [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]


def readable_files(path: Path) -> list[Path]:
    """As `corpus_files`. A folder's pictures and other files that hold no text are left out, with a warning."""
    files = corpus_files(path)
    skipped = [file for file in files if _is_binary(file)] if path.is_dir() else []
    if skipped:
        names = ", ".join(file.relative_to(path).as_posix() for file in skipped[:_NAMED])
        more = f" and {len(skipped) - _NAMED:,} more" if len(skipped) > _NAMED else ""
        warnings.warn(f"{path}: these files hold no text that we read, and are skipped: {names}{more}.", stacklevel=2)
    return sorted(set(files) - set(skipped))


def _is_binary(path: Path) -> bool:
    """A text in another encoding is none, so that its reader can say what is wrong with it."""
    kind = mimetypes.guess_type(path.name)[0] or ""
    if path.suffix.lower() in (".spacy", PARQUET, *WORKBOOKS, ".gz", ".bz2", ".xz", ".zip") or kind.startswith("text/"):
        return False
    with checked_reading(path), path.open("rb") as stream:
        head = stream.read(_HEAD)
    is_media = kind.startswith(("image/", "audio/", "video/", "font/")) or head.startswith(b"%PDF")
    return is_media or (b"\0" in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)))


def whole_text(path: Path) -> str:
    return "".join(line for _, line in read_lines(path))


def records_in(path: Path) -> Iterator[JsonRecord]:
    return parquet_records(path) if suffix_of(path) == PARQUET else json_records(path)


def read_documents(path: Path, columns: Mapping[str, str] | None = None) -> Iterator[tuple[str | None, str]]:
    """Each text, after its file's name if `path` is a folder. There a file of plain text is one text."""
    for file in readable_files(path):
        name = file.relative_to(path).as_posix() if path.is_dir() else None
        is_one = name is not None and is_plain_text(file, columns)
        yield from ((name, text) for text in ([whole_text(file)] if is_one else read_texts(file, columns, whole=True)))


def text_key(columns: Mapping[str, str] | None) -> str:
    return (columns or {}).get("text") or "text"


def has_columns(path: Path, columns: Mapping[str, str] | None) -> bool:
    """Any file of text is a table if it has the column that the user named."""
    if suffix_of(path) in (*JSON_FILES, PARQUET, ".spacy"):
        return False
    heading = (columns or {}).get("text", "")
    return is_table(path) or heading.isdecimal() or (bool(heading) and has_heading(path, heading))


def is_plain_text(path: Path, columns: Mapping[str, str] | None) -> bool:
    return suffix_of(path) not in (*JSON_FILES, PARQUET, ".spacy") and not has_columns(path, columns)


def read_texts(path: Path, columns: Mapping[str, str] | None = None, *, whole: bool = False) -> Iterator[str]:
    """Each document's text, empty ones too. `columns` may name a spreadsheet's "text" column.

    A very long line comes in pieces, unless `whole`.
    """
    for file in readable_files(path):
        if suffix_of(file) == ".spacy":
            yield from (doc.text for doc in stored_docs(file).get_docs(Vocab()))
        elif whole and is_plain_text(file, columns):
            yield from (line.rstrip("\n") for _, line in read_lines(file))
        else:
            yield from _texts(file, columns)


def read_corpus(
    path: Path, lang: str, tokenizer: Callable[[str], Doc] | None = None, columns: Mapping[str, str] | None = None
) -> Iterator[list[str]]:
    """Each document's tokens, by `tokenizer` or else by the language's default one."""
    tokenize = tokenizer or spacy.blank(lang).tokenizer
    empty = True
    with progress(None, f"reading {path.name}", unit=" tokens", unit_scale=True) as bar:
        for file in readable_files(path):
            if suffix_of(file) == ".spacy":
                docs = stored_docs(file).get_docs(Vocab())
            else:
                texts = map(str.strip, _texts(file, columns))
                docs = (tokenize(piece) for text in texts if text for piece in _without_long_runs(text))
            for doc in docs:
                strings = doc.vocab.strings
                yield [strings[key] for key in doc.to_array("ORTH").tolist()]
                empty = empty and not len(doc)
                bar.update(len(doc))
    if empty:
        raise InputError(f"{path} holds no text. Give a text file, JSON Lines, a .spacy file or a folder of them.")


def stored_docs(path: Path) -> DocBin:
    try:
        return DocBin().from_disk(path)
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is not a whole .spacy file. Write it again with DocBin.to_disk.") from error


def _texts(path: Path, columns: Mapping[str, str] | None) -> Iterator[str]:
    if has_columns(path, columns):
        yield from (row["text"] for _, row in read_rows(path, {"text": TEXT_COLUMN}, columns, blanks=True))
    elif suffix_of(path) in (*JSON_FILES, PARQUET):
        yield from (text_of(record, path, text_key(columns)) for record in records_in(path))
    else:
        yield from (line.rstrip("\n") for _, line in read_lines(path, LONGEST_LINE, pieces=True))


def _without_long_runs(text: str) -> list[str]:
    """spaCy's tokenizer takes quadratic time on a long run without spaces, which could get no vector anyway."""
    return _LONG_RUN.split(text) if len(text) > _LONGEST_RUN and max(map(len, text.split())) > _LONGEST_RUN else [text]
