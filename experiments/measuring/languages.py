"""Word similarity, accents, false corrections and a tagger in other languages, on their `_md` pipelines."""

import random
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from anyascii import anyascii
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.tagging_data import read_tagged, tagged_docs
from experiments.measuring.jobs import text_vectors
from experiments.measuring.taggers import trained_score
from experiments.results import Results
from experiments.scoring import correlations
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline

MODELS = {"de": "de_core_news_md", "fr": "fr_core_news_md", "pl": "pl_core_news_md", "zh": "zh_core_web_md"}


@cache
def _pipeline(lang: str) -> Language:
    expand(nlp := load_pipeline(MODELS[lang], trained=False), revise=True)
    add_context(nlp)
    return nlp


def similarity(lang: str, path: Path) -> dict[str, float]:
    pairs, plain = {"": read_pairs(path)}, load_pipeline(MODELS[lang], trained=False)
    methods = {"table": partial(text_vectors, plain), "ours": _pipeline(lang).vocab.vectors.embedder.embed}
    return {name: correlations(pairs, embed)[""]["spearman"] for name, embed in methods.items()}


def spelling(lang: str, path: Path) -> dict[str, float]:
    """Changes in 10,000 tokens of edited text; and the share of accents that come back after all were removed."""
    nlp, sentences = _pipeline(lang), [[word for word, _ in sentence] for sentence in read_tagged(path)]

    def corrected(texts: list[list[str]]) -> list[str]:
        docs = nlp.pipe(Doc(nlp.vocab, words=words) for words in texts)
        return [(token._.oov_correction or token.text).lower() for doc in docs for token in doc]

    right = [word.lower() for words in sentences for word in words]
    changes = np.mean([ours != word for ours, word in zip(corrected(sentences), right, strict=True)])
    restored = zip(
        corrected([[anyascii(word) if word.isalpha() else word for word in words] for words in sentences]),
        right,
        strict=True,
    )
    accents = np.mean([ours == word for ours, word in restored if word.isalpha() and not word.isascii()])
    return {"changes": float(10_000 * changes), "accents": float(accents)}


def tagging(lang: str, path: Path, seed: int, *, is_ours: bool) -> float:
    """A tagger learns from 100 sentences of the file's first half, and is scored on its second."""
    docs = tagged_docs(read_tagged(path), Vocab())
    taught, tested = random.Random(seed).sample(docs[: len(docs) // 2], 100), docs[len(docs) // 2 :]
    return trained_score(taught, tested, MODELS[lang], 150, seed, is_ours=is_ours, lang=lang)


def languages(data: Path, out: Path) -> None:
    """Needs the pipelines in `MODELS`."""
    results = Results(out, {})
    for lang in MODELS:
        if lang != "de":
            results.get(
                f"{lang}/similarity", partial(similarity, lang, asset(data, f"languages/{lang}-multisimlex.tsv"))
            )
        if lang != "zh":
            results.get(
                f"{lang}/spelling", partial(spelling, lang, asset(data, f"languages/{lang}_pud-ud-test.conllu"))
            )
        _pipeline.cache_clear()
    for lang, who, seed in product(("de", "fr"), ("table", "ours"), range(3)):
        path = asset(data, f"languages/{lang}_gsd-ud-dev.conllu")
        results.get(f"{lang}/tagger/{who}/{seed}", partial(tagging, lang, path, seed, is_ours=who == "ours"))


if __name__ == "__main__":
    run(languages)
