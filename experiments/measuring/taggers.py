"""spaCy's tagger and entity recogniser as a user would train them, on the table alone and after `patch-config`."""

import io
import random
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from spacy.cli.init_config import init_config
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.vocab import Vocab

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.tagging_data import entity_docs, read_tagged, tagged_docs
from experiments.results import Results
from spacy_oov.training.config import patch, read_table_rows

# The training and dev files, the number of sentences (0 for all), and the steps.
TASKS = {
    "EWT, tag accuracy": ("tagging/ud-ewt/en_ewt-ud-train.conllu", "tagging/ud-ewt/en_ewt-ud-dev.conllu", 100, 150),
    "BC5CDR (medical), F1": ("entities/BC5CDR-train.tsv", "entities/BC5CDR-devel.tsv", 100, 150),
    "WNUT-17 (social media), F1": ("entities/wnut17train.conll", "entities/emerging.dev.conll", 0, 600),
}
WITH_CORPUS = "builtin, with a corpus"  # of all the training sentences, without their labels
_BATCH, _MOST_SCORED = 700, 1_300  # words; sentences


def score(data: Path, task: str, who: str, seed: int) -> float:
    """Of the last model, so that no dev set has picked it. `who` is "table", or the model whose table we expand."""
    *files, size, steps = TASKS[task]
    pool, dev = (_docs(asset(data, str(name))) for name in files)
    docs = random.Random(seed).sample(pool, size or len(pool))
    if who == WITH_CORPUS:
        return trained_score(docs, dev, "builtin", steps, seed, is_ours=True, corpus=[doc.text for doc in pool])
    return trained_score(docs, dev, "en_core_web_lg" if who == "table" else who, steps, seed, is_ours=who != "table")


def trained_score(
    docs: list[Doc],
    dev: list[Doc],
    model: str,
    steps: int,
    seed: int,
    *,
    is_ours: bool,
    lang: str = "en",
    corpus: Sequence[str] = (),
) -> float:
    pipe = "tagger" if docs[0][0].tag else "ner"
    config = init_config(lang=lang, pipeline=[pipe], silent=True)
    if is_ours:
        patch(config, model)
    else:
        config["paths"]["vectors"] = model
        read_table_rows(config)
    config["system"]["seed"] = seed
    config["training"] |= {"max_steps": steps, "eval_frequency": steps}
    config["training"]["batcher"]["size"] |= {"start": _BATCH, "stop": _BATCH}
    with tempfile.TemporaryDirectory() as folder:
        for part, chosen in (("train", docs), ("dev", docs[:20])):
            config["paths"][part] = f"{folder}/{part}.spacy"
            DocBin(docs=chosen).to_disk(config["paths"][part])
        if corpus:
            Path(folder, "corpus.txt").write_text("\n".join(corpus), "utf8")
            config["initialize"]["components"]["oov_vectors"] = {"corpus": f"{folder}/corpus.txt"}
        train(nlp := init_nlp(config), Path(folder), stdout=io.StringIO())
    examples = [Example(Doc(nlp.vocab, [token.text for token in gold]), gold) for gold in dev[:_MOST_SCORED]]
    return float(nlp.evaluate(examples)["tag_acc" if pipe == "tagger" else "ents_f"])


def _docs(path: Path) -> list[Doc]:
    if path.suffix == ".conllu":
        return tagged_docs(read_tagged(path), Vocab())
    return entity_docs(read_tagged(path), Vocab())


def taggers(data: Path, out: Path, seeds: int = 3) -> None:
    results = Results(out, {"tasks": {name: task[2:] for name, task in TASKS.items()}})
    for seed in range(seeds):
        for task in TASKS:
            for who in ("table", "builtin", "en_core_web_lg"):
                results.get(f"{task}/{who}/{seed}", partial(score, data, task, who, seed))
        task = "BC5CDR (medical), F1"
        results.get(f"{task}/{WITH_CORPUS}/{seed}", partial(score, data, task, WITH_CORPUS, seed))


if __name__ == "__main__":
    run(taggers)
