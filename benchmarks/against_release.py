"""Time this code beside an earlier release in the same run, for a table in docs/performance.md.

pip install --no-deps --target release git+file://$PWD@d65f006
python -m benchmarks.against_release DATA release
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.page import write_table
from benchmarks.speed import missing_words
from experiments.assets import asset
from experiments.catalogues import grouped, read_id_pairs
from experiments.command import run
from experiments.job_data import read_intents

# It runs under both, so it uses only what both have.
_SCRIPT = """
import json, statistics, sys, time
import spacy_oov
from spacy_oov.sklearn import TextVectorizer

def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start

words, texts, catalogue = json.load(sys.stdin)
embedder, vectorizer = spacy_oov.load("en_core_web_lg"), TextVectorizer("en_core_web_lg", revise=True)
embedder.embed(["warmupword"]), vectorizer.fit(texts[:100]).transform(texts[:100])
names = [name for names in catalogue.values() for name in names]
print(json.dumps([
    1e3 * statistics.median(seconds(embedder.embed, [word]) for word in words[:2000]),
    1e6 * seconds(embedder.embed, words[2000:]) / len(words[2000:]),
    len(texts) / seconds(vectorizer.transform, texts),
    seconds(embedder.index, catalogue) if hasattr(embedder, "index") else seconds(embedder.most_similar, [""], 1, names)
]))
"""
_MEASURES = (
    ("One unseen word on its own", "{:.2f} ms"),
    ("An unseen word in a batch", "{:.0f} µs"),
    ("`TextVectorizer` with `revise`: short texts a second", "{:,.0f}"),
    ("Indexing 76,000 disease names; before, one `most_similar` call", "{:.0f} s"),
)


def against_release(data: Path, release: Path, page: Path = Path("docs/performance.md")) -> None:
    """RELEASE is a folder that the earlier release is installed in."""
    texts = [text for text, _ in read_intents(asset(data, "intents/banking77-train.csv"))]
    inputs = json.dumps([missing_words(data)[0], texts, grouped(read_id_pairs(asset(data, "linking/diseases.tsv")))])

    def measure(folder: Path) -> list[float]:
        settings = os.environ | {"PYTHONPATH": str(folder.absolute()), "OPENBLAS_NUM_THREADS": "1"}
        output = subprocess.check_output(
            [sys.executable, "-c", _SCRIPT], input=inputs, text=True, cwd=folder, env=settings
        )
        return list(json.loads(output))

    found = zip(_MEASURES, measure(Path(__file__).parents[1]), measure(release), strict=True)
    rows = [(name, f"{form.format(new)}, against {form.format(old)}") for (name, form), new, old in found]
    write_table(page, "release", rows)


if __name__ == "__main__":
    run(against_release)
