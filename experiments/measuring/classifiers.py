"""The classifier on topics and sentiment, from few examples and from all, beside TF-IDF and spaCy's own."""

import random
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, load_model_from_config, minibatch

from experiments.command import run
from experiments.datasets import classification_data
from experiments.datasets.classification_data import Labelled
from experiments.results import Results

SETS = {"ohsumed": "Ohsumed", "bbc": "BBC", "sst2": "SST-2", "imdb": "IMDB"}
SIZES = (100, 1_000, 0)  # 0 is all
_MOST_WORDS, _MOST_TESTED = 400, 1_500
_BATCH, _EPOCHS, _STEPS = 16, 3, 400  # spaCy's trains for at least so many epochs, and so many steps


def _examples(nlp: Language, train: Labelled) -> list[Example]:
    absent = {label: 0.0 for _, label in train}
    return [Example.from_dict(nlp.make_doc(text), {"cats": absent | {label: 1.0}}) for text, label in train]


def _labels(nlp: Language, texts: list[str]) -> list[str]:
    return [max(doc.cats, key=doc.cats.__getitem__) for doc in nlp.pipe(texts)]


def ours(train: Labelled, texts: list[str]) -> list[str]:
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors"), nlp.add_pipe("oov_textcat")
    examples = _examples(nlp, train)
    nlp.initialize(lambda: examples)
    return _labels(nlp, texts)


def plain(train: Labelled, texts: list[str]) -> list[str]:
    """The model that `spacy init config` gives."""
    fix_random_seed(0)
    nlp = load_model_from_config(init_config(pipeline=["textcat"], silent=True), auto_fill=True)
    examples = _examples(nlp, train)
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(max(_EPOCHS, _STEPS * _BATCH // len(examples))):
        for batch in minibatch(random.sample(examples, len(examples)), _BATCH):
            nlp.update(batch, sgd=optimizer)
    return _labels(nlp, texts)


def tf_idf(train: Labelled, texts: list[str]) -> list[str]:
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=30, max_iter=300))
    return list(model.fit(*zip(*train, strict=True)).predict(texts))


METHODS = {"spaCy's own": plain, "TF-IDF": tf_idf, "spacy-oov, builtin": ours}


def accuracy(method: str, train: Labelled, test: Labelled) -> float:
    guesses = METHODS[method](train, [text for text, _ in test])
    return float(np.mean([guess == label for guess, (_, label) in zip(guesses, test, strict=True)]))


def classifiers(data: Path, out: Path, seeds: int = 3) -> None:
    """Each seed draws other examples. With all of them there is one run."""
    results = Results(out, {"words": _MOST_WORDS, "tested": _MOST_TESTED})
    for name, title in SETS.items():
        splits = classification_data.load(data, name)
        pool, test = (
            [(" ".join(text.split()[:_MOST_WORDS]), label) for text, label in part]
            for part in (splits.train, splits.test[:_MOST_TESTED])
        )
        for size in SIZES:
            for seed in range(seeds if size else 1):
                train = random.Random(seed).sample(pool, size or len(pool))
                for method in METHODS:
                    results.get(f"{title}/{size}/{method}/{seed}", partial(accuracy, method, train, test))


if __name__ == "__main__":
    run(classifiers)
