"""A metrics file that is saved after every result, so that a long run resumes where it stopped."""

import ast
import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from threadpoolctl import threadpool_limits

import spacy_oov
from spacy_oov.files.disk import content_digest, write_whole
from spacy_oov.files.texts import corpus_files
from spacy_oov.sources.knowledge.pack import DATA

ROOT = Path(__file__).parents[1]
_FITTING = ("spacy_oov/fitting", "spacy_oov/evidence")  # for tables other than the builtin one
TRAINING = ("spacy_oov/architectures", "spacy_oov/classifying", "spacy_oov/pipeline/textcat.py", "configs")
CORRECTING = ("spacy_oov/correction", "spacy_oov/pipeline")
SEARCHING = ("spacy_oov/search",)
_PROBE = """Teh unfathomability of covid-era doomscrolling, #NewYorkMarathon and hepatosplenomegaly is sooo thankyou.
Left ventricular mass (LVM) rose 12.5%, so LVM was recieved by getUserName 🙂 and blorvexes, pls see naïveté."""


class Results:
    """A result is kept while its `setup`, its code, the vectors and what it `uses` stay the same."""

    def __init__(self, path: Path, setup: dict[str, Any], uses: Iterable[str] = ()) -> None:
        files = (Path(file) for module in list(sys.modules.values()) if (file := vars(module or sys).get("__file__")))
        modules = sorted(
            {file.relative_to(ROOT).as_posix() for file in files if file.is_relative_to(ROOT / "experiments")}
        )
        modules += [*_FITTING, *uses]
        saved = json.loads(path.read_text("utf8")) if path.exists() else {}
        self._path, self._stamp = path, f"{spacy_oov.__version__} {fingerprint(modules)}"
        self._saved = {"setup": json.loads(json.dumps(setup)), "modules": modules, "results": {}, "code": {}}
        if saved.get("setup") == self._saved["setup"]:
            self._saved |= {"results": saved["results"], "code": saved.get("code", {})}

    def get(self, key: str, measure: Callable[[], Any]) -> Any:
        values, stamps = self._saved["results"], self._saved["code"]
        if stamps.get(key) != self._stamp:
            with threadpool_limits(1):  # BLAS rounds by how it splits the work, and training would magnify that
                value = json.dumps(measure(), default=float)
            values[key], stamps[key] = json.loads(value, parse_float=lambda x: round(float(x), 5)), self._stamp
            write_whole(self._path, json.dumps(self._saved, indent=1) + "\n")
            print(key, json.dumps(values[key])[:300], flush=True)
        return values[key]


def fingerprint(modules: Iterable[str]) -> str:
    """Of an experiment's `modules`, which may be folders, and of the vectors. Comments do not count."""
    digest = hashlib.md5(_vectors_digest())
    folders = (
        [path] if not path.is_dir() else sorted([*path.rglob("*.py"), *path.glob("*.cfg")])
        for path in map(ROOT.joinpath, modules)
    )
    for path in chain.from_iterable(folders):
        content = path.read_bytes() if path.exists() else b""
        digest.update(ast.unparse(ast.parse(content)).encode() if path.suffix == ".py" else content)
    return digest.hexdigest()[:12]


@cache
def _vectors_digest() -> bytes:
    """Of the shipped data, and of one text's vectors."""
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors", config={"revise": True})
    nlp.add_pipe("oov_context")
    doc = nlp(_PROBE)
    vectors = np.array([doc.vector, *(token.vector for token in doc)])
    return content_digest(sorted(DATA.iterdir())).encode() + np.rint(vectors.sum(axis=1) * 10).astype(int).tobytes()


def stale_rows(saved: dict[str, Any]) -> list[str]:
    """The keys of a metrics file whose results were not measured by the code as it is now."""
    present = f"{spacy_oov.__version__} {fingerprint(saved.get('modules', []))}"
    return [key for key in saved["results"] if saved.get("code", {}).get(key) != present]


def label(name: str) -> str:
    """An input's name for a setup. For a user's own file or folder it changes with the content."""
    if not Path(name).exists():
        return name
    digest = hashlib.md5()
    for file in corpus_files(Path(name)):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "md5").digest())
    return f"{Path(name).name} ({digest.hexdigest()[:8]})"
