"""What each kind of evidence, each adjustment and each gate earns: the figures of a fit without it.

A new fit keeps a part only if it earns 0.005 on some measure, on one of the tables.
"""

import random
import re
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.assets import asset
from experiments.command import run
from experiments.datasets import job_data
from experiments.datasets.marked_terms import CORPORA, MarkedCorpus
from experiments.measuring.unknown_words import Definitions
from experiments.results import Results, label
from experiments.scoring import correlations
from spacy_oov.cli.reports.evaluation import lookup
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.util.arrays import dots, unit
from spacy_oov.util.text import SYMBOL
from spacy_oov.util.token_classes import token_class
from spacy_oov.vectors.evidence.kinds import KINDS
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

LARGE = "en_core_web_lg"
# The values that turn each adjustment off. Those of pruned tables, own terms and texts are not measured here.
ADJUSTMENTS: dict[str, dict[str, float]] = {
    "stretch": {"stretch": 0},
    "sharpening": {"sharpening": 0},
    "stretch of doubtful names": {"doubt_stretch": 0},
    "lexicon bonus": {"lexicon_bonus": 0},
    "less bonus for rare words": {"rare_bonus": 1},
    "leaning on stems": {"stems_weight": 0},
    "sharpening with stems": {"stems_sharpening": 0},
    "less of that for names": {"name_stems": 1},
    "higher odds of a split": {"split_odds": 1},
    "a typo's own evidence": {"kept_spelling": 0},
    "lower odds of a typo in a name": {"name_odds": 1},
    "doubted rows": {"least_row_chance": 1},
    "sharpening of revised rows": {"row_sharpening": 0},
    "veto for short rows": {"row_veto": 0},
}
GATES: dict[str, dict[str, Any]] = {
    "donor's gate": {"donor_gate": None},
    "letters' gate": {"gate": None},
    "least candidate": {"least_candidate": None},
    "split bonus": {"split_bonus": 0},
    "caution with affixes": {"derived_caution": 0},
    "caution with foreign words": {"foreign_caution": 0},
}
_HIDDEN = 2_000
_NOT_IN_ENGLISH = ("translation",)


class Trial:
    def __init__(self, data: Path, table: Table, large: Table, wiktionary: Path) -> None:
        rng = random.Random(7)
        self.table = table
        self.truth = lookup(large)
        self.pairs = {"": read_pairs(asset(data, "similarity/EN-MTurk-771.txt"))}
        self.hidden = rng.sample([word for word in table.words[5_000:200_000] if word.isalpha()], _HIDDEN)
        marks = [word for word in table.words if token_class(word.lower())]
        self.emoji = [word for word in marks if re.fullmatch(SYMBOL, word)][::3]
        self.numbers = [word for word in marks if word[0].isdigit()][::10][:_HIDDEN]
        self.rest = without(table, [*self.hidden, *self.emoji, *self.numbers, *self.pairs[""].words])
        self.corpora = {name: MarkedCorpus(data, name) for name in CORPORA}
        in_large = set(large.words)
        in_table = {word.lower() for word in table.words}
        written = sorted({word for corpus in self.corpora.values() for word in corpus.spelling.values()})
        self.new = [word for word in written if word.lower() not in in_table][::4]
        self.real = [word for word in written if word.isalpha() and word in in_large and word.lower() not in in_table]
        typos = job_data.read_misspellings(asset(data, "noise/toefl-spell-even.txt"))
        self.typos = [pair for pair in typos if pair[1] in in_large]
        self.tags = job_data.read_hashtags(asset(data, "hashtags/dev_corrected.tsv"))
        self.definitions = Definitions.read(wiktionary, large, size=2_000)
        self.foreign = re.findall(r"\b[a-z]{4,}\b", asset(data, "sentences/nl.txt").read_text("utf8"))[:3_000]
        self.drugs = [name for name in asset(data, "names/drugs.txt").read_text("utf8").split() if name.isalpha()]
        syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
        self.names = ["".join(rng.choices(syllables, k=3)).title() for _ in range(200)]

    def measure(self, rest_fit: Fit, whole_fit: Fit | None = None) -> dict[str, float]:
        """`rest_fit` lacks the hidden words. A `whole_fit` is measured with `revise`."""
        inducer = Inducer(rest_fit, self.rest.data, Settings(revise=["typos"]))

        def embed(words: Any) -> Any:
            return inducer.vectors_of(list(words)).vectors

        def cosine(words: Any, truth: Any) -> float:
            return float(dots(unit(embed(words)), unit(truth)).mean())

        def left_alone(words: list[str]) -> float:
            return float(np.mean([meant is None for meant in inducer.vectors_of(words).corrections]))

        wrong, right = zip(*self.typos, strict=True)
        listed = [pair for pair in self.typos if rest_fit.table_index.has(pair[0])] or self.typos
        tags, readings = zip(*self.tags, strict=True)
        names = unit(embed(self.names))
        figures = {
            "hidden words": cosine(self.hidden, lookup(self.table)(self.hidden)),
            "hidden emoji": cosine(self.emoji, lookup(self.table)(self.emoji)),
            "hidden numbers": cosine(self.numbers, lookup(self.table)(self.numbers)),
            "MTurk, hidden": correlations(self.pairs, embed)[""]["spearman"],
            "typos": cosine(wrong, self.truth(right)),
            "typos with a row": cosine([wrong for wrong, _ in listed], self.truth([right for _, right in listed])),
            "foreign words left alone": left_alone(sorted(set(self.foreign))),
            "drugs left alone": left_alone(self.drugs),
            "hashtags": cosine(
                map(str.lower, tags), np.array([self.truth(r.lower().split()).sum(0) for r in readings])
            ),
            "dictionary words": self.definitions.reciprocal_ranks(embed(self.definitions.words), self.truth).mean(),
            "made-up names apart": 1 - (names @ names.T)[np.triu_indices(len(names), 1)].mean(),
            **{name: corpus.kinds_apart(embed) for name, corpus in self.corpora.items()},
        }
        if self.real:
            figures["real missing words"] = cosine(self.real, self.truth(self.real))
        figures["seconds"] = min(timeit.repeat(lambda: embed(self.new), timer=time.process_time, number=1, repeat=3))
        if whole_fit is not None:
            revising = Inducer(replace(whole_fit, revised_rows=None), self.table.data, Settings(revise=True))
            revised = correlations(self.pairs, lambda words: revising.vectors_of(words).vectors)
            figures["MTurk, revised"] = revised[""]["spearman"]
        return figures


def _changes() -> dict[str, Callable[[Fit], Fit]]:
    def changed(part: str, values: dict[str, Any], fit: Fit) -> Fit:
        return replace(fit, **{part: replace(getattr(fit, part), **values)})

    adjustments = {name: partial(changed, "tuning", values) for name, values in ADJUSTMENTS.items()}
    gates = {name: partial(changed, "speller", values) for name, values in GATES.items()}
    return {"nothing": lambda fit: fit} | adjustments | gates


def earnings(data: Path, out: Path, wiktionary: str) -> None:
    """WIKTIONARY is a Wiktextract file. Another seed's fit shows how much the figures vary by chance."""
    results = Results(out, {"wiktionary": label(wiktionary)})
    large = table_of(load_pipeline(LARGE, trained=False))
    for model in ("builtin", LARGE):
        table = large if model == LARGE else table_of(load_pipeline(model, trained=False))
        _measure_all(Trial(data, table, large, asset(data, wiktionary)), model, results)


def _measure_all(trial: Trial, model: str, results: Results) -> None:
    def refitted(seed: int, left_out: str) -> dict[str, float]:
        return trial.measure(FitInputs("en", seed).learn(trial.rest, [k for k in KINDS if k.name != left_out]))

    fits = [FitInputs("en").learn(table) for table in (trial.rest, trial.table)]
    for name, change in _changes().items():
        results.get(f"{model}: {name}", partial(trial.measure, *map(change, fits)))
    results.get(f"{model}: another seed", partial(refitted, 1, ""))
    for kind in KINDS:
        if kind.name not in _NOT_IN_ENGLISH:
            results.get(f"{model}: {kind.name}", partial(refitted, 0, kind.name))


if __name__ == "__main__":
    run(earnings)
