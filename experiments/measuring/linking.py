"""Match mentions to a catalogue, beside TF-IDF and two encoders; and tell when a concept is absent."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy import sparse

import spacy_oov
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.catalogues import grouped, read_id_pairs
from experiments.results import Results
from experiments.rivals import text_encoders
from experiments.rivals.text_encoders import Encode

Pairs = list[tuple[str, str]]
CATALOGUES = {"diseases": "disease", "occupations": "occupation", "products": "product"}
MIN_SCORES = (0.5, 0.6, 0.7, 0.8)


def _right(found: Sequence[object], mentions: Pairs) -> list[bool]:
    return [key in keys.split("|") for key, (keys, _) in zip(found, mentions, strict=True)]


def _rival(fit: Callable[[Sequence[str]], Encode], catalogue: Pairs, mentions: Pairs) -> dict[str, float]:
    names = [name for _, name in catalogue]
    fit(names[:10])  # loading a model is not counted
    start = time.process_time()
    listed = (encode := fit(names))(names)
    seconds, scores = time.process_time() - start, encode([mention for _, mention in mentions]) @ listed.T
    best = (scores.toarray() if sparse.issparse(scores) else scores).argmax(axis=1)
    return {"right": float(np.mean(_right([catalogue[i][0] for i in best], mentions))), "seconds": seconds}


def _ours(embedder: spacy_oov.Embedder, catalogue: Pairs, mentions: Pairs) -> dict[str, float]:
    start, index = time.process_time(), embedder.index(grouped(catalogue))
    seconds, found = time.process_time() - start, index.search([mention for _, mention in mentions], n=1)
    return {"right": float(np.mean(_right([hits and hits[0].id for hits in found], mentions))), "seconds": seconds}


def _rejections(embedder: spacy_oov.Embedder, catalogue: Pairs, mentions: Pairs) -> dict[str, list[float]]:
    """The concepts of every third mention are left out. Per `min_score`: absent ones rejected, right ones lost."""
    absent = {key for keys, _ in mentions[::3] for key in keys.split("|")}
    index = embedder.index(grouped([pair for pair in catalogue if pair[0] not in absent]))
    found = index.search([mention for _, mention in mentions], n=1)
    scores = np.array([hits[0].score if hits else 0.0 for hits in found])
    is_absent = np.array([absent.issuperset(keys.split("|")) for keys, _ in mentions])
    right = np.array(_right([hits and hits[0].id for hits in found], mentions))
    return {str(least): [np.mean(scores[is_absent] < least), np.mean(scores[right] < least)] for least in MIN_SCORES}


def linking(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and the rivals."""
    results, large = Results(out, {}), cache(lambda: spacy_oov.load("en_core_web_lg", revise=True))
    methods: dict[str, Callable[[Pairs, Pairs], object]] = {
        "Letter TF-IDF": partial(_rival, text_encoders.letter_tfidf),
        "WordLlama": partial(_rival, lambda _: text_encoders.word_llama()),
        text_encoders.MINILM: partial(_rival, lambda _: text_encoders.sentence_encoder()),
        "spacy-oov, builtin": lambda *pairs: _ours(spacy_oov.load(), *pairs),
        "spacy-oov, en_core_web_lg": lambda *pairs: _ours(large(), *pairs),
        "rejections": lambda *pairs: _rejections(large(), *pairs),
    }
    for name, singular in CATALOGUES.items():
        pairs = [read_id_pairs(asset(data, f"linking/{file}.tsv")) for file in (name, f"{singular}-mentions")]
        for method, measure in methods.items():
            results.get(f"{method}/{name}", partial(measure, *pairs))


if __name__ == "__main__":
    run(linking)
