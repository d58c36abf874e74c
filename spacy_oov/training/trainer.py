"""From annotated documents to a trained pipeline, with the config that `patch-config` would give."""

import random
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import fix_random_seed

from spacy_oov.training.config import patch, read_table_rows
from spacy_oov.training.data import CLASSIFIERS, Dataset
from spacy_oov.training.predictions import tasks_of
from spacy_oov.training.reading.records import SPANS_KEY
from spacy_oov.training.scoring import Scored, score_tasks, scored
from spacy_oov.util.progress import progress

_BATCH = 700  # words
_CHECK_EVERY, _PATIENCE, _MOST_STEPS = 100, 4, 20_000  # steps, checks without a gain, steps
_MOST_HELD_OUT = 1_000  # documents


def add_components(nlp: Language, data: Dataset, *, plain: bool) -> list[str]:
    """Untrained ones, after what `nlp` has. Returns their names."""
    config = init_config(lang=nlp.vocab.lang, pipeline=list(data.components), silent=True)
    if "spancat" in data.components:
        config["components"]["spancat"]["suggester"]["sizes"] = _span_sizes(nlp, data)
    if not plain:
        patch(config)
    elif nlp.vocab.vectors.size:
        read_table_rows(config)
    blocks = config.interpolate()["components"]
    names = [name for name in config["nlp"]["pipeline"] if name != "oov_vectors"]
    for name in names:
        nlp.add_pipe(blocks[name].pop("factory"), name, config=blocks[name])
    batcher = {"@batchers": "spacy.batch_by_words.v1", "size": _BATCH, "tolerance": 0.2, "discard_oversize": False}
    nlp.config["training"]["batcher"] = batcher
    return names


def _span_sizes(nlp: Language, data: Dataset) -> list[int]:
    """In tokens. Only spans of these sizes can be found."""
    docs = (data.doc(example, nlp) for example in data.examples)
    return sorted({len(span) for doc in docs for span in doc.spans.get(SPANS_KEY, ()) if len(span)})


def train(
    nlp: Language,
    data: Dataset,
    dev: Dataset | None = None,
    seed: int = 0,
    steps: int = 0,
    *,
    plain: bool = False,
    for_review: bool = False,
) -> list[Scored]:
    """Add the components and train them. `dev` is only scored. `for_review`, a classifier predicts all of `data`."""
    nlp.config["system"]["seed"] = seed
    fix_random_seed(seed)
    names, results = add_components(nlp, data, plain=plain), []
    classifiers = [name for name in names if name in CLASSIFIERS and not plain]
    if networks := [name for name in names if name not in classifiers]:
        with nlp.select_pipes(enable=networks):
            results += _train_networks(nlp, networks, data, dev, random.Random(seed), steps)
    for name in classifiers:
        results += _train_classifier(nlp, name, data, dev, for_review=for_review)
    return results


def _examples(nlp: Language, data: Dataset, labels: Sequence[str]) -> Iterator[Example]:
    for example in data.examples:
        gold = data.doc(example, nlp, labels)
        yield Example(Doc(nlp.vocab, [token.text for token in gold], [bool(t.whitespace_) for t in gold]), gold)


def _train_classifier(
    nlp: Language, name: str, data: Dataset, dev: Dataset | None, *, for_review: bool
) -> list[Scored]:
    classifier: Any = nlp.get_pipe(name)
    denied = data.labels if name == "textcat_multilabel" else []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Each example of")  # the data has decided
        examples = progress(_examples(nlp, data, denied), "reading the texts", total=len(data.examples))
        classifier.initialize(lambda: examples, nlp=nlp, labels=data.labels)
    chances = classifier.left_out_chances(of_all=for_review)
    task = tasks_of(nlp)[name]
    left_out = [
        task.compare_chances(example, dict(zip(task.labels, chances[example.text].tolist(), strict=True)))
        for example in data.examples
        if example.text in chances and example.labels is not None
    ]
    if dev is None:
        return [scored(task, left_out, "texts, each by a model that had not learned from it")]
    with nlp.select_pipes(enable=name):
        return [result._replace(predictions=left_out) for result in score_tasks(nlp, [task], dev, "dev texts")]


def _train_networks(
    nlp: Language, names: list[str], data: Dataset, dev: Dataset | None, rng: random.Random, steps: int
) -> list[Scored]:
    """Some training documents decide when to stop, so that the reported ones have decided nothing."""
    size, labels = min(len(data.examples) // 10, _MOST_HELD_OUT), data.labels
    tested_on = "dev documents" if dev else "held-out documents"
    dev, data = (dev, data) if dev else data.split(size, rng)
    watched, data = data.split(0 if steps or size < 20 else size, rng)
    examples = list(_examples(nlp, data, labels))
    settings = nlp.config.interpolate()["training"]
    made = registry.resolve({key: settings[key] for key in ("optimizer", "batcher")})
    pipes: list[Any] = [nlp.get_pipe(name) for name in names]
    for pipe in pipes:
        pipe.initialize(lambda: examples, nlp=nlp)
    tasks = list(tasks_of(nlp).values())

    def batches() -> Iterator[list[Example]]:
        while True:
            rng.shuffle(examples)
            yield from made["batcher"](examples)

    most = steps or (_MOST_STEPS if watched.examples else 2 * _CHECK_EVERY)
    best: tuple[float, int, list[bytes]] = (-1.0, 0, [])
    for step, batch in enumerate(progress(islice(batches(), most), "training", unit=" steps"), 1):
        nlp.update(batch, drop=settings["dropout"], sgd=made["optimizer"])
        if watched.examples and step % _CHECK_EVERY == 0:
            if (score := sum(result.report.score for result in score_tasks(nlp, tasks, watched, ""))) > best[0]:
                best = score, step, [pipe.model.to_bytes() for pipe in pipes]
            elif step - best[1] >= _PATIENCE * _CHECK_EVERY:
                break
    for pipe, weights in zip(pipes, best[2], strict=False):
        pipe.model.from_bytes(weights)
    nlp.config["training"]["max_steps"] = best[1] or most
    return score_tasks(nlp, tasks, dev, tested_on)
