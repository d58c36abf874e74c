"""A donor: a second vector table, made small and independent of the table that it will be aligned to."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.sources.knowledge.lexicon import Source
from spacy_oov.sources.table.frequency import estimated_frequency, in_frequency_order
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, Ragged, Strings, lengths_of, pack_triples, unit, weighted_sums
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import SYMBOL, can_have_vector, is_wordlike, plain

MIN_WORDS = 100
_CHUNK = 20_000
_MOST_DIMENSIONS = 300
_NAME_PENALTY = 2.5  # in pruning, a name counts as this many times rarer than an ordinary word


@dataclass(frozen=True)
class DonorTable(Source):
    """One vector per word, whatever its case: whitened, and stored at three numbers a byte."""

    words: Strings  # plain forms, in the source's order
    ordered: bool  # is that the order of frequency?
    capitalised: Array  # per word: does its first spelling start with a capital?
    codes: Array  # (words, dimensions / 3)

    @classmethod
    def build(
        cls,
        name: str,
        lang: str | None,
        table: Table,
        *,
        ranked_in: str = "en",
        most_words: int = 0,
        dimensions: int = _MOST_DIMENSIONS,
    ) -> Self:
        """`most_words`, unless 0, keeps that many of the commonest words: few with digits or marks, and no emoji.

        If the table's order does not say which those are, the frequencies of the language `ranked_in` do.
        """
        lengths = lengths_of(table.data)
        usable = (np.isfinite(lengths) & (lengths > 0))[table.rows] & [can_have_vector(word) for word in table.words]
        keys = np.flatnonzero(usable)
        numbers: dict[str, int] = {}
        owners = np.array([numbers.setdefault(plain(table.words[i]), len(numbers)) for i in keys.tolist()], np.int64)
        if len(numbers) < MIN_WORDS:
            raise InputError(f"The donor '{name}' has {len(numbers)} words, and at least {MIN_WORDS} are needed.")
        forms = list(numbers)
        spellings = Ragged.grouping(owners, keys, len(numbers))
        capitalised = np.array([table.words[i][0].isupper() for i in spellings.values[spellings.starts[:-1]].tolist()])
        ordered = in_frequency_order(table.words)
        kept = _commonest(forms, capitalised, most_words, None if ordered else ranked_in)

        def merged(chosen: Array) -> Array:
            """The mean of each word's spellings, in which the earlier ones count for more."""
            places, items = spellings.locate(chosen)
            rows = table.rows[spellings.values[items]]
            weights = (spellings.values[items] + 100.0) ** -0.5 / lengths[rows]
            return unit(weighted_sums(places, rows, weights, table.data, len(chosen)))

        sample = merged(kept[:: len(kept) // 60_000 + 1])
        mean = sample.mean(axis=0)
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample, rowvar=False)))
        main = np.argsort(-variances)[:dimensions]
        whitening = axes[:, main] / np.sqrt(np.maximum(variances[main], 0) + 1e-3 * variances.mean() + 1e-12)
        whitening = np.pad(whitening, ((0, 0), (0, -len(main) % 3))).astype(np.float32)
        codes = [
            pack_triples(unit((merged(kept[start : start + _CHUNK]) - mean) @ whitening) * len(main) ** 0.5)
            for start in range(0, len(kept), _CHUNK)
        ]
        words = Strings.of(forms[i] for i in kept.tolist())
        return cls(name, lang, words, ordered, capitalised[kept], np.concatenate(codes))

    def cut(self, ranked_in: str, most_words: int = 0, dimensions: int = _MOST_DIMENSIONS) -> Self:
        """With fewer words or dimensions, chosen as `build` chooses them."""
        if not most_words and dimensions >= _MOST_DIMENSIONS:
            return self
        kept = _commonest(self.words.tolist(), self.capitalised, most_words, None if self.ordered else ranked_in)
        words = Strings.of(self.words.take(kept))
        codes = self.codes[kept, : -(-dimensions // 3)]
        return replace(self, words=words, capitalised=self.capitalised[kept], codes=codes)


def _commonest(forms: list[str], capitalised: Array, count: int, lang: str | None) -> Array:
    """The places of `count` forms, or of all if that is 0. Without a language, they are in order of frequency."""
    ranks = np.arange(len(forms))
    if not count:
        return ranks
    if lang is not None:
        scores = estimated_frequency(forms, HashIndex.of(hashes(forms)), np.ones(len(forms)), lang)
        ranks = np.argsort(np.argsort(-scores, kind="stable"))
    rarity = (ranks + 1e-9) * np.where(capitalised, _NAME_PENALTY, 1) * list(map(_penalty, forms))
    return np.sort(np.argsort(rarity, kind="stable")[:count])


def _penalty(form: str) -> float:
    return 1 if is_wordlike(form) else np.inf if re.search(SYMBOL, form) else 8
