"""What the fixtures from format 5 on record of a pipeline. Their `make.py` and their tests both ask here."""

import numpy as np
import spacy

CASES = [{}, {"revise": False, "min_confidence": 0.5}, {"revise": True, "protect": ["leter"]}]


def load(folder, settings):
    return spacy.load(folder / "pipeline", config={"components": {"oov_vectors": settings}})


def word_answers(nlp, words):
    found = nlp.get_pipe("oov_vectors").embedder.lookup(words)
    return found.sources, np.c_[found.confidences, found.vectors]


def predictions(nlp, texts):
    """Per text: its classes' chances with its vector, and its entities."""
    docs = list(nlp.pipe(texts))
    numbers = np.array([[*doc.cats.values(), *doc.vector] for doc in docs])
    return numbers, [[[entity.text, entity.label_] for entity in doc.ents] for doc in docs]
