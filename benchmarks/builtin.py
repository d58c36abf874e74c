"""What the builtin table and `assist` cost, for a table in docs/performance.md.

python -m benchmarks.builtin DATA

It needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy

import spacy_oov
from benchmarks.page import seconds, write_table
from benchmarks.speed import in_new_process, resident
from experiments.command import run
from experiments.datasets import classification_data

SMALL, LARGE = "en_core_web_sm", "en_core_web_lg"

# It imports nothing else, which would add to the peak.
BLANK_START = """
import json, time
began = time.perf_counter()
import spacy
nlp = spacy.blank("en")
ready = time.perf_counter()
nlp.add_pipe("oov_vectors")
nlp("A numbat read the newsspaper.").vector
done = time.perf_counter()
peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(json.dumps([done - ready, ready - began, int(peak[0]) / 1024]))
"""


def start(model: str, expanded: bool) -> tuple[float, float]:
    """The seconds from loading to the first vector, and the resident memory then."""
    began, nlp = time.perf_counter(), spacy.load(model)
    if expanded:
        nlp.add_pipe("oov_vectors")
    _ = nlp("A numbat read the newsspaper.").vector
    return time.perf_counter() - began, resident()


def assisted_over_plain(model: str, texts: list[str]) -> float:
    plain, ours = spacy.load(model), spacy_oov.assist(spacy.load(model))
    plain("warmupword"), ours("warmupword")
    spent = {ours: 0.0, plain: 0.0}
    for turn, first in enumerate(range(0, len(texts), 50)):
        for nlp in (ours, plain) if turn % 2 else (plain, ours):
            spent[nlp] += seconds(lambda: list(nlp.pipe(texts[first : first + 50])))  # noqa: B023
    return spent[ours] / spent[plain]


def builtin(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Measure, print, and rewrite the table in PAGE."""
    texts = [text for text, _ in classification_data.load(data, "ohsumed").test[:400]]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        blank, importing, peak = json.loads(subprocess.check_output([sys.executable, "-c", BLANK_START]))
        (small, memory), (loading, large_memory) = (
            in_new_process(start, SMALL, True),
            in_new_process(start, LARGE, False),
        )
        ratios = [in_new_process(assisted_over_plain, model, texts) for model in (SMALL, LARGE)]
    rows = [
        ("Blank English, from `add_pipe` to the first vector; importing spaCy", f"{blank:.1f} s; {importing:.1f} s"),
        ("That process's peak memory", f"{peak:.0f} MB"),
        (f"{SMALL} with us: resident memory; over plain {LARGE}'s", f"{memory:.0f} MB; {memory / large_memory:.2f}"),
        (f"Its start; loading plain {LARGE}", f"{small:.1f} s; {loading:.1f} s"),
        (f"With `assist`, over the plain pipeline's time: {SMALL}; {LARGE}", "{:.2f}; {:.2f}".format(*ratios)),
    ]
    write_table(page, "builtin", rows)


if __name__ == "__main__":
    run(builtin)
