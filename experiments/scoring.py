"""Score a method on word-pair sets."""

from collections.abc import Callable, Mapping

import numpy as np

from spacy_oov.cli.reports.evaluation import Embed, pair_cosines, pearson, spearman
from spacy_oov.cli.reports.pairs import Pairs
from spacy_oov.util.arrays import Array, unit

Scores = dict[str, dict[str, float]]


def correlations(sets: Mapping[str, Pairs], embed: Embed) -> Scores:
    """Over every pair; one with a word that has no vector scores 0."""
    return {name: _scored(pairs, *pair_cosines(pairs, embed)) for name, pairs in sets.items()}


def max_sim(sets: Mapping[str, Pairs], senses: Callable[[str], Array]) -> Scores:
    """A word has a vector per sense, and a pair scores the cosine of its two closest senses."""
    scores = {}
    for name, pairs in sets.items():
        vectors = {word: unit(senses(word)) for word in pairs.words}
        blocks = [vectors[left] @ vectors[right].T for left, right in zip(pairs.left, pairs.right, strict=True)]
        cosines = np.array([block.max() if block.size else 0.0 for block in blocks], dtype=np.float64).round(6)
        scores[name] = _scored(pairs, cosines, np.array([block.size > 0 for block in blocks]))
    return scores


def _scored(pairs: Pairs, cosines: Array, covered: Array) -> dict[str, float]:
    gold = np.array(pairs.scores)
    return {"pearson": pearson(cosines, gold), "spearman": spearman(cosines, gold), "coverage": float(covered.mean())}


def span_f1(found: set[tuple[int, int, str]], gold: set[tuple[int, int, str]]) -> float:
    return 2 * len(found & gold) / max(len(found) + len(gold), 1)
