"""Learning curves for spaCy's own text classifier, tagger and entity recogniser, with and without vectors."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam
from typer import Option

from experiments.assets import asset
from experiments.command import run
from experiments.job_data import read_intents
from experiments.results import TRAINING, Results
from experiments.training import config_file
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.training.tagged import entity_docs, read_entities, read_tagged

SIZES = {"100": 100, "1000": 1_000, "all": None}
SETUPS = ("no vectors", "en_core_web_lg", "en_core_web_lg with spacy-oov", "builtin")
_STEPS = {"100": 80, "1000": 200, "all": 400}
_MOST_SCORED = 1_000
_LEARN_RATE = 0.004  # at first; it falls to 0


@dataclass(frozen=True)
class Task:
    score: str
    batch: int  # texts
    train: str
    test: str


TASKS = {
    "textcat": Task("cats_micro_f", 48, "intents/banking77-train.csv", "intents/banking77-test.csv"),
    "tagger": Task("tag_acc", 24, "tagging/ud-ewt/en_ewt-ud-train.conllu", "tagging/ud-ewt/en_ewt-ud-test.conllu"),
    "ner": Task("ents_f", 12, "entities/BC5CDR-train.tsv", "entities/BC5CDR-devel.tsv"),
}


def _gold(task: str, path: Path, nlp: Language) -> list[Doc]:
    """In one fixed random order."""
    if task == "ner":
        docs = entity_docs(read_entities(path), nlp.vocab)
    elif task == "tagger":
        docs = [Doc(nlp.vocab, words=[w for w, _ in s], tags=[tag for _, tag in s]) for s in read_tagged(path)]
    else:
        questions = read_intents(path)
        docs, intents = [nlp.make_doc(text) for text, _ in questions], sorted({intent for _, intent in questions})
        for doc, (_, own) in zip(docs, questions, strict=True):
            doc.cats = {intent: float(intent == own) for intent in intents}
    return random.Random(0).sample(docs, len(docs))


def _example(gold: Doc) -> Example:
    return Example(Doc(gold.vocab, [token.text for token in gold], [bool(t.whitespace_) for t in gold]), gold)


@lru_cache(maxsize=1)
def _base(setup: str) -> Language:
    """Its vocab serves all the models of a setup."""
    nlp = spacy.blank("en") if setup == "no vectors" else load_pipeline(setup.split()[0], trained=False)
    if setup in SETUPS[2:]:
        nlp.add_pipe("oov_vectors")
    return nlp


def _trained_score(task: str, setup: str, train: list[Doc], test: list[Doc], steps: int, seed: int) -> float:
    is_ours = setup in SETUPS[2:]
    overrides: dict[str, Any] = {} if is_ours else {"vars.static_vectors": setup != "no vectors"}
    config = spacy.util.load_config(config_file(task, ours=is_ours), overrides, interpolate=True)["components"][task]
    if not is_ours:
        config["model"]["tok2vec"]["embed"]["@architectures"] = "spacy.MultiHashEmbed.v2"
    if task == "textcat" and not is_ours:
        config["model"]["linear_model"]["length"] = 4_096  # enough for these questions, and far quicker
    fix_random_seed(seed)
    nlp, examples, rng = spacy.blank("en", vocab=_base(setup).vocab), list(map(_example, train)), random.Random(seed)
    component: Any = nlp.add_pipe(config.pop("factory"), config=config)
    component.initialize(lambda: examples, nlp=nlp)

    def endless() -> Iterator[Example]:
        while True:
            yield from rng.sample(examples, len(examples))

    optimizer, scored = Adam(use_averages=False), list(map(_example, test))
    for step, batch in enumerate(islice(minibatch(endless(), TASKS[task].batch), steps)):
        optimizer.learn_rate = _LEARN_RATE * (1 - step / steps)
        nlp.update(batch, drop=0.1, sgd=optimizer)
    for example, doc in zip(scored, component.pipe(example.predicted for example in scored), strict=True):
        example.predicted = doc
    return float(component.score(scored)[TASKS[task].score])


def few_labels(
    data: Path,
    out: Path,
    seeds: int = 3,
    tasks: Annotated[list[str] | None, Option("--task", help="By default textcat, tagger and ner.")] = None,
) -> None:
    """The last tenth of each training file is never trained on."""
    results = Results(out, {"steps": _STEPS}, uses=TRAINING)
    docs = cache(lambda setup, task, name: _gold(task, asset(data, name), _base(setup)))

    def measure(task: str, setup: str, size: str, seed: int) -> float:
        pool = docs(setup, task, TASKS[task].train)
        pool = pool[: -len(pool) // 10]
        train = random.Random(seed).sample(pool, min(SIZES[size] or len(pool), len(pool)))
        test = docs(setup, task, TASKS[task].test)[:_MOST_SCORED]
        return _trained_score(task, setup, train, test, _STEPS[size], seed)

    for setup in SETUPS:
        docs.cache_clear()
        for task in tasks or TASKS:
            for seed in range(seeds):
                for size in SIZES:
                    results.get(f"{task}/{setup}/{size}/{seed}", partial(measure, task, setup, size, seed))


if __name__ == "__main__":
    run(few_labels)
