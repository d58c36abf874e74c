"""Turn tagged sentences into spaCy's training files."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.tagging_data import read_tagged, tagged_docs
from spacy_oov.files.disk import write_whole

PARTS = ("train", "dev", "test")


def save_docs(docs: Iterable[Doc], path: Path) -> Path:
    write_whole(path, DocBin(docs=docs).to_bytes())
    return path


def convert(data: Path, out: Path, train: str, dev: str, test: str) -> None:
    parts = [read_tagged(asset(data, name)) for name in (train, dev, test)]
    for part, sentences in zip(PARTS, parts, strict=True):
        save_docs(tagged_docs(sentences, Vocab()), out / f"{part}.spacy")
        print(f"{out / part}.spacy: {len(sentences):,} sentences")


if __name__ == "__main__":
    run(convert)
