"""The combiner's training set: table words with their own row masked, and keyboard mash."""

import random
from collections.abc import Sequence

import numpy as np

from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.spelling.building import synthetic
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import STRETCH
from spacy_oov.vectors.estimates import Estimates
from spacy_oov.vectors.evidence.base import Batch, Evidence, TrainingData
from spacy_oov.vectors.fitting.combiner import Examples

_ANY_WORDS = 21_000
_PER_SOURCE = 5_000
_CHUNK = 2_048


def hold_out(index: TableIndex, graph: Graph | None, contexts: Contexts | None, rng: np.random.Generator) -> Array:
    """Entries that no evidence is fitted to. Each lexicon and the corpus get a share, however small they are."""
    commonness = index.commonness.astype(np.float64)

    def some(pool: Array, size: int, bias: float = 0.0, most: float = 0.2) -> Array:
        pool = np.flatnonzero(np.bincount(pool[pool >= 0]))
        keys = bias * np.minimum(commonness[pool], 2) + rng.gumbel(size=len(pool))
        return pool[np.argsort(-keys)[: min(size, int(most * len(pool)))]]

    chosen = [some(index.forms.buckets.values, _ANY_WORDS, bias=0.5)]
    if graph is not None:
        for source in range(len(graph.lexicons)):
            chosen.append(some(graph.entries[graph.lemmas_of(source)], _PER_SOURCE, bias=0.5))
    if contexts is not None:
        chosen.append(some(contexts.entries, _PER_SOURCE, most=0.4))
    return np.unique(np.concatenate(chosen))


def examples(entries: Array, training: TrainingData, evidence: Sequence[Evidence], known: KnownWords) -> Examples:
    space = training.space
    (words, answers) = _words(entries, training)
    grams = []
    cues = []
    truths = []
    for start in range(0, len(words), _CHUNK):
        recent = training.recent and training.recent[1]
        estimates = Estimates(
            evidence, Batch(words[start : start + _CHUNK], space, training.senses, None, known, recent)
        )
        meant = answers[start : start + _CHUNK]
        grams.append(estimates.gram())
        cues.append(estimates.cues)
        truths.append(estimates.against((space.vectors(meant) + space.table_index.mean) * (meant >= 0)[:, None]))
    return Examples(np.concatenate(grams), np.concatenate(cues), np.concatenate(truths))


def _words(entries: Array, training: TrainingData) -> tuple[list[str], Array]:
    """Words as users might write them, and each one's entry: -1 for one that means nothing."""
    rng = random.Random(int(training.rng.integers(2**32)))
    index = training.space.table_index
    # Only where casings share a vector is it right to teach that case changes nothing.
    caseless = len(index.casings.checks) < len(training.forms) // 50
    pairs = []
    for entry in entries.tolist():
        word = training.spellings[entry]
        if STRETCH.search(word):
            continue  # a table keeps "sooo" apart from "so", but users want the word that was meant
        if "-" in word[1:-1] and word.replace("-", "").isalpha() and rng.random() < 0.3:
            word = word.replace("-", rng.choice("_ "))
        pairs.append((synthetic.recased(word, rng) if caseless and rng.random() < 0.25 else word, entry))
    pairs += [(synthetic.mash(rng), -1) for _ in range(len(entries) // 20)]
    return [word for word, _ in pairs], np.array([entry for _, entry in pairs])
