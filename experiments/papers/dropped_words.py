"""The ALIGN paper's Table 3: text classifiers after a share of the vocabulary is dropped from the table."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Adam, fix_random_seed, set_dropout_rate
from typer import Option

from experiments.command import run
from experiments.datasets import classification_data
from experiments.results import Results, label
from experiments.rivals.single_evidence import alone
from spacy_oov.cli.reports.evaluation import lookup
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.table.spacy_tables import spacy_vectors, table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.training.architectures.conv_lstm import ConvLSTMClassifier
from spacy_oov.util.arrays import Array, lengths_of
from spacy_oov.util.text import fold
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.stages.inducer import Inducer

CAPS = {"length": 512, "train": 12_000, "dev": 600, "test": 8_000, "tokens": 5_000_000, "epochs": 8}
DROPPED = (0, 20, 40)
ROWS = ("table", "ALIGN", "ours", "with recent")  # the recent pack is a second table, with most of the dropped words
DATA_SETS = ("ohsumed", "bbc", "sst2", "pl05", "pl04", "imdb", "20news")

_BATCH = 24
_STEPS = 8  # of the LSTM, over a text of average length
_CHECKS = 5  # of the dev set, which picks the checkpoint that is tested


@dataclass(frozen=True)
class Task:
    train: list[Doc]
    dev: list[Doc]
    test: list[Doc]
    labels: dict[str, Array]  # per split: one-hot rows
    words: list[str]

    @classmethod
    def load(cls, data: Path, name: str, lang: str) -> "Task":
        splits, nlp = classification_data.load(data, name), spacy.blank(lang)
        classes = np.array(splits.labels)
        docs, labels = {}, {}
        for part in ("train", "dev", "test"):
            texts, names = zip(*getattr(splits, part)[: CAPS[part]], strict=True)
            tokens = ([t.text for t in nlp.make_doc(text[: 8 * CAPS["length"]])[: CAPS["length"]]] for text in texts)
            docs[part] = [Doc(nlp.vocab, words=words) for words in tokens]
            labels[part] = (np.array(names)[:, None] == classes).astype(np.float32)
        words = sorted({token.text for part in docs.values() for doc in part for token in doc})
        return cls(**docs, labels=labels, words=words)


def accuracy(task: Task, vectors: Array, seed: int) -> float:
    """Train the paper's classifier on frozen `vectors`, one per word of the task, and test it."""
    vocab = task.train[0].vocab
    vectors = vectors / np.median(lengths_of(vectors[vectors.any(axis=1)]))  # so that one learning rate suits any table
    vocab.vectors = spacy_vectors(Table(task.words, np.arange(len(task.words)), vectors), vocab.strings, None)
    fix_random_seed(seed)
    tokens = sum(map(len, task.train))
    model = ConvLSTMClassifier(
        pool=max(tokens // len(task.train) // _STEPS, 4), max_length=CAPS["length"], induced=False
    )
    model.initialize(X=task.train[:8], Y=task.labels["train"][:8])
    set_dropout_rate(model, 0.2)

    def score(docs: Sequence[Doc], labels: Array) -> float:
        guesses = np.concatenate([model.predict(list(docs[i : i + 128])) for i in range(0, len(docs), 128)])
        return float(np.mean(guesses.argmax(axis=1) == labels.argmax(axis=1)))

    epochs = min(CAPS["epochs"], CAPS["tokens"] / tokens)
    steps = max(int(epochs * len(task.train) / _BATCH), _CHECKS)
    rng, optimizer = np.random.default_rng(seed), Adam(use_averages=False)
    order = np.concatenate([rng.permutation(len(task.train)) for _ in range(steps * _BATCH // len(task.train) + 1)])
    best, weights = -1.0, b""
    for step, batch in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH), 1):
        optimizer.learn_rate = 0.005 * min(1, 2 * (1 - (step - 1) / steps))
        guesses, backprop = model.begin_update([task.train[i] for i in batch])
        backprop((guesses - task.labels["train"][batch]) / _BATCH)
        model.finish_update(optimizer)
        if (
            (steps - step) % (steps // _CHECKS) == 0
            and step > 1
            and (dev := score(task.dev, task.labels["dev"])) >= best
        ):
            best, weights = dev, model.to_bytes()
    model.from_bytes(weights)
    return score(task.test, task.labels["test"])


def dropped_words(
    data: Path,
    out: Path,
    names: Annotated[list[str] | None, Option("--data-set", help="By default, the paper's seven.")] = None,
    model: str = "en_core_web_lg",
    seeds: int = 3,
    shares: Annotated[list[int] | None, Option("--share", help="In percent. By default 0, 20 and 40.")] = None,
    rows: Annotated[list[str] | None, Option("--row", help="By default, all four.")] = None,
) -> None:
    """Each data set has one random draw of dropped words per share, which all rows and seeds use."""
    results = Results(out, {"model": label(model), "caps": CAPS})
    nlp = load_pipeline(model, trained=False)
    full = table_of(nlp)

    @cache
    def task_of(name: str) -> Task:
        return Task.load(data, name, nlp.vocab.lang)

    @lru_cache(maxsize=2)
    def inducer_of(name: str, share: int, recent: bool) -> tuple[Table, Inducer]:
        forms = sorted({fold(word) for word in task_of(name).words}) if share else []
        table = without(full, random.Random(share).sample(forms, len(forms) * share // 100)) if share else full
        return table, Inducer(FitInputs(nlp.vocab.lang, recent=recent).learn(table), table.data)

    def measure(name: str, share: int, row: str, seed: int) -> float:
        words, (table, inducer) = task_of(name).words, inducer_of(name if share else "", share, row == "with recent")
        vectors = lookup(table)(words)
        missing = np.flatnonzero(~vectors.any(axis=1))
        if row != "table":
            fill = alone(inducer, "align") if row == "ALIGN" else lambda words: inducer.induce(words).vectors
            vectors[missing] = fill([words[i] for i in missing])
        return accuracy(task_of(name), vectors, seed)

    for share in shares or DROPPED:
        for name in names or DATA_SETS:
            for row in rows or ROWS:
                for seed in range(seeds):
                    results.get(f"{label(name)}/{share}/{row}/{seed}", partial(measure, name, share, row, seed))


if __name__ == "__main__":
    run(dropped_words)
