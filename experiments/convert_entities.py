"""Turn sentences with entities into spaCy's training files."""

from pathlib import Path

import spacy

from experiments.assets import asset
from experiments.command import run
from experiments.convert import save_docs
from spacy_oov.errors import InputError
from spacy_oov.training.tagged import entity_docs

_DEV_SHARE = 10  # one sentence in so many, from the end


def convert_entities(data: Path, out: Path, train: str, test: str, dev: str = "", lang: str = "en") -> None:
    """Each file is in IOB columns or .spacy. Without --dev, the last tenth of TRAIN picks the best model."""
    vocab = spacy.blank(lang).vocab
    parts = {
        part: entity_docs(asset(data, name), vocab)
        for part, name in (("train", train), ("dev", dev), ("test", test))
        if name
    }
    if not dev:
        if not (size := len(parts["train"]) // _DEV_SHARE):
            raise InputError(f"{train} is too little to train on. Give at least {_DEV_SHARE} sentences.")
        parts["train"], parts["dev"] = parts["train"][:-size], parts["train"][-size:]
    for part, docs in parts.items():
        save_docs(docs, out / f"{part}.spacy")
        print(f"{out / part}.spacy: {len(docs):,} texts, {sum(len(doc.ents) for doc in docs):,} entities")


if __name__ == "__main__":
    run(convert_entities)
