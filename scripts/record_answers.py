"""Write down what a saved pipeline answers. It runs under any release, so it uses only what each of them has.

python record_answers.py FOLDER NAME [MODEL SETTINGS]
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

import spacy_oov


def save(folder: Path, model: str, settings: dict[str, Any], texts: list[str]) -> None:
    nlp = spacy.blank("en")
    if model != "builtin":
        nlp = spacy.load(model, exclude=spacy.info(model, silent=True)["components"])  # type: ignore[index]
    nlp.add_pipe("oov_vectors", config=settings)
    if Language.has_factory("oov_context"):
        nlp.add_pipe("oov_context")
        DocBin(docs=nlp.pipe(texts), store_user_data=True).to_disk(folder / "docs.spacy")
    nlp.to_disk(folder / "pipeline")


def corrections(doc: Doc) -> str:
    return " ".join(f"{token}>{token._.oov_correction}" for token in doc if token._.oov_correction)


def word_answers(nlp: Any, words: list[str]) -> dict[str, Any]:
    if hasattr(spacy_oov, "Embedder"):
        found = nlp.get_pipe("oov_vectors").embedder.lookup(words)
        vectors, confidences, sources = found.vectors, found.confidences, found.sources
    else:  # 0.1 has only the token attributes
        doc = nlp(Doc(nlp.vocab, words=words))
        vectors, confidences, sources = zip(*((t.vector, t._.oov_confidence, t._.oov_source) for t in doc), strict=True)
    return {"word_vectors": vectors, "word_confidences": confidences, "word_sources": list(map(str, sources))}


def record(folder: Path, name: str, words: list[str], texts: list[str]) -> None:
    nlp = spacy.load(folder / "pipeline")
    answers = word_answers(nlp, words)
    if (folder / "docs.spacy").exists():
        stored = list(DocBin(store_user_data=True).from_disk(folder / "docs.spacy").get_docs(nlp.vocab))
        fresh = list(nlp.pipe(texts))
        answers |= {
            "stored_text_vectors": [doc._.oov_vector for doc in stored],
            "stored_text_corrections": list(map(corrections, stored)),
            "fresh_text_vectors": [doc.vector for doc in fresh],
            "fresh_text_corrections": list(map(corrections, fresh)),
        }
    np.savez(folder / f"{name}.npz", **answers)


if __name__ == "__main__":
    place = Path(sys.argv[1])
    inputs = json.loads((place / "inputs.json").read_text("utf8"))
    if sys.argv[3:]:
        save(place, sys.argv[3], json.loads(sys.argv[4]), inputs["texts"])
    record(place, sys.argv[2], **inputs)
