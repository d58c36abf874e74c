"""Fits kept in the user's cache folder, so that a table is fitted once."""

import os
import shutil
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import filelock
import platformdirs

from spacy_oov.errors import FormatError
from spacy_oov.files.disk import write_whole
from spacy_oov.vectors.stored import FORMAT, StoredFit

_KEPT = 20  # fits; the one unused for longest goes first


def cache_folder() -> Path:
    # platformdirs reads this variable on some platforms only.
    base = os.environ.get("XDG_CACHE_HOME")
    return Path(base, "spacy-oov") if base else platformdirs.user_cache_path("spacy-oov")


def cached(key: str, make: Callable[[], StoredFit]) -> StoredFit:
    """The entry under `key`, memory-mapped. Of several processes that lack it, one makes it and the rest wait.

    Mapping is safe here, since an entry is only ever replaced by renaming.
    """
    path = cache_folder() / key / "fit.safetensors"
    found = _read(path)
    if found:
        return found
    with ExitStack() as stack:
        try:
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            cache_folder().chmod(0o700)  # a fit holds the user's terms, and the folder may be an earlier release's
            path.parent.mkdir(exist_ok=True)
            stack.enter_context(filelock.FileLock(path.with_name("lock")))
        except OSError as error:
            _warn(error)
            return make()
        found = _read(path)
        if found:
            return found
        made = make()
        try:
            write_whole(path, FORMAT.dumps(made))
        except OSError as error:
            _warn(error)
            return made
    _evict()
    return _read(path) or made


def _read(path: Path) -> StoredFit | None:
    try:
        stored = FORMAT.map(path)
    except (OSError, FormatError):
        return None
    with suppress(OSError):
        os.utime(path)
    return stored


def _evict() -> None:
    with suppress(OSError):
        fits = sorted(cache_folder().glob("*/fit.safetensors"), key=lambda path: path.stat().st_mtime)
        for path in fits[:-_KEPT]:
            shutil.rmtree(path.parent)


def _warn(error: OSError) -> None:
    warnings.warn(
        f"spacy-oov cannot write to its cache, {cache_folder()} ({error.strerror}), so every start will fit anew. "
        f"Set XDG_CACHE_HOME to a writable folder, or save the pipeline with nlp.to_disk.",
        stacklevel=2,
    )
