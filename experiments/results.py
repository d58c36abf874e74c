"""A metrics file that is saved after every result, so that a long run resumes where it stopped."""

import hashlib
import json
import subprocess
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

import spacy_oov
from spacy_oov.files.disk import write_whole
from spacy_oov.files.texts import corpus_files

ROOT = Path(__file__).parents[1]
_CODE = ("spacy_oov", "experiments", "configs")


class Results:
    """Each result is stamped with the version and commit that measured it. Any other is measured anew."""

    kept: list[str] = []  # patterns for the names of older results that stay all the same; `--keep` sets them

    def __init__(self, path: Path, setup: dict[str, Any]) -> None:
        self._path = path
        self._saved = {"setup": json.loads(json.dumps(setup)), "results": {}, "stamps": {}}
        published = ROOT / "docs" / "metrics" / path.name
        for source in filter(Path.exists, [published, path] if self.kept else [path]):
            if (saved := json.loads(source.read_text("utf8")))["setup"] == self._saved["setup"]:
                self._saved["results"] |= saved["results"]
                self._saved["stamps"] |= saved["stamps"]

    def get(self, key: str, measure: Callable[[], Any]) -> Any:
        values, stamps = self._saved["results"], self._saved["stamps"]
        is_kept = key in values and any(fnmatchcase(key, pattern) for pattern in self.kept)
        if not is_kept and stamps.get(key) != stamp():
            with threadpool_limits(1):  # BLAS rounds by how it splits the work, and training would magnify that
                value = json.dumps(measure(), default=float)
            values[key], stamps[key] = json.loads(value, parse_float=lambda x: round(float(x), 5)), stamp()
            print(key, json.dumps(values[key])[:300], flush=True)
        write_whole(self._path, json.dumps(self._saved, indent=1) + "\n")
        return values[key]


@cache
def stamp() -> str:
    """Such as "0.5.0 8fb54f1". Code that is not committed adds a digest of its changes."""
    commit, changes = _git("rev-parse", "--short=7", "HEAD").strip(), _git("diff", "HEAD", "--", *_CODE)
    changed = "+" + hashlib.md5(changes).hexdigest()[:6] if changes else ""
    return f"{spacy_oov.__version__} {commit.decode()}{changed}".strip()


def _git(*arguments: str) -> bytes:
    """Empty outside a repository."""
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=False).stdout


def label(name: str) -> str:
    """An input's name for a setup. For a user's own file or folder it changes with the content."""
    if not Path(name).exists():
        return name
    digest = hashlib.md5()
    for file in corpus_files(Path(name)):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "md5").digest())
    return f"{Path(name).name} ({digest.hexdigest()[:8]})"
