"""From annotated documents to a trained pipeline, with the config that `patch-config` would give."""

import random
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
from spacy_oov.training.data import CLASSIFIERS
from spacy_oov.training.report import Report, report_on, report_on_cats
from spacy_oov.util.progress import progress

_BATCH = 700  # words
_CHECK_EVERY, _PATIENCE, _MOST_STEPS = 100, 4, 20_000  # steps, checks without a gain, steps
_MOST_HELD_OUT = 1_000  # documents


def add_components(nlp: Language, components: Sequence[str], *, plain: bool) -> list[str]:
    """Untrained ones, after what `nlp` has. Returns their names."""
    config = init_config(lang=nlp.vocab.lang, pipeline=list(components), silent=True)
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


def train(
    nlp: Language,
    components: Sequence[str],
    docs: Sequence[Doc],
    dev: Sequence[Doc] = (),
    seed: int = 0,
    steps: int = 0,
    *,
    plain: bool = False,
) -> list[Report]:
    """Add the components and train them. A classifier learns from `dev` too, once it has been scored on it."""
    nlp.config["system"]["seed"] = seed
    fix_random_seed(seed)
    names, reports = add_components(nlp, components, plain=plain), []
    classifiers = [name for name in names if name in CLASSIFIERS and not plain]
    if networks := [name for name in names if name not in classifiers]:
        reports += _train_networks(nlp, networks, docs, dev, random.Random(seed), steps)
    for name in classifiers:
        reports.append(_train_classifier(nlp, name, docs, dev, seed))
    return reports


def _examples(docs: Sequence[Doc]) -> Iterator[Example]:
    for doc in docs:
        words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
        yield Example(Doc(doc.vocab, words=words, spaces=spaces), doc)


def _train_classifier(nlp: Language, name: str, docs: Sequence[Doc], dev: Sequence[Doc], seed: int) -> Report:
    classifier: Any = nlp.get_pipe(name)
    classifier.initialize(lambda: _examples(docs), nlp=nlp)
    if dev:
        examples = list(_examples(dev))
        list(classifier.pipe(example.predicted for example in examples))
        classifier.update(examples)
        return report_on(name, examples, f"the {len(dev):,} dev texts")
    chances, targets = classifier.unseen_chances(seed)
    cats = (
        [dict(zip(classifier.labels, row, strict=True)) for row in pair] for pair in zip(targets, chances, strict=True)
    )
    return report_on_cats(name, cats, f"{len(targets):,} texts that were left out of a trial run")


def _train_networks(
    nlp: Language, names: list[str], docs: Sequence[Doc], dev: Sequence[Doc], rng: random.Random, steps: int
) -> list[Report]:
    """Some training documents decide when to stop, so that the reported ones have decided nothing."""
    docs, absent = rng.sample(list(docs), len(docs)), {label: 0.0 for doc in docs for label in doc.cats}
    for doc in docs if "textcat" in names else ():
        doc.cats = doc.cats and absent | doc.cats
    size = min(len(docs) // 10, _MOST_HELD_OUT)
    tested_on = f"the {len(dev):,} dev documents" if dev else f"{size:,} held-out documents"
    dev, docs = (dev, docs) if dev else (docs[:size], docs[size:])
    watched, docs = ([], docs) if steps or size < 20 else (docs[:size], docs[size:])
    examples, scored = list(_examples(docs)), [name for name in names if name != "tok2vec"]
    settings = nlp.config.interpolate()["training"]
    made = registry.resolve({key: settings[key] for key in ("optimizer", "batcher")})
    pipes: list[Any] = [nlp.get_pipe(name) for name in names]
    for pipe in pipes:
        pipe.initialize(lambda: examples, nlp=nlp)

    def reports(tested: Sequence[Doc]) -> list[Report]:
        predicted = list(_examples(tested))
        list(nlp.pipe((example.predicted for example in predicted), batch_size=64))
        return [report_on(name, predicted, tested_on) for name in scored]

    def batches() -> Iterator[list[Example]]:
        while True:
            rng.shuffle(examples)
            yield from made["batcher"](examples)

    most = steps or (_MOST_STEPS if watched else 2 * _CHECK_EVERY)
    best: tuple[float, int, list[bytes]] = (-1.0, 0, [])
    with nlp.select_pipes(enable=names):
        for step, batch in enumerate(progress(islice(batches(), most), "training", unit=" steps"), 1):
            nlp.update(batch, drop=settings["dropout"], sgd=made["optimizer"])
            if watched and step % _CHECK_EVERY == 0:
                if (score := sum(report.score for report in reports(watched))) > best[0]:
                    best = score, step, [pipe.model.to_bytes() for pipe in pipes]
                elif step - best[1] >= _PATIENCE * _CHECK_EVERY:
                    break
        for pipe, weights in zip(pipes, best[2], strict=False):
            pipe.model.from_bytes(weights)
        nlp.config["training"]["max_steps"] = best[1] or most
        return reports(dev) if dev else []
