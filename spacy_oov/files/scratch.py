"""A hidden folder to write in, beside the place where the result belongs."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

REPLACED = ".replaced-"  # opens the name of a user's old folder, while the new one takes its place
_PREFIX = ".spacy-oov-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """It has ordinary permissions: on Windows, what is moved out of a temporary folder stays private to its owner.

    A lock shows that it is in use. Those that killed commands have left in `parent` are cleared.
    """
    from filelock import FileLock  # slow to import, and only writing needs it

    for left in [path for path in parent.glob(f"{_PREFIX}*") if path.is_dir() and not path.is_symlink()]:
        with suppress(OSError), FileLock(_lock_of(left), timeout=0):
            if not any(left.glob(f"{REPLACED}*")):
                shutil.rmtree(left)
            _lock_of(left).unlink()
    folder = parent / f"{_PREFIX}{secrets.token_hex(6)}"
    try:
        with FileLock(_lock_of(folder)):
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        with suppress(OSError):
            _lock_of(folder).unlink()


def _lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")
