"""spaCy's own tagger, on the table alone and with induced vectors."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from spacy.tokens import DocBin
from typer import Option

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.tagging_data import Sentence, read_tagged
from experiments.results import Results, label
from experiments.training import predicted_tags, trained, variant


def _tagger(corpus: Path, overrides: dict[str, Any], others: Mapping[str, Sequence[Sentence]]) -> dict[str, Any]:
    nlp, seconds = trained("tagger", corpus, overrides)
    own = {
        part: [
            [(token.text, token.tag_) for token in doc]
            for doc in DocBin().from_disk(corpus / f"{part}.spacy").get_docs(nlp.vocab)
        ]
        for part in ("dev", "test")
    }
    result: dict[str, Any] = {"seconds": seconds}
    for name, sentences in (own | dict(others)).items():
        tags = np.array([[tag for sentence in sentences for _, tag in sentence], predicted_tags(nlp, sentences)])
        # Corpora disagree on whether the name of a gene or a product is a proper noun.
        right, nearly = np.equal(*tags), np.equal(*np.char.replace(tags, "NNP", "NN"))
        missing = np.array([nlp.vocab.vectors.find(key=word) < 0 for sentence in sentences for word, _ in sentence])
        result[name] = {
            "all": right.mean(),
            "missing": right[missing].sum() / max(missing.sum(), 1),
            "missing_nouns_merged": nearly[missing].sum() / max(missing.sum(), 1),
            "missing_tokens": missing.sum(),
        }
    return result


def compare_tagger(
    corpus: Path,
    data: Path,
    out: Path,
    model: str = "en_core_web_lg",
    seeds: int = 3,
    steps: Annotated[int, Option(help="0 keeps the config's.")] = 0,
    other_test: Annotated[str, Option(help="An out-of-domain test file.")] = "",
) -> None:
    """Train configs/tagger.cfg on the .spacy files in CORPUS."""
    results = Results(
        out,
        {
            "model": label(model),
            "corpus": label(str(corpus)),
            "steps": steps,
            "other": other_test and label(other_test),
        },
    )
    others = {"other": read_tagged(asset(data, other_test))} if other_test else {}
    for seed in range(seeds):
        for name in ("table", "ours"):
            overrides = variant("tagger", name == "ours", model, seed)
            overrides |= {"training.max_steps": steps} if steps else {}
            results.get(f"{name}/{seed}", partial(_tagger, corpus, overrides, others))


if __name__ == "__main__":
    run(compare_tagger)
