"""Time and memory of fitting on large inputs, for the second table in docs/performance.md.

python -m benchmarks.scale DATA
"""

import os
import random
import tempfile
from pathlib import Path

import numpy as np
import spacy

from benchmarks.page import seconds, write_table
from benchmarks.speed import MODEL, in_new_process
from experiments import classification_data
from experiments.command import run
from spacy_oov.cli.fit import fit
from spacy_oov.corpus.contexts import Contexts
from spacy_oov.corpus.reading import read_corpus
from spacy_oov.pipeline.loading import expand
from spacy_oov.table.spacy_tables import table_of
from spacy_oov.table.table import Table
from spacy_oov.table.vector_files import write_vectors


def peak() -> float:
    """This process's greatest resident memory in MB. `ru_maxrss` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def timed_fit(model: str, out: Path, knowledge: list[Path], corpus: Path | None) -> tuple[float, float]:
    return seconds(lambda: fit(model, out, knowledge=knowledge, corpus=corpus)), peak()


def corpus_pass(model: Path, corpus: Path) -> tuple[float, float]:
    space = expand(spacy.load(model)).inducer.space
    return seconds(lambda: Contexts.read(read_corpus(corpus, "en"), space)), peak()


def write_inputs(data: Path, folder: Path) -> None:
    """A random 5,000-term ontology and a million-row table, made of real words; and Ohsumed's first million words."""
    splits, rng = classification_data.load(data, "ohsumed"), random.Random(0)
    texts = [text for text, _ in splits.train + splits.dev + splits.test]
    texts = texts[: np.searchsorted(np.cumsum([len(text.split()) for text in texts]), 1_000_000) + 1]
    for copies in (1, 10):
        (folder / f"corpus-{copies}.txt").write_text("".join(f"{text}\n" for text in texts) * copies, "utf8")
    words = sorted({word for text in texts for word in text.split() if word.isalpha()})
    stanzas = [
        f"[Term]\nid: T:{i}\nname: {' '.join(rng.sample(words, 1 + i % 2))}\n"
        f'def: "{" ".join(rng.sample(words, 12))}" []\nis_a: T:{rng.randrange(i or 1)}\n'
        for i in range(5_000)
    ]
    (folder / "terms.obo").write_text("\n".join(stanzas), "utf8")
    table = table_of(spacy.load(MODEL))
    row_of = dict(zip(table.words, table.rows.tolist(), strict=True))
    while len(row_of) < 1_000_000:
        stem = rng.choice(table.words)
        row_of.setdefault(stem + rng.choice(words)[-4:], row_of[stem])
    vectors = table.data[list(row_of.values())]
    vectors[:, 0] += np.random.default_rng(0).random(len(vectors), dtype="f") / 10  # so that all rows differ
    write_vectors(Table(list(row_of), np.arange(len(row_of)), vectors), folder / "million.bin")


def scale(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Measure, print, and rewrite the table in PAGE. Needs Linux and 4 GB of disk."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        in_new_process(write_inputs, data, folder)
        own, _ = in_new_process(timed_fit, MODEL, folder / "own", [folder / "terms.obo"], folder / "corpus-1.txt")
        one, ten = (in_new_process(corpus_pass, folder / "own", folder / f"corpus-{n}.txt") for n in (1, 10))
        time, memory = in_new_process(timed_fit, str(folder / "million.bin"), folder / "million", [], None)
    rows = [
        ("`fit` with a 5,000-term ontology and a million words", f"{own:.0f} s"),
        ("The corpus pass over a million words; the process's peak memory", f"{one[0]:.1f} s; {one[1]:,.0f} MB"),
        ("Over those words ten times", f"{ten[0]:.1f} s ({ten[0] / one[0]:.1f} times); {ten[1]:,.0f} MB"),
        (
            "`fit` on a 1,000,000 x 300 word2vec file",
            f"{time:.0f} s; {memory:,.0f} MB ({memory / 1200:.1f} times the table)",
        ),
    ]
    write_table(page, "scale", rows)


if __name__ == "__main__":
    run(scale)
