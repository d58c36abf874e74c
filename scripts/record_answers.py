"""Write down what a saved pipeline answers. It runs under any release from 0.2 on, so it uses only what all have.

python record_answers.py FOLDER NAME [MODEL SETTINGS]
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin


def save(folder: Path, model: str, settings: dict[str, Any], texts: list[str]) -> None:
    nlp = spacy.blank("en")
    if model != "builtin":
        nlp = spacy.load(model, exclude=spacy.info(model, silent=True)["components"])  # type: ignore[index]
    nlp.add_pipe("oov_vectors", config=settings)
    nlp.add_pipe("oov_context")
    DocBin(docs=nlp.pipe(texts), store_user_data=True).to_disk(folder / "docs.spacy")
    nlp.to_disk(folder / "pipeline")


def corrections(doc: Doc) -> str:
    return " ".join(f"{token}>{token._.oov_correction}" for token in doc if token._.oov_correction)


def record(folder: Path, name: str, words: list[str], texts: list[str]) -> None:
    nlp: Any = spacy.load(folder / "pipeline")
    found, fresh = nlp.get_pipe("oov_vectors").embedder.lookup(words), list(nlp.pipe(texts))
    stored = list(DocBin(store_user_data=True).from_disk(folder / "docs.spacy").get_docs(nlp.vocab))
    np.savez(
        folder / f"{name}.npz",
        word_vectors=found.vectors,
        word_confidences=found.confidences,
        word_sources=[str(source) for source in found.sources],
        word_corrections=[str(correction) for correction in found.corrections],
        stored_text_vectors=[doc._.oov_vector for doc in stored],
        stored_text_corrections=list(map(corrections, stored)),
        fresh_text_vectors=[doc.vector for doc in fresh],
        fresh_text_corrections=list(map(corrections, fresh)),
    )


if __name__ == "__main__":
    place = Path(sys.argv[1])
    inputs = json.loads((place / "inputs.json").read_text("utf8"))
    if sys.argv[3:]:
        save(place, sys.argv[3], json.loads(sys.argv[4]), inputs["texts"])
    record(place, sys.argv[2], **inputs)
