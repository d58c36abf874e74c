"""Labelled texts: the ALIGN paper's data sets."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import spacy

from experiments.assets import asset, members, nltk_corpus
from spacy_oov.files.disk import read_lines
from spacy_oov.training.data import Dataset

Labelled = list[tuple[str, str]]  # text, label

ARCHIVES = {
    "ohsumed": "textcat/ohsumed_single_23.tar.gz",
    "bbc": "textcat/bbc.tar.gz",
    "20news": "textcat/20news-bydate.tar.gz",
    "imdb": "textcat/aclImdb-labelled.tar.gz",
}


@dataclass(frozen=True)
class Splits:
    """Each is shuffled, so its first items are a fair sample."""

    train: Labelled
    dev: Labelled
    test: Labelled

    @property
    def labels(self) -> list[str]:
        return sorted({label for _, label in self.train + self.dev + self.test})


def load(data: Path, name: str) -> Splits:
    """`name` is ohsumed, bbc, sst2, pl04, pl05, imdb or 20news, or the path of labelled texts."""
    if name == "sst2":
        train, dev, test = (
            _sentiment(asset(data, f"textcat/sst-trees/{part}.txt")) for part in ("train", "dev", "test")
        )
        return Splits(_shuffled(train), _shuffled(dev), _shuffled(test))
    if name in ("pl04", "pl05"):
        corpus = nltk_corpus("movie_reviews" if name == "pl04" else "sentence_polarity")
        texts = [(corpus.raw(file), corpus.categories(file)[0]) for file in corpus.fileids()]
        return _split(
            texts if name == "pl04" else [(line, c) for text, c in texts for line in text.split("\n") if line]
        )
    if name in ARCHIVES:
        train, test = [], []
        for path, body in members(data, ARCHIVES[name]).items():
            *part, label, _ = path.split("/")
            # These two hold a few Latin-1 files.
            text = body.decode("utf8", errors="replace").replace("<br />", " ")
            text = text.partition("\n\n")[2] if name == "20news" else text  # mail headers give the group away
            (test if "".join(part).endswith("test") else train).append((text, label))
        return _split(train, test)
    examples = Dataset.read(asset(data, name), spacy.blank("en")).examples
    return _split([(example.text, example.labels[0]) for example in examples if example.labels])


def _sentiment(path: Path) -> Labelled:
    """SST-2: the leaves of each tree whose root is not neutral."""
    trees = [line for _, line in read_lines(path) if line[1] != "2"]
    return [(" ".join(re.findall(r"\(\d ([^()]+)\)", tree)), "pos" if tree[1] > "2" else "neg") for tree in trees]


def _shuffled(items: Labelled) -> Labelled:
    items = [(" ".join(text.split()), label) for text, label in items if text.strip()]
    return random.Random(0).sample(items, len(items))


def _split(items: Labelled, test: Labelled | None = None) -> Splits:
    """A fifth is the test set unless there is one; a tenth of the rest is the dev set."""
    items = _shuffled(items)
    test, items = (_shuffled(test), items) if test else (items[: len(items) // 5], items[len(items) // 5 :])
    return Splits(items[len(items) // 10 :], items[: len(items) // 10], test)
