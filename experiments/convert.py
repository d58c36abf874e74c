"""Turn labelled texts or tagged sentences into spaCy's training files."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from experiments import classification_data
from experiments.assets import asset
from experiments.command import run
from spacy_oov.errors import InputError
from spacy_oov.training.tagged import read_tagged, tagged_docs
from spacy_oov.util.files import write_whole

PARTS = ("train", "dev", "test")


def save_docs(docs: Iterable[Doc], path: Path) -> Path:
    write_whole(path, DocBin(docs=docs).to_bytes())
    return path


def convert_texts(data: Path, name: str, out: Path, lang: str, max_length: int) -> None:
    splits, nlp = classification_data.load(data, name), spacy.blank(lang)
    labels = splits.labels
    for part in PARTS:
        docs = []
        for text, label in getattr(splits, part):
            doc = nlp.make_doc(text[: 30 * max_length])
            doc = doc if len(doc) <= max_length else nlp.make_doc(doc[:max_length].text)
            doc.cats = {other: float(other == label) for other in labels}
            docs.append(doc)
        save_docs(docs, out / f"{part}.spacy")
        print(f"{out / part}.spacy: {len(docs):,} texts, {len(labels)} classes")


def convert(data: Path, out: Path, sources: list[str], lang: str = "en", max_length: int = 400) -> None:
    """SOURCES is one set of labelled texts, or three files of tagged sentences: train, dev and test."""
    if len(sources) == 1:
        convert_texts(data, sources[0], out, lang, max_length)
        return
    if len(sources) != len(PARTS):
        raise InputError(f"{len(sources)} sources. Give one set of labelled texts, or three tagged files.")
    parts = [read_tagged(asset(data, name)) for name in sources]
    for part, sentences in zip(PARTS, parts, strict=True):
        save_docs(tagged_docs(sentences, Vocab()), out / f"{part}.spacy")
        print(f"{out / part}.spacy: {len(sentences):,} sentences")


if __name__ == "__main__":
    run(convert)
