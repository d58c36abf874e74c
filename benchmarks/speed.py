"""Time spacy-oov beside floret and fastText, and write the table in docs/performance.md.

    python -m benchmarks.speed DATA

DATA is the project's assets folder. Run it on an idle machine.
"""

import multiprocessing
import os
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import psutil
import spacy
from gensim.models import FastText
from spacy.language import Language
from spacy.vectors import Vectors

from benchmarks.page import seconds, write_table
from experiments.command import run
from experiments.datasets import classification_data

T = TypeVar("T")
MODEL = "en_core_web_lg"


def in_new_process(work: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def resident() -> float:
    return psutil.Process().memory_info().rss / 1e6


def start_up(words: list[str]) -> dict[str, float]:
    """Load, add the component and read one vector. Then, given `words`, fill the cache and stream past it."""
    start = time.perf_counter()
    nlp = spacy.load(MODEL, enable=["tok2vec"])
    load, plain = time.perf_counter() - start, resident()
    result = {"load": load, "start": seconds(lambda: nlp.add_pipe("oov_vectors").embed(["warmupword"]))}  # type: ignore[attr-defined]
    nlp.disable_pipe("tok2vec")
    rng = random.Random(0)

    def stream(count: int) -> float:
        for _ in range(count // 2_000):
            texts = [" ".join(rng.choice(words)[:6] + rng.choice(words)[-5:] for _ in range(100)) for _ in range(20)]
            with nlp.memory_zone():
                for doc in nlp.pipe(texts):
                    _ = doc.vector
        return resident()

    if words:
        full = stream(60_000)
        result |= {"memory": full - plain, "growth": stream(100_000) - full}
    return result


def empty_cache(nlp: Language) -> None:
    """Forget all words, and pay for the first one's set-up before timing starts."""
    nlp.vocab.vectors.embedder.forget()
    _ = nlp.vocab["warmupword"].vector


def against_floret(ours: Language, texts: list[str], missing: list[list[int]]) -> float:
    """Reading the vector of each token that the table lacks, from an empty cache: the median over batches."""
    floret = spacy.blank("en")
    data = np.random.default_rng(0).random((200_000, ours.vocab.vectors_length), dtype="f")
    floret.vocab.vectors = Vectors(data=data, mode="floret", minn=4, maxn=5, hash_count=2)

    def read(nlp: Language, pipe: Callable[..., Any], part: slice) -> float:
        docs, places = list(map(nlp.make_doc, texts[part])), missing[part]
        return seconds(lambda: [doc[i].vector for doc, own in zip(pipe(docs), places, strict=True) for i in own])

    component: Any = ours.get_pipe("oov_vectors")
    empty_cache(ours)
    parts = (slice(start, start + 256) for start in range(0, len(texts), 256))
    return float(np.median([read(ours, component.pipe, part) / read(floret, iter, part) for part in parts]))


def against_plain(texts: list[str], everything: bool) -> float:
    """Both pipelines are new, since spaCy itself is slower on words that it has not seen."""
    plain, ours = spacy.load(MODEL), spacy.load(MODEL)
    ours.add_pipe("oov_vectors", config={"revise": everything})
    if everything:
        ours.add_pipe("oov_context")
    _ = plain("warmupword").vector, ours("warmupword").vector
    spent = {ours: 0.0, plain: 0.0}
    for turn, start in enumerate(range(0, len(texts), 10)):
        for nlp in (ours, plain) if turn % 2 else (plain, ours):
            spent[nlp] += seconds(lambda: [doc.vector for doc in nlp.pipe(texts[start : start + 10])])  # noqa: B023
    return spent[ours] / spent[plain]


def one_by_one(nlp: Language, words: list[str]) -> list[float]:
    """Milliseconds for each word's `nlp.vocab[word].vector`, from an empty cache."""
    empty_cache(nlp)
    return [1000 * seconds(lambda: nlp.vocab[word].vector) for word in words]  # noqa: B023


def missing_words(data: Path) -> tuple[list[str], list[list[int]]]:
    """Of Ohsumed's later test abstracts: the distinct words that the table lacks, shuffled; and their tokens."""
    plain = spacy.load(MODEL, enable=[])
    docs = [plain.make_doc(text) for text, _ in classification_data.load(data, "ohsumed").test[600:]]
    missing = [[token.i for token in doc if token.is_oov and not token.is_space] for doc in docs]
    words = sorted({doc[i].text for doc, places in zip(docs, missing, strict=True) for i in places})
    return random.Random(0).sample(words, len(words)), missing


def speed(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Measure, print, and rewrite the table in PAGE."""
    texts = [text for text, _ in classification_data.load(data, "ohsumed").test]
    (words, missing), sample, rest = missing_words(data), texts[:600], texts[600:]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        first, later = in_new_process(start_up, []), in_new_process(start_up, [w for w in words if w.isalpha()])
        size = sum(path.stat().st_size for path in Path(cache).rglob("*.safetensors")) / 1e6
        ours = spacy.load(MODEL)
        ours.add_pipe("oov_vectors")
        revising = spacy.load(MODEL)
        revising.add_pipe("oov_vectors", config={"revise": True})
        floret, revised = (against_floret(nlp, rest, missing) for nlp in (ours, revising))
        inducer = ours.vocab.vectors.embedder.inducer
        fasttext = FastText([["a", "b"]], vector_size=ours.vocab.vectors_length, min_count=1).wv
        rounds = [(seconds(lambda: inducer.induce(words)), seconds(lambda: fasttext[words])) for _ in range(3)]
        rate, their_rate = len(words) / np.median(rounds, axis=0)
        alone = one_by_one(ours, words[:3_000])
        pipeline, in_context = (in_new_process(against_plain, sample, everything) for everything in (False, True))
    rows = [
        ("Reading missing words' vectors in new texts, over floret's time", f"{floret:.2f}"),
        ("The same with `revise`", f"{revised:.2f}"),
        ("The whole pipeline and `doc.vector`, over the plain pipeline's time", f"{pipeline:.2f}"),
        ("The same with `revise` and `oov_context`", f"{in_context:.2f}"),
        (f"Distinct unseen words a second, {len(words):,} in a batch, no cache", f"{rate:,.0f}"),
        ("The same for gensim's fastText", f"{their_rate:,.0f}"),
        (
            "One unseen word on its own: median, 99th percentile",
            "{:.2f} ms, {:.2f} ms".format(*np.percentile(alone, [50, 99])),
        ),
        ("That median, over a word's time in a batch", f"{np.median(alone) / 1000 * rate:.0f}"),
        (
            "First start, which fits; over the model's loading time",
            f"{first['start']:.1f} s; {first['start'] / first['load']:.1f}",
        ),
        (
            "Later starts; over the model's loading time",
            f"{later['start']:.2f} s; {later['start'] / later['load']:.2f}",
        ),
        ("The fit on disk", f"{size:.1f} MB"),
        ("Added resident memory, with the word cache full", f"{later['memory']:.0f} MB"),
        ("Growth over 100,000 more new words in `memory_zone`", f"{later['growth']:.0f} MB"),
    ]
    write_table(page, "speed", rows)


if __name__ == "__main__":
    run(speed)
