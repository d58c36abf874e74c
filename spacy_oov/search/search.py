"""Search all that a fit knows: the table's words, WordNet's and the user's own terms."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spacy_oov.errors import InputError
from spacy_oov.search import letters
from spacy_oov.search.names import read_name
from spacy_oov.search.nearest import Nearest
from spacy_oov.search.top import top
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.knowledge.pack import wordnet_lemmas
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import MAX_LENGTH, fold, plain
from spacy_oov.vectors.means import mean_vectors, words_of
from spacy_oov.vectors.stages.inducer import Inducer

_TERMS, _QUERIES = 16_384, 2_048  # scored at once


class Match(NamedTuple):
    term: str
    score: float


class Search:
    def __init__(self, inducer: Inducer, table: Callable[[], Nearest]) -> None:
        self._inducer, self._table = inducer, table

    def most_similar(self, queries: list[str], n: int, spelling: float) -> list[list[Match]]:
        if n < 1 or not 0 <= spelling <= 1:
            raise InputError(f"n is {n} and spelling is {spelling}. Give n of 1 or more, and spelling from 0 to 1.")
        terms, matches = [*self._table().names, *self._more[0]], []
        for start in range(0, len(queries), _QUERIES):
            part = queries[start : start + _QUERIES]
            meanings = self.vectors(part)
            # A search finds the query itself first, in each of its casings.
            places, scores = top(self._scores(part, meanings, spelling), n + 4)
            for query, meaning, at, found in zip(part, meanings, places.tolist(), scores.tolist(), strict=True):
                best = [Match(terms[i], s) for i, s in zip(at, found, strict=True) if plain(terms[i]) != plain(query)]
                matches.append(best[:n] if meaning.any() or max(found) > 0 else [])
        return matches

    def _scores(self, queries: list[str], meanings: Array, spelling: float) -> Iterator[Array]:
        start = 0
        asked = spelling and letters.weigh(letters.features(list(map(read_name, queries))), self._letters[1])
        for block in self._blocks():
            scores = meanings @ block.T
            if spelling:
                shared = self._letters[0][start : start + len(block)] @ asked.T  # type: ignore[union-attr]
                scores = (1 - spelling) * scores + spelling * shared.T.toarray()
            start += len(block)
            yield scores

    @cached_property
    def _letters(self) -> tuple[sparse.csr_array, Array]:
        terms = [*self._table().names, *self._more[0]]
        parts = [letters.features(list(map(read_name, terms[i : i + _TERMS]))) for i in range(0, len(terms), _TERMS)]
        rarity = letters.rarities(found := sparse.vstack(parts, format="csr"))
        return letters.weigh(found, rarity), rarity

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

    def _blocks(self) -> Iterator[Array]:
        """The unit vectors of all that a search covers, some thousands at a time."""
        table, more, inducer = self._table(), self._more[1], self._inducer
        for start in range(0, len(table.names), _TERMS):
            part = slice(start, start + _TERMS)
            rows = table.named_rows[part]
            vectors = self._inducer.space.data[rows]
            if own := {i: name for i, name in enumerate(table.names[part]) if inducer.reader.concepts(name)}:
                vectors[list(own)] = inducer.vectors_of(list(own.values())).vectors
            yield np.nan_to_num(unit(vectors), copy=False)
        yield from (more[start : start + _TERMS].astype(np.float32) for start in range(0, len(more), _TERMS))
