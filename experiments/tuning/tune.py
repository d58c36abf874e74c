"""Try other values for the constants in `Tuning`, on tuning data alone.

Each constant is moved down and up in turn. The measures pull apart, so they are printed side by side for a
person to weigh; to keep a value, write it into spacy_oov/vectors/tuning.py.
"""

import random
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from experiments.assets import asset
from experiments.command import run
from experiments.datasets import job_data
from experiments.measuring.headline import words_by_rank
from experiments.results import Results, label
from experiments.scoring import correlations
from spacy_oov.cli.reports.evaluation import lookup
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import without
from spacy_oov.util.arrays import dots, unit
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.tuning import Tuning


class Trial:
    def __init__(self, data: Path, model: str) -> None:
        self.table, rng = table_of(load_pipeline(model, trained=False)), random.Random(0)
        self.pairs = {"": read_pairs(asset(data, "similarity/EN-MTurk-771.txt"))}
        self.words = words_by_rank(self.table, seed=7)  # not the draw that is reported
        self.rest = without(self.table, [*self.words, *self.pairs[""].words])
        self.whole_fit, self.rest_fit = (FitInputs("en").learn(table) for table in (self.table, self.rest))
        known = set(self.table.words)
        self.typos = [p for p in job_data.read_misspellings(asset(data, "noise/toefl-spell-even.txt")) if p[1] in known]
        syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
        self.names = [
            "".join(rng.choices(syllables, k=3)).title() + rng.choice(["", "x", "ly", "r"]) for _ in range(200)
        ]

    def measure(self, tuning: Tuning) -> dict[str, float]:
        hiding, truth = Inducer(replace(self.rest_fit, tuning=tuning), self.rest.data), lookup(self.table)
        whole = replace(self.whole_fit, tuning=tuning, revised_rows=None)
        correcting, revising = (Inducer(whole, self.table.data, Settings(revise=r)) for r in (["typos"], True))
        wrong, right = zip(*self.typos, strict=True)
        names = unit(correcting.vectors_of(self.names).vectors)
        return {
            "hidden words": dots(unit(hiding.induce(self.words).vectors), unit(truth(self.words))).mean(),
            "MTurk, hidden": correlations(self.pairs, lambda words: hiding.induce(words).vectors)[""]["spearman"],
            "MTurk, revised": correlations(self.pairs, lambda words: revising.vectors_of(words).vectors)[""][
                "spearman"
            ],
            "typos": dots(unit(correcting.vectors_of(wrong).vectors), unit(truth(right))).mean(),
            "made-up names alike": (names @ names.T)[np.triu_indices(len(names), 1)].mean(),
        }


def tune(
    data: Path,
    out: Path,
    names: Annotated[list[str] | None, Option("--constant", help="By default, all of them.")] = None,
    model: str = "en_core_web_lg",
) -> None:
    """Measure the present values, and each constant at two thirds and three halves of its own."""
    present = Tuning()
    results, trial = Results(out, {"model": label(model), "tuning": vars(present)}), Trial(data, model)
    results.get("present", partial(trial.measure, present))
    for name in names or [field.name for field in fields(Tuning)]:
        for value in (getattr(present, name) * factor for factor in (2 / 3, 3 / 2)):
            results.get(f"{name} = {value:.3g}", partial(trial.measure, replace(present, **{name: value})))


if __name__ == "__main__":
    run(tune)
