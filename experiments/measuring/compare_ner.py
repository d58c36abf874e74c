"""spaCy's own entity recogniser, on the table alone and with our vectors."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.convert import save_docs
from experiments.datasets.tagging_data import entity_docs, read_tagged
from experiments.measuring.jobs import ENTITIES
from experiments.results import Results, label
from experiments.scoring import span_f1
from experiments.training import trained, variant


def _score(corpus: Path, overrides: dict[str, Any]) -> dict[str, float]:
    """F1 on all entities, and on those with a word that the table lacks."""
    nlp, seconds = trained("ner", corpus, overrides)
    gold = list(DocBin().from_disk(corpus / "test.spacy").get_docs(nlp.vocab))
    guessed = list(nlp.pipe(Doc(nlp.vocab, words=[token.text for token in doc]) for doc in gold))

    def entities(docs: list[Doc], missing: bool) -> set[tuple[int, int, str]]:
        return {
            (entity.start, entity.end, f"{i} {entity.label_}")
            for i, doc in enumerate(docs)
            for entity in doc.ents
            if not missing or any(nlp.vocab.vectors.find(key=token.orth) < 0 for token in entity)
        }

    scores = {
        name: span_f1(entities(guessed, only), entities(gold, only))
        for name, only in (("all", False), ("missing", True))
    }
    return scores | {"seconds": seconds}


def compare_ner(data: Path, out: Path, model: str = "en_core_web_lg", seeds: int = 3, steps: int = 1_000) -> None:
    """Train configs/ner.cfg on BC5CDR and WNUT-17, and test on their dev sets."""
    results = Results(out, {"model": label(model), "steps": steps})
    for name, (train, test) in ENTITIES.items():
        with tempfile.TemporaryDirectory() as folder:
            pool, tested = (entity_docs(read_tagged(asset(data, file)), Vocab()) for file in (train, test))
            size = len(pool) // 10  # the last tenth picks the best model
            for part, docs in {"train": pool[:-size], "dev": pool[-size:], "test": tested}.items():
                save_docs(docs, Path(folder, f"{part}.spacy"))
            for seed in range(seeds):
                for who in ("table", "ours"):
                    overrides = variant("ner", who == "ours", model, seed) | {"training.max_steps": steps}
                    results.get(f"{name}/{who}/{seed}", partial(_score, Path(folder), overrides))


if __name__ == "__main__":
    run(compare_ner)
