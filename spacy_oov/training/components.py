"""The untrained components for a set of examples. Each has its own embedding layers, so that it can stand anywhere."""

import copy
from itertools import count
from typing import Any

from spacy.cli.init_config import init_config
from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.training.config import patch, read_table_rows
from spacy_oov.training.data import TOKEN_ATTRIBUTES, Dataset
from spacy_oov.training.predictions import tasks_of
from spacy_oov.training.reading.records import SPANS_KEY

Blocks = dict[str, dict[str, Any]]  # a component's name -> its config, with its factory


def blocks_for(nlp: Language, data: Dataset, *, plain: bool) -> Blocks:
    """In the order of `data.components`, under names that `nlp` does not have yet."""
    present = {task.component: name for name, task in tasks_of(nlp).items()}
    for kind in (kind for kind in data.components if kind in present and kind in (*TOKEN_ATTRIBUTES, "spancat")):
        raise InputError(f"MODEL has a {kind} already, and a document holds only one's results. Leave out --keep.")
    config = init_config(lang=nlp.vocab.lang, pipeline=list(data.components), silent=True)
    if "spancat" in data.components:
        config["components"]["spancat"]["suggester"]["sizes"] = _span_sizes(nlp, data)
    if not plain:
        patch(config)
    elif nlp.vocab.vectors.size:
        read_table_rows(config)
    made = config.interpolate()["components"]
    blocks = {}
    for kind in data.components:
        block = dict(made[kind])
        if "Listener" in block.get("model", {}).get("tok2vec", {}).get("@architectures", ""):
            block["model"]["tok2vec"] = copy.deepcopy(made["tok2vec"]["model"])
        if kind == "ner" and not plain:
            block = {"factory": "oov_ner", "model": block["model"]}
        names = (kind if number == 1 else f"{kind}_{number}" for number in count(1))
        blocks[next(name for name in names if name not in nlp.component_names)] = block
    return blocks


def add_anew(nlp: Language, blocks: Blocks) -> list[Any]:
    """In the place of any earlier ones."""
    pipes = []
    for name, block in blocks.items():
        if name in nlp.component_names:
            nlp.remove_pipe(name)
        config = {key: value for key, value in block.items() if key != "factory"}
        pipes.append(nlp.add_pipe(block["factory"], name, config=copy.deepcopy(config)))
    return pipes


def _span_sizes(nlp: Language, data: Dataset) -> list[int]:
    """In tokens. Only spans of these sizes can be found."""
    docs = (data.doc(example, nlp) for example in data.examples)
    return sorted({len(span) for doc in docs for span in doc.spans.get(SPANS_KEY, ()) if len(span)})
