"""From annotated documents to a trained pipeline, with the config that `patch-config` would give."""

import random
import warnings
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import fix_random_seed

from spacy_oov.pipeline.context.annotation import expanded
from spacy_oov.training.classifier.component import OOVTextcat
from spacy_oov.training.components import add_anew, blocks_for
from spacy_oov.training.data import Dataset
from spacy_oov.training.networks import BATCH, Networks
from spacy_oov.training.predictions import tasks_of
from spacy_oov.training.scoring import Scored, score_tasks, scored
from spacy_oov.util.progress import progress

_RECOGNISER_DROPOUT = 0.35  # spaCy's 0.1 suits more labels than most people have


def train(
    nlp: Language,
    data: Dataset,
    dev: Dataset | None = None,
    seed: int = 0,
    steps: int = 0,
    *,
    plain: bool = False,
    for_review: bool = False,
    is_scored: bool = True,
) -> tuple[list[Scored], list[str]]:
    """Add the components and train them. Returns their scores, and the texts that they have learned.

    `dev` is only scored. `for_review`, all of `data` is predicted. Unless it `is_scored`, no part of it is held out.
    """
    nlp.config["system"]["seed"] = seed
    batcher = {"@batchers": "spacy.batch_by_words.v1", "size": BATCH, "tolerance": 0.2, "discard_oversize": False}
    optimizer = spacy.blank(nlp.vocab.lang).config["training"]["optimizer"]
    nlp.config["training"] |= {"batcher": batcher, "optimizer": optimizer}
    fix_random_seed(seed)
    blocks = blocks_for(nlp, data, plain=plain)
    if any(block["factory"] == "oov_ner" for block in blocks.values()):
        nlp.config["training"]["dropout"] = _RECOGNISER_DROPOUT
    classifiers = {name: block for name, block in blocks.items() if block["factory"].startswith("oov_textcat")}
    others = {name: block for name, block in blocks.items() if name not in classifiers}
    results: list[Scored] = []
    learned = data.examples
    if others:
        networks = Networks(nlp, others, data, random.Random(seed), steps)
        results, learned = networks.train(dev, for_review=for_review, is_scored=is_scored)
    add_anew(nlp, classifiers)
    for name in classifiers:
        results += _train_classifier(nlp, name, data, dev, for_review=for_review)
        learned = data.examples
    if not plain:
        _require_fit(nlp, list(blocks))
    rows = {example.row for example in learned}
    return results, [example.text for example in data.examples if example.row in rows]


def _require_fit(nlp: Language, names: list[str]) -> None:
    key = expanded(nlp.vocab.vectors).embedder.fit_key
    pipes: list[Any] = [nlp.get_pipe(name) for name in names]
    for pipe in pipes:
        if isinstance(pipe, OOVTextcat):
            pipe.require_fit(key)
        for node in pipe.model.walk() if pipe.model else ():
            if "fit" in node.attrs:
                node.attrs["required_fit"] = key


def _train_classifier(
    nlp: Language, name: str, data: Dataset, dev: Dataset | None, *, for_review: bool
) -> list[Scored]:
    classifier: Any = nlp.get_pipe(name)
    denied = data.labels if "textcat_multilabel" in data.components else []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Each example of")  # the data has decided
        examples = progress(data.spacy_examples(nlp, denied), "reading the texts", total=len(data.examples))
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
