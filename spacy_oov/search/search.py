"""Search all that a fit knows: the table's words, WordNet's, the corpus's and the user's own terms."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spacy_oov.errors import InputError
from spacy_oov.search import letters
from spacy_oov.search.names import read_name
from spacy_oov.search.nearest import Nearest
from spacy_oov.search.top import top
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.knowledge.offensive import offensive_words
from spacy_oov.sources.knowledge.pack import wordnet_lemmas
from spacy_oov.spelling.dictionary import keys_of
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import MAX_LENGTH, fold, plain
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.means import mean_vectors, words_of
from spacy_oov.vectors.stages.inducer import Inducer

# Scored at once:
_TERMS = 16_384
_QUERIES = 2_048
# What is taken off a term's score.
_NOT_IN_TABLE = 0.05  # for a word that only WordNet has
_OBSCURE = 0.15  # and again if no text uses it
_NOT_IN_CORPUS = 0.2  # if there is one, for any term but its own and the user's


class Match(NamedTuple):
    term: str
    score: float


class _More(NamedTuple):
    """What is searched besides the table's rows."""

    terms: list[str]  # the user's own and the corpus's, and then WordNet's
    vectors: Array  # at half precision
    preferred: int  # how many are the user's own or the corpus's
    theirs: frozenset[str]  # the user's own, folded
    has_corpus: bool


class Search:
    def __init__(self, inducer: Inducer, table: Callable[[], Nearest]) -> None:
        self._inducer = inducer
        self._table = table

    def most_similar(self, queries: Sequence[str | Array], n: int, spelling: float) -> list[list[Match]]:
        """A query is a text or a vector."""
        if n < 1 or not 0 <= spelling <= 1:
            raise InputError(f"n is {n} and spelling is {spelling}. Give n of 1 or more, and spelling from 0 to 1.")
        matches = []
        for start in range(0, len(queries), _QUERIES):
            part = queries[start : start + _QUERIES]
            texts = [query if isinstance(query, str) else "" for query in part]
            meanings = self.vectors(texts)
            for i in (i for i, query in enumerate(part) if not isinstance(query, str)):
                meanings[i] = unit(np.asarray(part[i]))
            # A search finds the query itself first, in each of its casings.
            places, scores = top(self._scores(texts, meanings, spelling), n + 4)
            for text, meaning, at, found in zip(texts, meanings, places.tolist(), scores.tolist(), strict=True):
                best = [Match(self._terms[i], score) for i, score in zip(at, found, strict=True) if score > -np.inf]
                best = [match for match in best if plain(match.term) != plain(text)]
                matches.append(best[:n] if meaning.any() or max(found) > 0 else [])
        return matches

    @cached_property
    def _terms(self) -> list[str]:
        return [*self._table().names, *self._more.terms]

    @cached_property
    def _penalties(self) -> Array:
        """Per term. A table word that is searched as the corpus spells and means it is left out as a row."""
        more = self._more
        size = len(self._table().names)
        forms = list(map(fold, self._terms))
        own = set(forms[size : size + more.preferred])
        penalties = np.zeros(len(forms), dtype=np.float32)
        penalties[size + more.preferred :] = _NOT_IN_TABLE + _OBSCURE * ~self._is_used(forms[size + more.preferred :])
        if more.has_corpus:
            penalties[:size] += _NOT_IN_CORPUS
            penalties[size + more.preferred :] += _NOT_IN_CORPUS
        penalties[:size][[form in own for form in forms[:size]]] = np.inf
        if self._inducer.fit.table_index.lang == "en":
            penalties[[form in offensive_words() and form not in more.theirs for form in forms]] = np.inf
        return penalties

    def _is_used(self, forms: list[str]) -> Array:
        usage: Array = self._inducer.fit.speller.dictionary.usage(keys_of(forms))
        return usage > 0

    def _scores(self, queries: list[str], meanings: Array, spelling: float) -> Iterator[Array]:
        start = 0
        asked = spelling and letters.weigh(letters.features(list(map(read_name, queries))), self._letters[1])
        for block in self._blocks():
            scores = meanings @ block.T
            if spelling:
                shared = self._letters[0][start : start + len(block)] @ asked.T  # type: ignore[union-attr]
                scores = (1 - spelling) * scores + spelling * shared.T.toarray()
            yield scores - self._penalties[start : start + len(block)]
            start += len(block)

    @cached_property
    def _letters(self) -> tuple[sparse.csr_array, Array]:
        terms = self._terms
        parts = [letters.features(list(map(read_name, terms[i : i + _TERMS]))) for i in range(0, len(terms), _TERMS)]
        found = sparse.vstack(parts, format="csr")
        rarity = letters.rarities(found)
        return letters.weigh(found, rarity), rarity

    def vectors(self, texts: Sequence[str]) -> Array:
        """Unit vectors: of a text's words, by rarity, and of the text itself if a source knows it whole."""
        inducer = self._inducer
        vectors = unit(mean_vectors([words_of(text) for text in texts], inducer))
        phrases = [i for i, text in enumerate(texts) if not text.isalnum() and 0 < len(text) <= MAX_LENGTH]
        batch = inducer.guesser.batch([texts[i] for i in phrases])
        known = [phrases[i] for i in np.flatnonzero(batch.in_lexicon | (batch.masked >= 0)).tolist()]
        if known:
            share = inducer.fit.tuning.phrase_share
            whole = inducer.vectors_of([texts[i] for i in known]).vectors
            vectors[known] = unit((1 - share) * vectors[known] + share * unit(whole))
        return vectors

    @cached_property
    def _more(self) -> _More:
        fit = self._inducer.fit
        guesser = self._inducer.guesser
        theirs: list[str] = []
        if fit.own_terms:
            usable = guesser.lexicons[fit.own_terms.sources[fit.own_terms.concepts]]
            theirs = fit.own_terms.terms.take(np.flatnonzero(usable))
        of_corpus = fit.in_corpus.words() if fit.in_corpus and SOURCE in guesser.sources else []
        lemmas: list[str] = []
        if fit.senses and fit.senses.english and (guesser.lexicons & fit.senses.with_role(Role.WORDNET)).any():
            lemmas = list(compress(wordnet_lemmas(), guesser.batch(wordnet_lemmas()).in_lexicon.tolist()))
        listed = set(map(fold, self._table().names))
        by_form = {fold(term): term for term in reversed(theirs) if of_corpus or fold(term) not in listed}
        preferred = [*by_form.values(), *(word for word in of_corpus if fold(word) not in by_form)]
        listed.update(map(fold, preferred))
        others = {form: term for term in reversed(lemmas) for form in [fold(term)] if form not in listed}
        terms = [*preferred, *others.values()]
        vectors = np.zeros((len(terms), self._inducer.space.data.shape[1]), dtype=np.float16)
        for start in range(0, len(terms), _TERMS):
            vectors[start : start + _TERMS] = unit(self._inducer.vectors_of(terms[start : start + _TERMS]).vectors)
        return _More(terms, vectors, len(preferred), frozenset(map(fold, theirs)), bool(of_corpus))

    def _blocks(self) -> Iterator[Array]:
        """The unit vectors of all that a search covers, some thousands at a time."""
        table = self._table()
        more = self._more.vectors
        inducer = self._inducer
        for start in range(0, len(table.names), _TERMS):
            part = slice(start, start + _TERMS)
            rows = table.named_rows[part]
            vectors = self._inducer.space.data[rows]
            own = {i: name for i, name in enumerate(table.names[part]) if inducer.reader.concepts(name)}
            if own:
                vectors[list(own)] = inducer.vectors_of(list(own.values())).vectors
            yield np.nan_to_num(unit(vectors), copy=False)
        yield from (more[start : start + _TERMS].astype(np.float32) for start in range(0, len(more), _TERMS))
