"""Read users' files, compressed or not, and write so that a failure leaves nothing half-written."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import xxhash

from spacy_oov.errors import InputError
from spacy_oov.files.scratch import REPLACED, scratch_folder

LONGEST_LINE = 20_000_000  # characters

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WRAPPING = re.compile(r"(\.zip|\.tgz|(\.tar)?(\.gz|\.bz2|\.xz)?)$")
_TAR = re.compile(r"\.(tgz|tar(\.\w+)?)$", re.IGNORECASE)
# What stands beside the data in an archive.
_NOTES = re.compile(
    r"\..*|meta\.json|(readme|licen[sc]es?|copying|notice)([-_ ][\w-]+)?(\.(txt|md|rst|html|pdf))?", re.I
)
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, NotImplementedError)


def suffix_of(path: Path) -> str:
    """The lower-case suffix that names a file's format, looking past compression and into an archive."""
    if (path.suffix.lower() == ".zip" or _TAR.search(path.name)) and path.is_file():
        return Path(_member(path, path.stat().st_mtime_ns)).suffix.lower() or _outer_suffix(path)
    return _outer_suffix(path)


def _outer_suffix(path: Path) -> str:
    return Path(_WRAPPING.sub("", path.name.lower(), count=1)).suffix


@lru_cache(maxsize=16)
def _member(path: Path, changed: int) -> str:
    with checked_reading(path):
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                return _only_member(path, [item.filename for item in zipped.infolist() if not item.is_dir()])
        with tarfile.open(path) as archive:
            return _only_member(path, [item.name for item in archive if item.isfile()])


def stem_of(path: Path) -> str:
    """
    >>> stem_of(Path("Terms.OBO.gz")), stem_of(Path("glove.6B.zip"))
    ('Terms', 'glove')
    """
    return path.name[: len(_WRAPPING.sub("", path.name.lower(), count=1)) - len(_outer_suffix(path))]


@contextmanager
def checked_reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (*_DAMAGE, OSError) as error:
        raise InputError(f"{path} is cut short or is not what its name says ({error}). Fetch it again.") from error


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked as its name says. An archive must hold one data file."""
    with checked_reading(path), ExitStack() as stack:
        if path.suffix.lower() == ".zip":
            zipped = stack.enter_context(zipfile.ZipFile(path))
            name = _member(path, path.stat().st_mtime_ns)
            if zipped.getinfo(name).flag_bits & 1:
                raise InputError(f"{path} has a password. Unpack it, and name the file inside.")
            stream: Any = io.BufferedReader(zipped.open(name), 1 << 20)
        elif _TAR.search(path.name):
            archive = stack.enter_context(tarfile.open(path))
            stream = archive.extractfile(_member(path, path.stat().st_mtime_ns))
        else:
            stream = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
        yield stack.enter_context(stream)


def _only_member(path: Path, names: list[str]) -> str:
    names = [name for name in names if not _NOTES.fullmatch(name.rpartition("/")[2])] or names
    if len(names) != 1:
        raise InputError(
            f"{path} holds {len(names)} data files ({', '.join(names[:8])}). Unpack it, and name the one that you want."
        )
    return names[0]


def read_lines(
    path: Path,
    longest: int = LONGEST_LINE,
    *,
    pieces: bool = False,
    lenient: bool = False,
    most: float = float("inf"),
    keep_ends: bool = False,
) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file, with their numbers and newlines.

    A line over `longest` characters is refused, or comes in `pieces`, cut at spaces; a file over `most` is refused.
    If `lenient`, bytes that are not UTF-8 pass as lone surrogates, for the caller to judge with `check_text`.
    Each line end becomes "\\n", unless `keep_ends`.
    """
    number = 1
    total = 0
    rest = ""
    with (
        opened(path) as raw,
        io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape", "" if keep_ends else None) as stream,
    ):
        try:
            while line := rest + stream.readline(longest + 1 - len(rest)):
                cut = line.rfind(" ") + 1 if pieces and len(line) > longest and line[-1] != "\n" else 0
                line, rest = (line[:cut], line[cut:]) if cut else (line, "")
                if "\0" in line or not (lenient or line.isascii()):
                    check_text(line, path, number)
                if len(line) > longest and not pieces:
                    raise InputError(f"{path}, line {number}: over {longest:,} characters. Check the file's format.")
                total = total + len(line)
                if total > most:
                    raise too_large(path, most)
                yield number, line
                number += line.endswith(("\n", "\r"))
        except EOFError as error:
            raise InputError(f"{path}, line {number}: the file is cut short. Fetch it again.") from error


def gunzipped(path: Path) -> bytes:
    """A shipped file. `gzip.decompress` would hold two more copies of it for a moment."""
    packed = path.read_bytes()
    return zlib.decompress(packed, 16 + zlib.MAX_WBITS, int.from_bytes(packed[-4:], "little"))


def holds_over(path: Path, most: int, *marks: bytes) -> bool:
    """Whether the `marks` of a file's records clearly number over `most`, so that it need not be parsed to be refused.

    Counting stops once they are too sparse to get there within a gigabyte. Damage is left for the parser to report.
    """
    count = size = 0
    if path.is_file():
        with suppress(InputError), opened(path) as stream:
            while most * size / 1e9 <= count <= most and (chunk := stream.read(1 << 22)):
                count = count + sum(map(chunk.count, marks))
                size = size + len(chunk)
    return count > most


def is_text(text: str) -> bool:
    return not _NOT_TEXT.search(text)


def check_text(text: str, path: Path, number: int) -> None:
    if not is_text(text):
        raise InputError(f"{path}, line {number}: this is not UTF-8 text. Save the file as UTF-8.")


def too_large(path: Path, most: float) -> InputError:
    return InputError(f"{path} holds over {most / 1e6:,.0f} MB, unpacked. Use the part of it that your texts need.")


@contextmanager
def written_aside(target: Path, kept: Sequence[Path] = ()) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it takes `target`'s place and its permissions if nothing goes wrong.

    `kept` are files and empty folders inside the old folder, relative to it, that the new one gets too.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as scratch:
        draft = scratch / target.name
        old = scratch / f"{REPLACED}{target.name}"
        yield draft
        for name in kept:
            if (target / name).is_dir() and not (target / name).is_symlink():
                (draft / name).mkdir(parents=True, exist_ok=True)
                continue
            if (draft / name).exists():
                raise InputError(
                    f"{target / name} is not ours, and would be replaced. Move it, or choose another name."
                )
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(target / name, draft / name, follow_symlinks=False)
        for path in (draft, *draft.rglob("*")):
            replaced = target / path.relative_to(draft)
            if replaced.exists() and not path.is_symlink():
                shutil.copymode(replaced, path)
        if draft.is_dir() and target.exists():
            target.rename(old)
        try:
            draft.replace(target)
        except BaseException:
            if old.exists():
                old.rename(target)
            raise


def write_whole(target: Path, content: bytes | str) -> None:
    with written_aside(target) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def content_digest(paths: Iterable[Path]) -> str:
    """Of some files' formats and bytes, wherever they lie."""
    digest = xxhash.xxh3_128()
    for path in paths:
        digest.update(path.suffix.encode(errors="replace") + b"\0")
        with checked_reading(path), path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
