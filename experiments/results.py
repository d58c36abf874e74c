"""A metrics file that is saved after every result, so that a long run resumes where it stopped."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy_oov.corpus.reading import corpus_files
from spacy_oov.util.files import write_whole


class Results:
    """Results under another `setup` are discarded."""

    def __init__(self, path: Path, setup: dict[str, Any]) -> None:
        self._path, self._setup = path, json.loads(json.dumps(setup))
        saved = json.loads(path.read_text("utf8")) if path.exists() else {}
        self._values: dict[str, Any] = saved["results"] if saved.get("setup") == self._setup else {}

    def get(self, key: str, measure: Callable[[], Any]) -> Any:
        if key not in self._values:
            self._values[key] = json.loads(
                json.dumps(measure(), default=float), parse_float=lambda x: round(float(x), 5)
            )
            write_whole(self._path, json.dumps({"setup": self._setup, "results": self._values}, indent=1) + "\n")
            print(key, json.dumps(self._values[key])[:300], flush=True)
        return self._values[key]


def label(name: str) -> str:
    """An input's name for a setup. For a user's own file or folder it changes with the content."""
    if not Path(name).exists():
        return name
    digest = hashlib.md5()
    for file in corpus_files(Path(name)):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "md5").digest())
    return f"{Path(name).name} ({digest.hexdigest()[:8]})"
