"""Time and memory of large term indexes, for a table in docs/performance.md.

python -m benchmarks.index DATA
"""

import random
import time
from pathlib import Path

import numpy as np

import spacy_oov
from benchmarks.page import seconds, write_table
from benchmarks.scale import peak
from benchmarks.speed import in_new_process
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.catalogues import read_id_pairs


def measure(words: list[str], size: int) -> str:
    """On concepts of two made-up names, which share two of their three words."""
    rng, embedder = random.Random(0), spacy_oov.load()
    drawn = (rng.sample(words, 4) for _ in range(size // 2))
    catalogue = {i: [" ".join(four[:3]), " ".join(four[1:])] for i, four in enumerate(drawn)}
    start, index = time.perf_counter(), embedder.index(catalogue)
    building = time.perf_counter() - start
    query = np.median([seconds(lambda: index.search([" ".join(rng.sample(words, 2))], n=1)) for _ in range(100)])
    return f"{building:.0f} s; {peak():,.0f} MB; {1000 * query:.1f} ms"


def index(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Measure, print, and rewrite the table in PAGE."""
    words = sorted({word for _, name in read_id_pairs(asset(data, "linking/diseases.tsv")) for word in name.split()})
    sizes = (100_000, 1_000_000)
    write_table(page, "index", [(f"{size:,} names", in_new_process(measure, words, size)) for size in sizes])


if __name__ == "__main__":
    run(index)
