"""Real texts whose authors or annotators marked some terms with their kind."""

import gzip
import json
import random
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from sklearn.metrics import average_precision_score
from spacy.tokens import Doc

from experiments.assets import asset
from experiments.datasets.tagging_data import read_tagged
from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.util.arrays import unit

CORPORA = {
    "Python's manual": ["corpora/python-manual.jsonl.gz"],
    "Fashion posts": ["corpora/fashion-train.jsonl", "corpora/fashion-test.jsonl"],
    "BC5CDR": ["entities/BC5CDR-train.tsv", "entities/BC5CDR-devel.tsv"],
}
_LARGE = 300_000  # tokens. In such a corpus only words with five mentions are candidates
_MARKED_SHARE = 0.4  # of a word's mentions, for it to be of a kind
_LEAST_OF_A_KIND = 9
_DRAWS = 20


def read_records(data: Path, *names: str) -> list[dict[str, Any]]:
    """Each has `text`, and `terms` as pairs of a term and its kind. Those with offsets have them as `label`."""
    records: list[dict[str, Any]] = []
    for path in (asset(data, name) for name in names):
        if path.suffix == ".tsv":
            records += map(_record_of, read_tagged(path))
        else:
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            records += map(json.loads, content.splitlines())
    for record in records:
        spans = record.get("label", ())
        record.setdefault("terms", [(record["text"][start:end], kind) for start, end, kind in spans])
    return records


def _record_of(sentence: list[tuple[str, str]]) -> dict[str, Any]:
    words, tags = map(list, zip(*sentence, strict=True))
    doc = Doc(spacy.vocab.Vocab(), words, ents=tags)
    return {"text": doc.text, "label": [(span.start_char, span.end_char, span.label_) for span in doc.ents]}


class MarkedCorpus:
    def __init__(self, data: Path, name: str) -> None:
        self.records = read_records(data, *CORPORA[name])
        self.texts = [record["text"] for record in self.records]
        self.tokens = [[token.text for token in doc] for doc in spacy.blank("en").pipe(self.texts)]
        written = Counter(word for words in self.tokens for word in words)
        self.counts = Counter(word.lower() for words in self.tokens for word in words)
        self.spelling = {word.lower(): word for word, _ in reversed(written.most_common())}
        self.least = 5 if self.counts.total() > _LARGE else 1
        self.candidates = [
            word
            for word, count in self.counts.items()
            if count >= self.least and word != word.upper() and len(word) < 50
        ]

    @cached_property
    def kinds(self) -> dict[str, set[str]]:
        """Each kind's single words, in lower case."""
        marked = Counter((term.lower(), kind) for record in self.records for term, kind in record["terms"])
        kinds: dict[str, set[str]] = {}
        for (term, kind), count in marked.items():
            if self.counts[term] >= self.least and count >= _MARKED_SHARE * self.counts[term]:
                kinds.setdefault(kind, set()).add(term)
        return {kind: terms for kind, terms in sorted(kinds.items()) if len(terms) >= _LEAST_OF_A_KIND}

    def kinds_apart(self, embed: Embed, seed: int = 0) -> float:
        """From three terms of a kind: the average precision with which their nearest words are that kind's others."""
        vectors = unit(embed([self.spelling[word] for word in self.candidates]))
        vectors = unit(vectors - vectors.mean(axis=0))
        rng = random.Random(seed)
        precisions = []
        for terms in self.kinds.values():
            is_term = np.array([word in terms for word in self.candidates])
            recurring = [i for i in np.flatnonzero(is_term).tolist() if self.counts[self.candidates[i]] >= 3]
            for given in (rng.sample(recurring, 3) for _ in range(_DRAWS)):
                nearness = vectors @ vectors[given].sum(axis=0)
                precisions.append(average_precision_score(np.delete(is_term, given), np.delete(nearness, given)))
        return float(np.mean(precisions))

    def write(self, path: Path) -> Path:
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in self.texts), "utf8")
        return path
