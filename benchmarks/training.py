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
from itertools import cycle
from pathlib import Path
from typing import Any

import srsly

from benchmarks.page import write_table
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_intents
from experiments.datasets.marked_terms import read_records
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


def recognisers(data: Path, folder: Path) -> Iterator[tuple[str, str]]:
    records = read_records(data, "entities/BC5CDR-train.tsv")
    few, many, long = (folder / f"{name}.jsonl" for name in ("few", "many", "long"))
    srsly.write_jsonl(few, ({"text": record["text"], "label": record["label"]} for record in records[:250]))
    sentences = cycle(records)
    srsly.write_jsonl(many, ({"text": joined(sentences, 10_000)["text"]} for _ in range(500)))
    srsly.write_jsonl(long, [joined(sentences, 1_000_000)])
    model = folder / "recogniser"
    out = folder / "out.jsonl"
    commands = {
        "`train` a recogniser on 250 sentences, with `--dev`": ("train", "builtin", few, model, "--dev", few),
        "The same, with `--review`": ("train", "builtin", few, model, "--review", folder / "review.csv"),
        "`predict` its entities in 500 texts of 10 kB": ("predict", model, many, "--out", out),
        "`train` 100 steps on one text of a million characters": ("train", "builtin", long, model, "--steps", 100),
        "`predict` the entities in that text": ("predict", model, long, "--out", out),
    }
    for title, arguments in commands.items():
        row = title, cost(*arguments)
        print(*row, flush=True)
        yield row


def joined(records: Iterator[dict[str, Any]], size: int) -> dict[str, Any]:
    """The next records as one, of about `size` characters."""
    text = ""
    spans = []
    while len(text) < size - 1_000:
        record = next(records)
        spans += [(start + len(text), end + len(text), label) for start, end, label in record["label"]]
        text += record["text"]
    return {"text": text, "label": spans}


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
        rows += recognisers(data, Path(folder))
    write_table(page, "training", rows)


if __name__ == "__main__":
    run(training)
