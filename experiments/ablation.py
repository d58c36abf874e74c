"""Hidden-word recovery, with each kind of evidence left out in turn."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.assets import asset
from experiments.command import run
from experiments.results import Results, label
from experiments.scoring import correlations
from spacy_oov import synthetic
from spacy_oov.evidence import KINDS
from spacy_oov.evidence.kind import kind_of
from spacy_oov.fit import Fit
from spacy_oov.inducer import Inducer
from spacy_oov.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.tables import table_of, without
from spacy_oov.tools.evaluation import lookup, recovery, spearman, words_to_hide
from spacy_oov.tools.pairs import Pairs, read_pairs
from spacy_oov.tools.pipelines import load
from spacy_oov.vocabulary import Table


class Trial:
    """One table with some of its words hidden: plain words, numbers and the like, and those of a tuning set."""

    def __init__(self, table: Table, tuning: Pairs) -> None:
        rng = random.Random(0)
        self.truth, self.tuning, self.lexicon = lookup(table), tuning, read_pack(WORDNET_PACK)
        self.words = words_to_hide(table, 4_000, seed=1)
        by_kind: dict[int, list[str]] = {}
        for word in table.words:
            by_kind.setdefault(kind_of(word), []).append(word)
        by_kind.pop(0)
        self.tokens = [word for words in by_kind.values() for word in rng.sample(words, min(100, len(words) // 4))]
        self.table = without(table, [*self.words, *self.tokens, *tuning.words])
        known = set(self.table.words)
        meant = sorted(
            known.intersection(word for word in self.lexicon.words.tolist() if word.isalpha() and len(word) > 4)
        )
        typos = [(synthetic.typo(word, rng), word) for word in rng.choices(meant, k=1_000)]
        self.typos = [pair for pair in typos if pair[0] not in known]

    def measure(self, left_out: str) -> dict[str, Any]:
        kinds = [kind for kind in KINDS if kind.name != left_out]
        inducer = Inducer(Fit.learn(self.table, lexicons=[self.lexicon], kinds=kinds), self.table.data)

        def mean_cosine(words: Sequence[str], meant: Sequence[str]) -> float:
            return recovery(inducer.induce(words).vectors, self.truth(meant))[0].mean() if words else 0.0

        induced = inducer.induce(self.words)
        cosines, ranks = recovery(induced.vectors, self.truth(self.words))
        in_wordnet = np.array(induced.sources) == "wordnet"
        result = {
            "cosine": cosines.mean(),
            "cosine_in_wordnet": cosines[in_wordnet].sum() / max(in_wordnet.sum(), 1),
            "recall_at_10": (ranks <= 10).mean(),
            "tokens": mean_cosine(self.tokens, self.tokens),
            "typos": mean_cosine(*zip(*self.typos, strict=True)),
            "tuning_set": correlations({"": self.tuning}, lambda words: inducer.induce(words).vectors)[""]["spearman"],
        }
        if not left_out:
            result["confidence_spearman"] = spearman(induced.confidences, cosines)
            result["confidences"] = " ".join(f"{value:.2f}" for value in induced.confidences)
            result["cosines"] = " ".join(f"{value:.2f}" for value in cosines)
        return result


def ablation(data: Path, out: Path, tuning: str = "similarity/EN-MTurk-771.txt", model: str = "en_core_web_lg") -> None:
    """Fit once with all evidence, and once without each kind."""
    results = Results(out, {"model": label(model), "tuning": label(tuning)})
    trial = Trial(table_of(load(model)), read_pairs(asset(data, tuning)))
    for left_out in ("", *(kind.name for kind in KINDS if not kind.from_corpus)):
        results.get(left_out or "nothing", partial(trial.measure, left_out))


if __name__ == "__main__":
    run(ablation)
