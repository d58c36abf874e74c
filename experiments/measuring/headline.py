"""Recovery of hidden words, how that moves with the seed, and pruned tables."""

import random
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from experiments.assets import asset
from experiments.command import run
from experiments.datasets import job_data
from experiments.results import Results
from experiments.rivals.single_evidence import alone
from experiments.scoring import correlations
from spacy_oov.cli.reports.evaluation import lookup, recovery
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.pipeline.loading import expand
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.util.arrays import dots, unit
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

SEEDS = 5


def words_by_rank(table: Table, seed: int) -> list[str]:
    """4,000 lower-case words of rank 10,000 to 200,000. en_core_web_lg's keys are in order of frequency."""
    first = np.sort(np.unique(table.rows, return_index=True)[1])[10_000:200_000]
    pool = [word for i in first.tolist() if (word := table.words[i]).isalpha() and word.islower()]
    return random.Random(seed).sample(pool, 4_000)


def _hidden(table: Table, inputs: FitInputs, plot: bool = False) -> dict[str, Any]:
    words = words_by_rank(table, 0)
    rest, truth = without(table, words), lookup(table)(words)
    inducer = Inducer(inputs.learn(rest), rest.data)
    found = inducer.induce(words)
    cosines, ranks = recovery(found.vectors, truth)
    kept = np.array([correction is None for correction in found.corrections])
    tenths = np.array_split(np.argsort(found.confidences[kept]), 10)
    result = {
        "cosine": cosines.mean(),
        "recall_at_10": (ranks <= 10).mean(),
        "corrected": 1 - kept.mean(),
        "cosine_if_corrected": cosines[~kept].mean(),
        "cosine_if_not": cosines[kept].mean(),
        "confidence_error": max(abs((found.confidences - cosines)[kept][tenth].mean()) for tenth in tenths),
        "mean_vector": (unit(truth) @ unit(inducer.fit.table_index.mean)).mean(),
        "n-grams": recovery(alone(inducer, "form")(words), truth)[0].mean(),
    }
    points = {"confidences": found.confidences[kept], "cosines": cosines[kept]}
    return result | {name: " ".join(f"{value:.2f}" for value in values) for name, values in points.items() if plot}


def _whole_table(table: Table, data: Path, seed: int) -> dict[str, float]:
    fit, truth = FitInputs("en", seed).learn(table), lookup(table)
    pairs = job_data.read_misspellings(asset(data, "noise/wikipedia-misspellings.txt"))
    known = set(table.words)
    wrong, right = zip(*((a, b) for a, b in pairs if a not in known and b in known), strict=True)
    result = {"typos": dots(unit(Inducer(fit, table.data).induce(wrong).vectors), unit(truth(right))).mean()}
    sets = {
        name: read_pairs(asset(data, f"similarity/{name}.txt")) for name in ("EN-RW-STANFORD", "Bio-SimLex", "MayoSRS")
    }
    revising = Inducer(fit, table.data, Settings(revise=True))
    return result | {
        name: row["spearman"] for name, row in correlations(sets, lambda w: revising.vectors_of(w).vectors).items()
    }


def headline(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and en_core_web_md."""
    results, table = Results(out, {}), table_of(spacy.load("en_core_web_lg"))
    sets = {name: read_pairs(asset(data, f"similarity/{name}.txt")) for name in ("EN-MEN-TR-3k", "EN-SIMLEX-999")}
    pruned = cache(lambda: spacy.load("en_core_web_md"))
    results.get("without recent", partial(_hidden, table, FitInputs("en", recent=False)))
    for seed in range(SEEDS):
        results.get(f"hidden/{seed}", partial(_hidden, table, FitInputs("en", seed), plot=not seed))
        results.get(f"whole/{seed}", partial(_whole_table, table, data, seed))
    results.get("pruned/en_core_web_lg", lambda: correlations(sets, lookup(table)))
    results.get("pruned/en_core_web_md", lambda: correlations(sets, lookup(table_of(pruned()))))
    results.get(
        "pruned/en_core_web_md, restored", lambda: correlations(sets, expand(pruned(), restore_pruned=True).embed)
    )


if __name__ == "__main__":
    run(headline)
