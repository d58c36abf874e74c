"""Time and memory of `train` and `predict` on many short texts, for a table in docs/performance.md.

python -m benchmarks.training DATA

It needs Linux.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.page import write_table
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_intents
from spacy_oov.files.sheets import write_rows


def made_up(intents: list[tuple[str, str]], size: int) -> Iterator[tuple[str, str]]:
    """Each text is the start of one question and the end of another of its class, with a reference number."""
    rng, by_label = random.Random(0), defaultdict(list)
    for text, label in intents:
        by_label[label].append(text.split())
    for _, label in rng.choices(intents, k=size):
        first, second = rng.sample(by_label[label], 2)
        yield " ".join([*first[: len(first) // 2 + 1], *second[len(second) // 2 :], str(rng.randrange(10**8))]), label


def cost(*arguments: object) -> str:
    """Of a command: its time, and its peak memory."""
    start, command = time.perf_counter(), [sys.executable, "-m", "spacy_oov", *map(str, arguments), "--force"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise OSError(f"{' '.join(command)} failed.")
    return f"{time.perf_counter() - start:.0f} s; {usage.ru_maxrss / 1024:,.0f} MB"


def training(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Measure, print, and rewrite the table in PAGE."""
    intents, rows = read_intents(asset(data, "intents/banking77-train.csv")), []
    with tempfile.TemporaryDirectory() as folder:
        texts, model, out = (Path(folder, name) for name in ("texts.csv", "model", "out.csv"))
        for size in (200_000, 50_000):
            write_rows(texts, ["text", "label"], made_up(intents, size))
            rows.append((f"`train` on {size:,} texts", cost("train", "builtin", texts, model)))
            print(*rows[-1], flush=True)
        for size in (10_000, 1_000_000):
            write_rows(texts, ["text", "label"], made_up(intents, size))
            rows.append((f"`predict` on {size:,} rows", cost("predict", model, texts, "--out", out)))
    write_table(page, "training", rows)


if __name__ == "__main__":
    run(training)
