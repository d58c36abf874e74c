"""Leave out each kind of evidence and each shipped pack in turn, with `revise` on."""

import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.assets import asset
from experiments.command import run
from experiments.measuring.unknown_words import Definitions
from experiments.results import Results, label
from experiments.scoring import correlations
from spacy_oov.cli.reports.evaluation import lookup, recovery, words_to_hide
from spacy_oov.cli.reports.pairs import Pairs, read_pairs
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.knowledge.pack import wordnet_lemmas
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.util.arrays import dots, unit
from spacy_oov.util.token_classes import token_class
from spacy_oov.vectors.evidence.kinds import KINDS
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_PACKS: dict[str, dict[str, Any]] = {
    "WordNet": {"wordnet": False},
    "recent": {"recent": False},
    "WordNet and recent": {"wordnet": False, "recent": False},
}
# They need a corpus, cover no word here, or are left out of a large English table's fit anyway.
_UNMEASURED = ("emoji", "parts", "neighbours", "translation")


class Trial:
    """One table with some of its words hidden: plain words, and numbers and the like."""

    def __init__(self, table: Table, sets: dict[str, Pairs], definitions: Definitions | None) -> None:
        self.definitions = definitions
        rng = random.Random(0)
        self.truth, self.sets, self.words = lookup(table), sets, words_to_hide(table, 4_000, seed=1)
        by_class: dict[int, list[str]] = {}
        for word in table.words:
            by_class.setdefault(token_class(word), []).append(word)
        by_class.pop(0)
        self.tokens = [word for words in by_class.values() for word in rng.sample(words, min(100, len(words) // 4))]
        self.table = without(table, [*self.words, *self.tokens])

    def measure(self, left_out: str) -> dict[str, float]:
        inputs = replace(FitInputs("en"), **_PACKS.get(left_out, {}))
        fit = inputs.learn(self.table, [kind for kind in KINDS if kind.name != left_out])
        plain, revising = (Inducer(fit, self.table.data, Settings(revise=revise)) for revise in (False, True))
        figures = {}
        if found := self.definitions:
            figures["definitions"] = found.reciprocal_ranks(plain.vectors_of(found.words).vectors, self.truth).mean()
        for name, words in (("cosine", self.words), ("tokens", self.tokens)):
            figures[name] = recovery(plain.induce(words).vectors, self.truth(words))[0].mean() if words else 0.0
        for name, row in correlations(self.sets, lambda words: revising.vectors_of(words).vectors).items():
            figures[name] = row["spearman"]
        return figures


def where_align_helps(table: Table) -> dict[str, Any]:
    """Hidden WordNet words without the recent pack, by what else covers them: their count, and ALIGN's gain."""
    lemmas = sorted(word for word in set(wordnet_lemmas()).intersection(table.words) if word.isalpha())
    words = random.Random(0).sample(lemmas, min(4_000, len(lemmas) // 5))
    rest, truth, inputs = without(table, words), unit(lookup(table)(words)), FitInputs("en", recent=False)
    both = [
        Inducer(inputs.learn(rest, [k for k in KINDS if k.name != name]), rest.data) for name in ("nothing", "align")
    ]
    gains = np.subtract(*(dots(unit(inducer.induce(words).vectors), truth) for inducer in both))
    guesser, batch = both[0].guesser, both[0].guesser.batch(words)
    has = {
        name: np.isin(
            np.arange(len(words)), [i for e in batch.main_estimates(guesser.evidence, name) for i in e.owners]
        )
        for name in ("lemma", "synonyms")
    }
    groups = {
        "With a relative in the table": has["lemma"],
        "With no relative, but a synonym": ~has["lemma"] & has["synonyms"],
        "With neither": ~has["lemma"] & ~has["synonyms"],
    }
    return {
        name: {
            "words": kept.sum(),
            "gain": gains[kept].mean(),
            "best": [words[i] for i in np.argsort(-gains * kept)[:5]],
        }
        for name, kept in groups.items()
        if kept.any()
    }


def ablation(
    data: Path,
    out: Path,
    tuning: str = "similarity/EN-MTurk-771.txt",
    rare: str = "similarity/EN-RW-STANFORD.txt",
    model: str = "en_core_web_lg",
    wiktionary: str = "",
) -> None:
    """Fit once with everything, and once without each part."""
    setup = {"model": model, "tuning": tuning, "rare": rare, "wiktionary": wiktionary}
    results = Results(out, {name: value and label(value) for name, value in setup.items()})
    sets = {"tuning": read_pairs(asset(data, tuning)), "rare": read_pairs(asset(data, rare))}
    table = table_of(load_pipeline(model, trained=False))
    trial = Trial(table, sets, Definitions.read(asset(data, wiktionary), table) if wiktionary else None)
    for left_out in ("nothing", *_PACKS, *(kind.name for kind in KINDS if kind.name not in _UNMEASURED)):
        results.get(left_out, partial(trial.measure, left_out))
    results.get("where ALIGN helps", partial(where_align_helps, table))


if __name__ == "__main__":
    run(ablation)
