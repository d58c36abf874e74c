"""Try other values for the classifier's kernel, one at a time, on dev splits. No test set is read."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score
from spacy.language import Language

from experiments.assets import asset
from experiments.command import run
from experiments.datasets import classification_data
from experiments.datasets.job_data import read_intents
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.training.classifier.component import doc_features
from spacy_oov.training.classifier.features import Features
from spacy_oov.training.classifier.model import Classifier, learn, name_of
from spacy_oov.training.classifier.ridge import Examples, Kernel
from spacy_oov.util.arrays import Array

Labelled = list[tuple[str, str]]


class Task(NamedTuple):
    name: str
    labels: list[str]
    examples: Examples
    names: Features
    dev: Features
    truth: Array  # per dev text: its label's place, or -1 if training lacks that label


def splits(data: Path) -> Iterator[tuple[str, Labelled, Labelled]]:
    """Of the intents, a fifth of the classes is left out of training, to be rejected."""
    for name, most in (("sofmattress", 5), ("powerplay11", 5), ("banking77", 5), ("banking77", 20)):
        items = read_intents(asset(data, f"intents/{name}-train.csv"))
        for seed in range(1 if name == "banking77" else 4):
            rng, labels = random.Random(seed), sorted({label for _, label in items})
            shuffled, kept = rng.sample(items, len(items)), rng.sample(labels, len(labels) * 4 // 5)
            train = [item for label in kept for item in [item for item in shuffled if item[1] == label][:most]]
            yield f"{name}, {most} each", train, [item for item in shuffled if item not in train][:2_000]
    for name in ("sst2", "ohsumed", "bbc", "imdb"):
        found = classification_data.load(data, name)
        for size in (100, 1_000):
            yield f"{name}, {size}", found.train[:size], found.dev[:800]


def task(nlp: Language, name: str, train: Labelled, dev: Labelled) -> Task:
    labels = sorted({label for _, label in train})
    seen, names, unseen = (
        doc_features(list(map(nlp.make_doc, texts)))
        for texts in ([text for text, _ in train], map(name_of, labels), [text for text, _ in dev])
    )
    targets = np.array([[label == own for label in labels] for _, own in train], dtype=np.float32)
    truth = np.array([labels.index(label) if label in labels else -1 for _, label in dev])
    return Task(name, labels, Examples.of(seen, targets), names, unseen, truth)


def scored(tasks: list[Task], kernel: Kernel) -> str:
    right, rejects = dict[str, list[float]](), []
    for name, labels, examples, names, dev, truth in tasks:
        classifier, _ = learn(Classifier(labels, True, "", np.zeros(0), [], np.zeros(0)), examples, names, 0, kernel)
        chances = classifier.chances(classifier.scores(dev))
        right.setdefault(name, []).append(np.mean((chances.argmax(axis=1) == truth)[truth >= 0]))
        rejects += [roc_auc_score(truth >= 0, chances.max(axis=1))] if "each" in name else []
    means = [np.mean(values) for values in right.values()]
    return f"mean {np.mean(means):.4f}, rejects {np.mean(rejects):.3f}: " + " ".join(f"{x:.3f}" for x in means)


def tune_classifier(data: Path, model: str = "builtin") -> None:
    expand(nlp := load_pipeline(model, trained=False))
    tasks = [task(nlp, *split) for split in splits(data)]
    print("; ".join(dict.fromkeys(item.name for item in tasks)))
    print("as it is:", scored(tasks, Kernel()))
    for name, value in Kernel()._asdict().items():
        for factor in (0.5, 2):
            print(f"{name} = {value * factor}:", scored(tasks, Kernel()._replace(**{name: value * factor})), flush=True)


if __name__ == "__main__":
    run(tune_classifier)
