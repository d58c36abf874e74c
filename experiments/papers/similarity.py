"""The ALIGN paper's Tables 1 and 2, with every method on the same table and words."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from experiments.assets import asset
from experiments.command import run
from experiments.results import Results, label
from experiments.rivals.definition_lstm import definition_lstm
from experiments.rivals.single_evidence import alone
from experiments.rivals.wordnet_methods import Senses, WordNetMethods
from experiments.scoring import Scores, correlations, max_sim
from spacy_oov.cli.reports.evaluation import Embed, lookup
from spacy_oov.cli.reports.pairs import Pairs, read_pairs
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer


class Setting:
    """One table and some sets. Unless it revises, a method answers only for the words that the table lacks."""

    def __init__(self, table: Table, sets: Mapping[str, Pairs]) -> None:
        self.table, self.sets = table, sets
        words = sorted({word for pairs in sets.values() for word in pairs.words})
        self.known = {word: vector for word, vector in zip(words, lookup(table)(words), strict=True) if vector.any()}
        self.missing = [word for word in words if word not in self.known]

    @cached_property
    def inducer(self) -> Inducer:
        """With WordNet alone, as the paper's methods have it."""
        return Inducer(FitInputs("en", recent=False).learn(self.table), self.table.data)

    @cached_property
    def default(self) -> Inducer:
        return Inducer(FitInputs("en").learn(self.table), self.table.data)

    def revised(self, inducer: Inducer) -> Scores:
        revising = Inducer(inducer.fit, self.table.data, Settings(revise=True))
        return correlations(self.sets, lambda words: revising.vectors_of(words).vectors)

    @cached_property
    def wordnet(self) -> WordNetMethods:
        return WordNetMethods(read_pack(WORDNET_PACK), self.inducer)

    def filled(self, embed: Embed) -> Scores:
        vectors = self.known | dict(zip(self.missing, embed(self.missing), strict=True))
        return correlations(self.sets, lambda words: np.array([vectors[word] for word in words]))

    def by_senses(self, senses: Senses, from_table: Callable[[Array], Array] = unit) -> Scores:
        return max_sim(
            self.sets, lambda word: from_table(self.known[word][None]) if word in self.known else senses(word)
        )


METHODS: dict[str, Callable[[Setting], Scores]] = {
    "The table alone": lambda s: correlations(s.sets, lookup(s.table)),
    "node2vec alone": lambda s: max_sim(s.sets, s.wordnet.node2vec),
    "ALIGN, CCA, 5,000 bridges": lambda s: s.by_senses(*s.wordnet.align(most_bridges=5_000)),
    "ALIGN, CCA, all bridges": lambda s: s.by_senses(*s.wordnet.align(most_bridges=None)),
    "ALIGN, least squares": lambda s: s.by_senses(*s.wordnet.align(most_bridges=5_000, least_squares=True)),
    "ALIGN, in the table's space": lambda s: s.filled(alone(s.inducer, "align")),
    "Additive": lambda s: s.by_senses(s.wordnet.additive),
    "SemLand": lambda s: s.by_senses(s.wordnet.semland(s.missing)),
    "Definition LSTM": lambda s: s.by_senses(definition_lstm(s.wordnet)),
    "Features alone": lambda s: s.filled(alone(s.inducer, "form")),
    "spacy-oov, WordNet alone": lambda s: s.filled(lambda words: s.inducer.induce(words).vectors),
    "spacy-oov": lambda s: s.filled(lambda words: s.default.induce(words).vectors),
    "spacy-oov, WordNet alone, revise": lambda s: s.revised(s.inducer),
    "spacy-oov, revise": lambda s: s.revised(s.default),
}


def similarity(data: Path, out: Path, rare: str, common: list[str], model: str = "en_core_web_lg") -> None:
    """Score each method on RARE with the whole table, and on the COMMON sets with all their words hidden."""
    results = Results(out, {"model": label(model), "sets": [*map(label, [rare, *common])]})
    sets = {Path(name).stem: read_pairs(asset(data, name)) for name in common}
    rare_set = {Path(rare).stem: read_pairs(asset(data, rare))}
    table = table_of(load_pipeline(model, trained=False))
    hidden = without(table, {word for pairs in sets.values() for word in pairs.words})
    results.get("hidden/The hidden true vectors", lambda: correlations(sets, lookup(table)))
    for name, setting in (("hidden", Setting(hidden, sets)), ("rare", Setting(table, rare_set))):
        for method, score in METHODS.items():
            results.get(f"{name}/{method}", partial(score, setting))


if __name__ == "__main__":
    run(similarity)
