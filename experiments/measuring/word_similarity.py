"""Word similarity: ours beside the plain table, the same table post-processed, and two text encoders."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

import spacy_oov
from experiments.assets import asset
from experiments.command import run
from experiments.measuring.jobs import text_vectors
from experiments.results import Results, label
from experiments.rivals import text_encoders
from experiments.scoring import correlations
from spacy_oov.cli.reports.evaluation import Embed, lookup
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, unit

MODEL = "en_core_web_lg"
SETS = ("EN-RW-STANFORD", "Bio-SimLex", "MayoSRS", "EN-MEN-TR-3k", "EN-SIMLEX-999")
_DIRECTIONS = (1, 2, 3, 5, 8, 12, 20, 32)  # MTurk-771 chooses among these


def post_processed(table: Table, embed: Embed, directions: int) -> Embed:
    """Centred, and without the table's main directions (Mu and Viswanath 2018). A zero vector stays."""
    sample = unit(table.data[table.rows[::20]])
    mean, axes = sample.mean(axis=0), np.linalg.eigh(np.cov(sample, rowvar=False))[1][:, -directions:]

    def processed(words: Sequence[str]) -> Array:
        vectors = unit(embed(words))
        centred = (vectors - mean) * np.any(vectors, axis=1, keepdims=True)
        return centred - centred @ axes @ axes.T

    return processed


def word_similarity(data: Path, out: Path, wiktionary: str = "") -> None:
    """Needs en_core_web_lg and the rivals."""
    results, nlp = Results(out, {"wiktionary": wiktionary and label(wiktionary)}), load_pipeline(MODEL, trained=False)
    sets = {name: read_pairs(asset(data, f"similarity/{name}.txt")) for name in SETS}
    tuning, table = {"": read_pairs(asset(data, "similarity/EN-MTurk-771.txt"))}, table_of(nlp)
    default = cache(lambda: spacy_oov.load(MODEL).embed)

    def best_processed(embed: Embed) -> Embed:
        options = (post_processed(table, embed, count) for count in _DIRECTIONS)
        return max(options, key=lambda option: correlations(tuning, option)[""]["spearman"])

    methods: dict[str, Callable[[], Embed]] = {
        "The table alone": lambda: lookup(table),
        "The table, with phrases as the mean of their words": lambda: partial(text_vectors, nlp),
        "The table, post-processed": lambda: best_processed(lookup(table)),
        "WordLlama": text_encoders.word_llama,
        text_encoders.MINILM: text_encoders.sentence_encoder,
        "spacy-oov, builtin": lambda: spacy_oov.load().embed,
        "spacy-oov": default,
        "spacy-oov, post-processed": lambda: best_processed(default()),
        "with `revise`": lambda: spacy_oov.load(MODEL, revise=True).embed,
        "with `revise`, without WordNet or recent words": lambda: (
            spacy_oov.load(MODEL, revise=True, wordnet=False, recent=False).embed
        ),
    }
    if wiktionary:
        methods["with `revise` and Wiktionary"] = lambda: spacy_oov.load(MODEL, revise=True, knowledge=wiktionary).embed
    for name, method in methods.items():
        results.get(f"sets/{name}", lambda: correlations(sets, method()))  # noqa: B023


if __name__ == "__main__":
    run(word_similarity)
