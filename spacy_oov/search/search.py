"""Search terms by meaning and by spelling."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spacy_oov.errors import InputError
from spacy_oov.induction.inducer import Inducer
from spacy_oov.knowledge.lexicon import Role
from spacy_oov.knowledge.pack import wordnet_lemmas
from spacy_oov.search.nearest import Nearest
from spacy_oov.search.top import top
from spacy_oov.text.means import mean_vectors, words_of
from spacy_oov.util.arrays import Array, spread, unit
from spacy_oov.util.hashing import Letters
from spacy_oov.util.text import MAX_LENGTH, fold, plain

_TERMS = 16_384  # scored at once
_BITS = 20  # of a hashed trigram
_WHITENING = 0.4  # 0.5 would even out all directions
_SAMPLE = 3_000  # terms that it is measured on
_FEW_TERMS = 300  # fewer say too little of what they have in common
_SPELLING = 0.3  # its share by default, among given terms


class Match(NamedTuple):
    term: str
    score: float


class Search:
    def __init__(self, inducer: Inducer, table: Callable[[], Nearest]) -> None:
        self._inducer, self._table = inducer, table

    def most_similar(
        self, queries: list[str], n: int, among: list[str] | None, spelling: float | None
    ) -> list[list[Match]]:
        spelling = (0.0 if among is None else _SPELLING) if spelling is None else spelling
        if n < 1 or not 0 <= spelling <= 1:
            raise InputError(f"n is {n} and spelling is {spelling}. Give n of 1 or more, and spelling from 0 to 1.")
        terms = [*self._table().names, *self._more[0]] if among is None else [t for t in dict.fromkeys(among) if t]
        if not queries or not terms:
            return [[] for _ in queries]
        meanings = self.vectors(queries)
        spellings = _tfidf(queries, terms) if spelling else None
        # An open search would find the query itself first, in each of its casings.
        keep = min(n + 4 * (among is None), len(terms))
        blocks = self._blocks(None if among is None else terms)
        if among is not None:
            whitener = _whitener(self.vectors(terms[:: len(terms) // _SAMPLE + 1]))
            meanings, blocks = unit(meanings @ whitener), (unit(block @ whitener) for block in blocks)

        def scored() -> Iterator[Array]:
            start = 0
            for block in blocks:
                fresh = meanings @ block.T
                if spellings:
                    shared = spellings[0] @ spellings[1][start : start + len(block)].T
                    fresh = (1 - spelling) * fresh + spelling * shared.toarray()
                start += len(block)
                yield fresh

        places, scores = top(scored(), keep)
        return [
            [
                Match(terms[i], score)
                for i, score in zip(at, found, strict=True)
                if among or plain(terms[i]) != plain(query)
            ][:n]
            if meaning.any() or max(found) > 0
            else []
            for query, meaning, at, found in zip(queries, meanings, places.tolist(), scores.tolist(), strict=True)
        ]

    def vectors(self, texts: Sequence[str]) -> Array:
        """Unit vectors: of a text's words, by rarity, and of the text itself if a source knows it whole."""
        inducer = self._inducer
        vectors = unit(mean_vectors([words_of(text) for text in texts], inducer))
        phrases = [i for i, text in enumerate(texts) if not text.isalnum() and 0 < len(text) <= MAX_LENGTH]
        batch = inducer.guesser.batch([texts[i] for i in phrases])
        if known := [phrases[i] for i in np.flatnonzero(batch.in_lexicon | (batch.masked >= 0)).tolist()]:
            share, whole = inducer.fit.tuning.phrase_share, inducer.vectors_of([texts[i] for i in known]).vectors
            vectors[known] = unit((1 - share) * vectors[known] + share * unit(whole))
        return vectors

    @cached_property
    def _more(self) -> tuple[list[str], Array]:
        """WordNet's words and the user's own terms that the table lacks, with their vectors at half precision."""
        fit, allowed = self._inducer.fit, self._inducer.guesser.lexicons
        terms: list[str] = []
        if fit.own_terms:
            usable = allowed[fit.own_terms.sources[fit.own_terms.concepts]]
            terms += fit.own_terms.terms.take(np.flatnonzero(usable))
        if fit.senses and fit.senses.english and (allowed & fit.senses.with_role(Role.WORDNET)).any():
            lemmas = wordnet_lemmas()
            terms += [lemmas[i] for i in np.flatnonzero(self._inducer.guesser.batch(lemmas).in_lexicon).tolist()]
        listed = set(map(fold, self._table().names))
        terms = [term for form, term in {fold(term): term for term in reversed(terms)}.items() if form not in listed]
        vectors = np.zeros((len(terms), self._inducer.space.data.shape[1]), dtype=np.float16)
        for start in range(0, len(terms), _TERMS):
            vectors[start : start + _TERMS] = unit(self._inducer.vectors_of(terms[start : start + _TERMS]).vectors)
        return terms, vectors

    def _blocks(self, terms: list[str] | None) -> Iterator[Array]:
        """The unit vectors of `terms`, or of all that an open search covers, some thousands at a time."""
        if terms is not None:
            yield from (self.vectors(terms[start : start + _TERMS]) for start in range(0, len(terms), _TERMS))
            return
        table, more, inducer = self._table(), self._more[1], self._inducer
        for start in range(0, len(table.names), _TERMS):
            part = slice(start, start + _TERMS)
            rows = table.named_rows[part]
            vectors = self._inducer.space.data[rows]
            if own := {i: name for i, name in enumerate(table.names[part]) if inducer.reader.concepts(name)}:
                vectors[list(own)] = inducer.vectors_of(list(own.values())).vectors
            yield np.nan_to_num(unit(vectors), copy=False)
        yield from (more[start : start + _TERMS].astype(np.float32) for start in range(0, len(more), _TERMS))


def _whitener(terms: Array) -> Array:
    """(n, d) -> (d, d): damps what the terms have in common. Among diseases, being a disease tells none apart."""
    variances, axes = np.linalg.eigh(terms.T @ terms)
    floor = max(float(variances.mean()), 1e-9) * (1 + (_FEW_TERMS / len(terms)) ** 2)
    return axes * (1 + np.maximum(variances, 0) / floor) ** -_WHITENING


def _tfidf(queries: list[str], terms: list[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Unit rows of letter trigrams, each weighted by its rarity among the terms."""
    asked, listed = (
        sparse.vstack([_trigrams(texts[i : i + _TERMS]) for i in range(0, len(texts), _TERMS)], format="csr")
        for texts in (queries, terms)
    )
    rarity = np.log((1 + len(terms)) / (1 + np.bincount(listed.indices, minlength=1 << _BITS))) + 1
    for matrix in (asked, listed):
        matrix.data *= rarity[matrix.indices]
        matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return asked, listed


def _trigrams(texts: Sequence[str]) -> sparse.csr_array:
    words = [(i, f" {word} ") for i, text in enumerate(texts) for word in words_of(fold(text))]
    letters = Letters.of([word for _, word in words])
    owners, steps = spread(letters.lengths - 2)
    starts = letters.starts[owners] + steps
    columns = (letters.span(starts, starts + 3) * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(64 - _BITS)
    places = np.array([i for i, _ in words], dtype=np.int32)[owners], columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(owners), dtype=np.float32), places), shape=(len(texts), 1 << _BITS))
