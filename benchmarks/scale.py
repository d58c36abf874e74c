"""Time and memory of fitting on large inputs, for the second table in docs/performance.md.

python -m benchmarks.scale DATA
"""

import json
import os
import random
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from benchmarks.page import seconds, write_table
from benchmarks.speed import MODEL, in_new_process
from experiments.command import run
from experiments.datasets import classification_data
from spacy_oov.cli.fit import fit
from spacy_oov.files.texts import read_corpus
from spacy_oov.pipeline.loading import expand
from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.corpus.stream import Stream
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table
from spacy_oov.sources.table.vector_files import write_vectors

_NO_INPUTS: dict[str, Any] = {"knowledge": None, "corpus": None, "donors": None}


def peak() -> float:
    """This process's greatest resident memory in MB. `ru_maxrss` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def timed_fit(model: str, out: Path, options: dict[str, Any]) -> tuple[float, float]:
    return seconds(lambda: fit(model, out, **_NO_INPUTS | options)), peak()


def corpus_pass(model: Path, corpus: Path) -> tuple[float, float]:
    space = expand(spacy.load(model)).inducer.space
    return seconds(lambda: Contexts.read(Stream(read_corpus(corpus, "en")), space, "en")), peak()


def write_inputs(data: Path, folder: Path) -> None:
    """Ohsumed's first million words; and a random ontology, dictionary, word list and tables, made of real words."""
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
    while len(row_of) < 2_000_000:
        stem = rng.choice(table.words)
        row_of.setdefault(stem + rng.choice(words)[-4:], row_of[stem])
    keys, vectors = list(row_of), table.data[list(row_of.values())]
    vectors[:, 0] += np.random.default_rng(0).random(len(vectors), dtype="f") / 10  # so that all rows differ
    for millions in (1, 2):
        size = millions * 1_000_000
        write_vectors(Table(keys[:size], np.arange(size), vectors), folder / f"table-{millions}.bin")
    coined = [key for key in keys if key.isalpha() and key.islower()]
    (folder / "distinct.txt").write_text("\n".join(textwrap.wrap(" ".join(coined[-200_000:]), 200)), "utf8")
    with (folder / "dictionary.jsonl").open("w", encoding="utf8") as out:
        for word in rng.choices(coined, k=1_200_000):
            out.write(json.dumps(_entry(word, words, rng)) + "\n")


def _entry(word: str, words: list[str], rng: random.Random) -> dict[str, Any]:
    """As in Wiktionary, many entries are inflected forms, and most of the bytes are in fields that we skip."""
    entry: dict[str, Any] = {"word": word, "lang_code": "en", "pos": "noun", "etymology_text": "unread " * 250}
    if rng.random() < 0.4:
        return entry | {"word": f"{word}s", "senses": [{"glosses": ["plural"], "form_of": [{"word": word}]}]}
    senses = [{"glosses": [" ".join(rng.sample(words, 8))]} for _ in range(rng.choice([1, 1, 2]))]
    return entry | {"senses": senses, "synonyms": [{"word": rng.choice(words)}] * (rng.random() < 0.3)}


def scale(data: Path, page: Path = Path("docs/performance.md"), wiktionary: Path | None = None) -> None:
    """Measure, print, and rewrite the table in PAGE. Needs Linux, 10 GB of memory and 10 GB of disk."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        in_new_process(write_inputs, data, folder)
        own = {"knowledge": [folder / "terms.obo"], "corpus": folder / "corpus-1.txt"}
        dictionary = folder / "dictionary.jsonl"
        fits: dict[str, tuple[str, dict[str, Any]]] = {
            "with a 5,000-term ontology and a million words of text": (MODEL, own),
            "on a table of a million rows (1,200 MB)": (str(folder / "table-1.bin"), {}),
            "with a donor of two million rows (2,400 MB)": (MODEL, {"donors": [str(folder / "table-2.bin")]}),
            f"with a dictionary of 1.2 million entries ({dictionary.stat().st_size / 1e6:,.0f} MB)": (
                MODEL,
                {"knowledge": [dictionary]},
            ),
        }
        if wiktionary:
            fits["with a part of the real Wiktionary"] = MODEL, {"knowledge": [wiktionary]}
        rows = []
        for i, (label, (model, options)) in enumerate(fits.items()):
            time, memory = in_new_process(timed_fit, model, folder / f"fit-{i}", options)
            rows.append((f"`fit` {label}", f"{time:.0f} s; {memory:,.0f} MB"))
            print(*rows[-1], flush=True)
        passes = {
            "a million words": "corpus-1.txt",
            "those words ten times": "corpus-10.txt",
            "200,000 distinct words": "distinct.txt",
        }
        for label, file in passes.items():
            time, memory = in_new_process(corpus_pass, folder / "fit-0", folder / file)
            rows.append((f"Reading a corpus of {label}", f"{time:.0f} s; {memory:,.0f} MB"))
    write_table(page, "scale", rows)


if __name__ == "__main__":
    run(scale)
