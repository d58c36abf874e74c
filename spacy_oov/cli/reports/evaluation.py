"""Measures of vector quality, each with a 95% bootstrap interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from spacy_oov.cli.reports.pairs import Pairs
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, dots, unit
from spacy_oov.util.text import fold

Embed = Callable[[Sequence[str]], Array]

_RESAMPLES = 1_000


@dataclass(frozen=True)
class Measure:
    value: float
    low: float
    high: float


def pearson(left: Array, right: Array) -> float:
    """0 where either side is constant."""
    return float(unit(left - left.mean()) @ unit(right - right.mean()))


def spearman(left: Array, right: Array) -> float:
    return pearson(rankdata(left), rankdata(right))


def bootstrap(statistic: Callable[..., float], *samples: Array) -> Measure:
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(samples[0]), size=len(samples[0])) for _ in range(_RESAMPLES))
    low, high = np.percentile([statistic(*(sample[draw] for sample in samples)) for draw in draws], [2.5, 97.5])
    return Measure(float(statistic(*samples)), float(low), float(high))


def pair_cosines(pairs: Pairs, embed: Embed) -> tuple[Array, Array]:
    """Each pair's cosine, which is 0 if a word has no vector, and whether both have one."""
    left, right = unit(embed(pairs.left)), unit(embed(pairs.right))
    return dots(left, right).round(6).astype(np.float64), dots(left, left) * dots(right, right) > 0


def score_pairs(pairs: Pairs, embed: Embed) -> dict[str, Measure]:
    cosines, covered = pair_cosines(pairs, embed)
    gold = np.array(pairs.scores)
    return {
        "pearson": bootstrap(pearson, cosines, gold),
        "spearman": bootstrap(spearman, cosines, gold),
        "coverage": bootstrap(np.mean, covered),
    }


def lookup(table: Table) -> Embed:
    """The table alone: zeros for a word that it lacks."""
    row_of = dict(zip(table.words, table.rows.tolist(), strict=True))

    def embed(words: Sequence[str]) -> Array:
        rows = np.array([row_of.get(word, -1) for word in words], dtype=np.int64)
        return table.data[rows] * (rows >= 0)[:, None]

    return embed


def words_to_hide(table: Table, count: int, seed: int) -> list[str]:
    """Alphabetic words with distinct vectors, in their most lower-case spelling; at most a fifth of them."""
    spellings: dict[str, tuple[str, int]] = {}
    for word, row in sorted(zip(table.words, table.rows.tolist(), strict=True), reverse=True):
        if word.isalpha():
            spellings.setdefault(fold(word), (word, row))
    pool = list(spellings.values())
    chosen: dict[bytes, str] = {}
    for i in np.random.default_rng(seed).permutation(len(pool)).tolist():
        if len(chosen) >= min(count, len(pool) // 5):
            break
        word, row = pool[i]
        if table.data[row].any():
            chosen.setdefault(table.data[row].tobytes(), word)
    return list(chosen.values())


def recovery(induced: Array, truth: Array) -> tuple[Array, Array]:
    """(n, d), (n, d) -> each word's cosine with its true vector, and that vector's rank among all n."""
    induced = unit(induced)
    truth = unit(truth)
    ranks = []
    for start in range(0, len(truth), 1_000):
        block = induced[start : start + 1_000] @ truth.T
        ranks.append((block >= block.diagonal(start)[:, None]).sum(axis=1))
    return dots(induced, truth), np.concatenate(ranks)


def score_recovery(induced: Array, confidences: Array, truth: Array) -> dict[str, Measure]:
    cosines, ranks = recovery(induced, truth)
    return {
        "cosine": bootstrap(np.mean, cosines),
        "recall_at_10": bootstrap(np.mean, ranks <= 10),
        "confidence_spearman": bootstrap(spearman, confidences, cosines),
    }
