"""Does a word that no source knows find its own definition? Beside fastText, and the mean of the word's stems."""

import json
import random
import re
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy

import spacy_oov
from experiments.assets import asset
from experiments.command import run
from experiments.results import Results, label
from experiments.rivals import corpus_vectors
from experiments.rivals.stem_means import stem_means
from spacy_oov.cli.reports.evaluation import Embed, lookup
from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, unit

MODEL = "en_core_web_lg"
_POINTER = re.compile(r"(?:comparative|form|participle|plural|present|spelling|superlative|tense) of", re.IGNORECASE)


class Definitions(NamedTuple):
    words: list[str]
    glosses: list[list[str]]  # each one's content words

    @classmethod
    def read(cls, wiktionary: Path, table: Table, size: int = 4_000) -> "Definitions":
        """A sample of the plain words that the table lacks, each with its first definition."""
        known, first, nlp = set(table.words), dict[str, str](), spacy.blank("en")
        for entry in (json.loads(line) for _, line in read_lines(wiktionary)):
            word, gloss = entry["word"], " ".join(part for s in entry["senses"][:1] for part in s.get("glosses", ()))
            is_defined = len(gloss.split()) > 3 and not _POINTER.search(gloss)
            if is_defined and word.isalpha() and word.islower() and word not in known:
                first.setdefault(word, gloss)
        words = random.Random(0).sample(sorted(first), min(size, len(first)))
        return cls(words, [[t.text for t in nlp(first[w]) if t.is_alpha and not t.is_stop] or ["a"] for w in words])

    def reciprocal_ranks(self, vectors: Array, embed: Embed) -> Array:
        """Of each word's definition among them all. `embed` gives a definition's words in the space of `vectors`."""
        meanings, vectors = unit(np.array([unit(embed(gloss)).mean(axis=0) for gloss in self.glosses])), unit(vectors)
        cosines = (vectors - vectors.mean(axis=0)) @ unit(meanings - meanings.mean(axis=0)).T
        ranks: Array = (cosines >= cosines.diagonal()[:, None]).sum(axis=1)
        return 1 / ranks


def unknown_words(data: Path, out: Path, wiktionary: str) -> None:
    """WIKTIONARY is a Wiktextract file. Every method is scored on the words that our fit of MODEL has to guess."""
    if not wiktionary:
        raise InputError("This needs a Wiktextract file from kaikki.org. Pass --vars.wiktionary FILE.")
    results, table = Results(out, {"wiktionary": label(wiktionary)}), table_of(load_pipeline(MODEL, trained=False))
    found, rows = Definitions.read(asset(data, wiktionary), table), lookup(table)
    guessed = cache(lambda: np.array(spacy_oov.load(MODEL).lookup(found.words).sources) == "features")

    def score(embed: Embed, definitions: Embed) -> dict[str, float]:
        ranks = found.reciprocal_ranks(embed(found.words), definitions)
        return {"guessed": ranks[guessed()].mean(), "all": ranks.mean(), "share": guessed().mean()}

    def fast_text() -> dict[str, float]:
        return score(embed := corpus_vectors.train("FastText", corpus_vectors.training_text(data, ""), (), 0), embed)

    results.get("fastText, trained on the experiments' texts", fast_text)
    results.get("The mean of the word's stems", lambda: score(stem_means(table), rows))
    for model in ("builtin", MODEL):
        results.get(f"spacy-oov, {model}", partial(lambda model: score(spacy_oov.load(model).embed, rows), model))


if __name__ == "__main__":
    run(unknown_words)
