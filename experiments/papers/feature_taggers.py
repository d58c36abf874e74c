"""Larochelle and Bengio's three taggers: their Tables 1 and 2, and the curve over training-set size."""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.convert import save_docs, tagged_docs
from experiments.datasets.tagging_data import Sentence, read_tagged, wsj_sample
from experiments.results import Results, label
from experiments.rivals.log_linear import train_log_linear
from experiments.training import predicted_tags, trained

AFFIXES = {"basic": [4], "extended": [1, 2, 3, 4, 5]}
NETWORKS: dict[str, dict[str, Any]] = {
    "NNet-Table": {"vars.affixes": [], "vars.width": 20, "vars.shape_flags": False},
    "NNet-Func, basic": {"vars.affixes": AFFIXES["basic"], "vars.width": 20},
    "NNet-Func, extended": {},
}
CURVE = ("NNet-Table", "Log-Lin, basic", "NNet-Func, basic")
_PROBES = "will the and was it 30 Mr. up its new We seven caused researchers make England Italian Friday December"


def measure(
    method: str, seed: int, train: Sequence[Sentence], dev: Sequence[Sentence], test: Sequence[Sentence]
) -> dict[str, Any]:
    """Error rates. A new word is one seen under three times in training, so that it has no feature of its own."""
    counts = Counter(word for sentence in train for word, _ in sentence)
    result: dict[str, Any] = {"train_tokens": counts.total()}
    if method in NETWORKS:
        with tempfile.TemporaryDirectory() as folder:
            save_docs(tagged_docs(train, Vocab()), Path(folder, "train.spacy"))
            save_docs(tagged_docs(dev, Vocab()), Path(folder, "dev.spacy"))
            # A small training set gets more passes, not fewer updates.
            epochs = int(np.clip(round(1.2e6 / counts.total()), 6, 24))
            nlp, _ = trained(
                "nnet_func", Path(folder), NETWORKS[method] | {"system.seed": seed, "training.max_epochs": epochs}
            )
        guesses = predicted_tags(nlp, test)
        if method == "NNet-Func, extended" and seed == 0:
            result["neighbours"] = _neighbours(nlp, [word for word, count in counts.items() if count >= 3])
    else:
        guesses = train_log_linear(train, dev, AFFIXES[method.split()[-1]])(test)
    wrong = np.array([tag for sentence in test for _, tag in sentence]) != np.array(guesses)
    new = np.array([counts[word] < 3 for sentence in test for word, _ in sentence])
    return result | {"all": wrong.mean(), "new": wrong[new].sum() / max(new.sum(), 1), "new_share": new.mean()}


def _neighbours(nlp: Language, words: list[str]) -> dict[str, list[str]]:
    tagger: Any = nlp.get_pipe("tagger")
    embed = next(node for node in tagger.model.walk() if node.name == "feature_embed")
    (vectors,) = embed.predict([Doc(nlp.vocab, words=words)])
    return {
        probe: [words[i] for i in np.argsort(np.linalg.norm(vectors - vectors[words.index(probe)], axis=1))[1:6]]
        for probe in _PROBES.split()
        if probe in words
    }


def feature_taggers(data: Path, out: Path, train: str, dev: str, test: str, seeds: int = 3, wsj: bool = True) -> None:
    """Run the three taggers on TRAIN, DEV and TEST, and on nltk's WSJ sample."""
    results = Results(out, {"files": [*map(label, (train, dev, test))]})
    corpora = {"main": [read_tagged(asset(data, name)) for name in (train, dev, test)]}
    corpora |= {"wsj": wsj_sample()} if wsj else {}
    for name, parts in corpora.items():
        for method in (*NETWORKS, "Log-Lin, basic", "Log-Lin, extended"):
            for seed in range(seeds if method in NETWORKS else 1):
                results.get(f"{name}/{method}/{seed}", partial(measure, method, seed, *parts))
    sentences, *held_out = corpora["main"]
    shuffled = random.Random(0).sample(sentences, len(sentences))
    for share in (16, 8, 4, 2):
        for method in CURVE:
            part = shuffled[: max(len(shuffled) // share, 10)]
            results.get(f"curve/{method}/{share}", partial(measure, method, 0, part, *held_out))


if __name__ == "__main__":
    run(feature_taggers)
