"""Corrections in running text, where most words are right."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.running_text import Checked, read_checked
from experiments.datasets.tagging_data import read_tagged
from experiments.results import Results
from experiments.rivals.simple_tools import spell_checked
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline

TEXTS = {
    "EWT": ("tagging/ud-ewt/en_ewt-ud-dev.conllu", "tagging/ud-ewt/en_ewt-ud-test.conllu"),
    "tweets": ("noise/lexnorm-dev.tsv",),
}
_SURE = 0.9


def _proposed(nlp: Language, sentences: Sequence[Checked]) -> list[tuple[str, str, str, float]]:
    """Each token, its right form, our correction or "", and the confidence. Without those that spaCy would cut."""
    docs = nlp.pipe(Doc(nlp.vocab, words=[word for word, _ in sentence]) for sentence in sentences)
    return [
        (word.lower(), right.lower(), (token._.oov_correction or "").lower(), token._.oov_correction_chance)
        for sentence, doc in zip(sentences, docs, strict=True)
        for (word, right), token in zip(sentence, doc, strict=True)
        if right != "?" and len(nlp.tokenizer(word)) == 1
    ]


def precision_and_recall(nlp: Language, sentences: Sequence[Checked]) -> dict[str, float]:
    rows = _proposed(nlp, sentences)
    made = {
        "ours": [ours == right for _, right, ours, _ in rows if ours],
        "sure": [ours == right for _, right, ours, confidence in rows if ours and confidence >= _SURE],
    }
    if nlp.lang == "en":
        made["rival"] = [fixed == right for word, right, _, _ in rows if (fixed := spell_checked(word)) != word]
    wrong = max(sum(word != right for word, right, _, _ in rows), 1)
    figures = {f"{who} precision": sum(found) / max(len(found), 1) for who, found in made.items()}
    return figures | {f"{who} recall": sum(found) / wrong for who, found in made.items()}


def false_corrections(nlp: Language, sentences: Sequence[Checked], missing: set[str]) -> dict[str, float]:
    """The share of the distinct `missing` words that are corrected somewhere."""
    rows = [(word, ours) for word, _, ours, _ in _proposed(nlp, sentences) if word in missing]
    words, changed = {word for word, _ in rows}, {word for word, ours in rows if ours}
    rival = float(np.mean([spell_checked(word) != word for word in words]))
    return {"words": len(words), "ours": len(changed) / len(words), "rival": rival}


def corrections(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and de_core_news_lg."""
    results, path = Results(out, {}), partial(asset, data)

    @cache
    def pipeline(model: str) -> Language:
        nlp = load_pipeline(model, trained=False)
        expand(nlp, revise=["typos"])
        add_context(nlp)
        return nlp

    def measure(model: str, *files: str) -> dict[str, float]:
        return precision_and_recall(pipeline(model), [s for file in files for s in read_checked(path(file))])

    def in_edited_text(model: str) -> dict[str, float]:
        tagged = read_tagged(path("entities/BC5CDR-devel.tsv")) + read_tagged(path("tagging/GENIA-pos/devel.tsv"))
        table = pipeline("en_core_web_lg").vocab.vectors
        words = {word.lower() for sentence in tagged for word, _ in sentence if word.isalpha()}
        return false_corrections(pipeline(model), tagged, {word for word in words if table.find(key=word) < 0})

    for model in ("en_core_web_lg", "builtin"):
        for name, files in TEXTS.items():
            results.get(f"{model}/{name}", partial(measure, model, *files))
        results.get(f"{model}/edited", partial(in_edited_text, model))
    results.get("de_core_news_lg/German", partial(measure, "de_core_news_lg", "noise/german-typos.tsv"))


if __name__ == "__main__":
    run(corrections)
