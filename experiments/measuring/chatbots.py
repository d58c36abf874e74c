"""The classifier on real chatbots' traffic and on Banking77, beside TF-IDF and a sentence encoder."""

import random
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from spacy.language import Language

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_intents
from experiments.results import Results
from experiments.rivals import text_encoders
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.training.classifier.component import doc_features
from spacy_oov.training.classifier.features import Features
from spacy_oov.training.classifier.model import Classifier, learn, name_of
from spacy_oov.training.classifier.ridge import Examples
from spacy_oov.util.arrays import Array

Labelled = list[tuple[str, str]]
Method = Callable[[Labelled, list[str], list[str]], Array]  # examples, labels, test texts -> their chances
SETS = {"SOFMattress": ("sofmattress", 0), "Powerplay11": ("powerplay11", 0)}  # and the examples of each, or all
SETS |= {"Banking77, five each": ("banking77", 5), "Banking77": ("banking77", 0)}


@cache
def _pipeline() -> Language:
    expand(nlp := load_pipeline("builtin"))
    return nlp


def _ours(texts: Sequence[str]) -> Features:
    return doc_features(list(map(_pipeline().make_doc, texts)))


def _encoded(texts: Sequence[str]) -> Features:
    vectors = text_encoders.sentence_encoder()(texts)
    return Features(vectors, np.zeros((len(vectors), 1), dtype=np.float32), _ours(texts).counts)


def with_our_head(
    read: Callable[[Sequence[str]], Features], train: Labelled, labels: list[str], test: list[str]
) -> Array:
    targets = np.array([[label == own for label in labels] for _, own in train], dtype=np.float32)
    start, examples = (
        Classifier(labels, True, "", np.zeros(0), [], np.zeros(0)),
        Examples.of(read([t for t, _ in train]), targets),
    )
    classifier, _ = learn(start, examples, read(list(map(name_of, labels))))
    return classifier.chances(classifier.scores(read(test)))


def by_letters(train: Labelled, labels: list[str], test: list[str]) -> Array:
    encode = text_encoders.letter_tfidf(texts := [text for text, _ in train])
    model = LogisticRegression(C=100, max_iter=300).fit(encode(texts), [label for _, label in train])
    return np.asarray(model.predict_proba(encode(test)))


def scores(method: Method, train: Labelled, test: Labelled, most: int) -> dict[str, float]:
    """Accuracy on the texts that have a trained label, and how well the best score tells them from the rest."""
    labels, shuffled = sorted({label for _, label in train}), random.Random(0).sample(train, len(train))
    train = [item for label in labels for item in [item for item in shuffled if item[1] == label][: most or None]]
    chances, truth = method(train, labels, [text for text, _ in test]), np.array([label for _, label in test])
    is_known = np.isin(truth, labels)
    found = {"right": float(np.mean((np.array(labels)[chances.argmax(axis=1)] == truth)[is_known]))}
    return found if is_known.all() else found | {"rejects": roc_auc_score(is_known, chances.max(axis=1))}


def chatbots(data: Path, out: Path) -> None:
    """Needs the rivals."""
    results = Results(out, {})
    methods: dict[str, Method] = {
        "Letter TF-IDF and logistic regression": by_letters,
        "spacy-oov, builtin": partial(with_our_head, _ours),
        f"{text_encoders.MINILM} with our head": partial(with_our_head, _encoded),
    }
    for who, method in methods.items():
        for name, (stem, most) in SETS.items():
            train, test = (read_intents(asset(data, f"intents/{stem}-{part}.csv")) for part in ("train", "test"))
            results.get(f"{who}/{name}", partial(scores, method, train, test, most))


if __name__ == "__main__":
    run(chatbots)
