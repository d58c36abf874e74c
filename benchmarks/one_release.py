"""Times the spacy-oov that is first on the path, through names that every release since 0.4 has. `releases.py` runs it.

Each line that it reads names a measure, and it answers with that measure's seconds on the next batch of texts.
"""

import csv
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example

import spacy_oov

BATCH = 500


def _pipeline(*names: str) -> Language:
    nlp = spacy.blank("en")
    for name in ("oov_vectors", *names):
        nlp.add_pipe(name)
    return nlp


def measures(labelled: list[list[str]]) -> dict[str, Callable[[list[str]], object]]:
    batched, single, classifier = _pipeline("oov_context"), _pipeline("oov_context"), _pipeline("oov_textcat")
    classifier.initialize(lambda: (Example.from_dict(classifier.make_doc(t), {"cats": {y: 1}}) for t, y in labelled))
    assisted = spacy_oov.assist(spacy.load("en_core_web_sm"))
    return {
        "pipe": lambda texts: [doc.vector for doc in batched.pipe(texts)],
        "call": lambda texts: [single(text).vector for text in texts],
        "classifier": lambda texts: [doc.cats for doc in classifier.pipe(texts)],
        "assist": lambda texts: list(assisted.pipe(texts)),
    }


def main(path: Path) -> None:
    with path.open(encoding="utf8", newline="") as stream:
        rows = list(csv.reader(stream))[1:]
    ready = measures(rows[::4])
    starts = {name: count(0, BATCH) for name in ready}
    for name in map(str.strip, sys.stdin):
        start = next(starts[name])
        texts, began = [text for text, _ in rows[start : start + BATCH]], time.process_time()
        ready[name](texts)
        print(time.process_time() - began, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
