"""Recovery of hidden words by frequency rank, misspellings, and pruned tables, through spaCy's API."""

import random
from pathlib import Path

import numpy as np
import spacy
from rapidfuzz import process
from rapidfuzz.distance import OSA

from experiments.assets import asset
from experiments.command import run
from experiments.results import Results
from experiments.scoring import correlations
from spacy_oov.files import read_lines
from spacy_oov.tables import blank_pipeline, table_of, without
from spacy_oov.tools.evaluation import lookup, recovery, spearman
from spacy_oov.tools.pairs import read_pairs
from spacy_oov.tools.pipelines import expand
from spacy_oov.vocabulary import Table


def _by_frequency(table: Table) -> list[str]:
    """In en_core_web_lg, keys reach their rows in order of frequency."""
    first: dict[int, str] = {}
    for word, row in zip(table.words, table.rows.tolist(), strict=True):
        first.setdefault(row, word)
    return list(first.values())


def _hidden(table: Table) -> dict[str, float]:
    pool = [word for word in _by_frequency(table)[10_000:200_000] if word.isalpha() and word.islower()]
    words = random.Random(0).sample(pool, 4_000)
    vectors = expand(blank_pipeline(without(table, words), "en"))
    cosines, ranks = recovery(vectors.get_batch(words), lookup(table)(words))
    confidences = np.array([answer.confidence for answer in vectors.answers(words)])
    return {
        "cosine": cosines.mean(),
        "recall_at_10": (ranks <= 10).mean(),
        "confidence_spearman": spearman(confidences, cosines),
    }


def _misspellings(table: Table, path: Path) -> dict[str, float]:
    known, truth = set(table.words), lookup(table)
    listed = sorted({tuple(line.strip().split("->")) for _, line in read_lines(path) if line.strip()})
    wrong, right = zip(*((a, b) for a, b in listed if a not in known and b in known), strict=True)
    common = _by_frequency(table)[:100_000]
    nearest = [common[i] for i in process.cdist(wrong, common, scorer=OSA.distance, dtype=np.int8).argmin(axis=1)]
    ours = expand(blank_pipeline(table, "en")).get_batch(wrong)
    return {
        "pairs": len(wrong),
        "edit_distance": recovery(truth(nearest), truth(right))[0].mean(),
        "cosine": recovery(ours, truth(right))[0].mean(),
    }


def headline(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and en_core_web_md."""
    results, table = Results(out, {}), table_of(spacy.load("en_core_web_lg"))
    sets = {name: read_pairs(asset(data, f"similarity/{name}.txt")) for name in ("EN-MEN-TR-3k", "EN-SIMLEX-999")}
    pruned = spacy.load("en_core_web_md")
    results.get("hidden", lambda: _hidden(table))
    results.get("misspellings", lambda: _misspellings(table, asset(data, "noise/wikipedia-misspellings.txt")))
    results.get("pruned/en_core_web_lg", lambda: correlations(sets, lookup(table)))
    results.get("pruned/en_core_web_md", lambda: correlations(sets, lookup(table_of(pruned))))
    results.get(
        "pruned/en_core_web_md, restored", lambda: correlations(sets, expand(pruned, restore_pruned=True).get_batch)
    )


if __name__ == "__main__":
    run(headline)
