"""The words and phrases of some texts, each with what tells its kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from spacy_oov.answering import Answerer
from spacy_oov.errors import InputError
from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.corpus.own_space import own_space
from spacy_oov.sources.corpus.stream import Stream
from spacy_oov.sources.corpus.terms import Terms, may_keep
from spacy_oov.sources.knowledge.word_lists import frequencies
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold

_MOST = 60_000  # the commonest
_FEWEST = 20
_TRUSTED = 2  # mentions; the contexts of a term with so many count half
_CONTEXTS_SCALE = 0.7
_CAPITALS_SCALE = 0.8
_RAREST = 1e-8  # the share of all text that an unlisted word is taken to have


@dataclass(frozen=True)
class Candidates:
    """Each field has an item per term. One that is common both with a capital and without is there twice."""

    spellings: list[str]  # the commonest of each
    mentions: Array
    vectors: Array  # centred, and of length 1
    company: Array  # its place among the texts' own words
    contexts: Array  # the words around it, the word before and the word after
    capitals: Array  # the share of its mentions with a capital, inside a sentence
    inside: Array  # the share of them that are part of a phrase
    keyness: Array  # the log of how much commoner it is here than in the language at large
    rarity: Array  # from 0 to 1, in the language at large

    @classmethod
    def read(cls, embedder: Answerer, documents: Iterable[Sequence[str]]) -> Self:
        """`documents` are lists of tokens."""
        lang = embedder.source.lang
        with Stream(documents) as stream:
            found = Contexts.read(stream, embedder.space, lang, least=1)
            inside = _inside_phrases(found.terms, stream)
            size = stream.counts.sum()
        terms = found.terms
        may_be = [
            may_keep(word) and len(word) > 1 and fold(word) not in terms.function_words for word in terms.spellings
        ]
        chosen = np.flatnonzero(np.array(may_be, dtype=bool) & (found.mentions > 0))
        chosen = chosen[np.argsort(-found.mentions[chosen], kind="stable")][:_MOST]
        if len(chosen) < _FEWEST:
            raise InputError(f"The texts have only {len(chosen)} words that could be terms. Give more of them.")
        spellings = [terms.spellings[i] for i in chosen.tolist()]
        mentions = found.mentions[chosen]
        counts = found.counts[chosen]
        trust = (counts / (counts + _TRUSTED)).astype(np.float32)[:, None]
        company = own_space([block[chosen] for block in found.neighbours], counts, np.random.default_rng(0))
        contexts = np.hstack([unit(view) for view in found.sums[chosen].swapaxes(0, 1)])
        listed = frequencies(lang)
        usual = np.array([min(listed.get(word, _RAREST) for word in fold(term).split()) for term in spellings])
        return cls(
            spellings,
            mentions,
            directions(embedder, spellings),
            company * trust,
            (contexts - contexts.mean(axis=0)) * trust,
            terms.capitals[chosen],
            inside[chosen] / mentions,
            np.log(mentions / size / usual),
            np.log(usual) / np.log(_RAREST),
        )

    @cached_property
    def features(self) -> Array:
        """Centred, and each kind at the scale at which it helps. The vectors come first."""
        capitals = _CAPITALS_SCALE * self.capitals[:, None]
        parts = [self.vectors, self.company, _CONTEXTS_SCALE * self.contexts, capitals, self.rarity[:, None]]
        features = np.hstack(parts, dtype=np.float32)
        centred: Array = features - features.mean(axis=0)
        return centred

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for i, term in enumerate(self.spellings):
            places.setdefault(key_of(term), []).append(i)
        return places

    def casings(self, term: str) -> list[int]:
        return self._places.get(key_of(term), [])

    def find(self, term: str) -> int | None:
        """Of two casings, the one that is written as `term` is."""
        has_capital = term != term.lower()
        return min(self.casings(term), key=lambda i: abs(self.capitals[i] - has_capital), default=None)


def key_of(term: str) -> str:
    """
    >>> key_of("Red  Wing") == key_of("red wing")
    True
    """
    return " ".join(fold(term).split())


def directions(embedder: Answerer, terms: Sequence[str]) -> Array:
    """About the table's mean. A term without a vector has zeros."""
    vectors = unit(embedder.batch(terms))
    is_known = vectors.any(axis=1, keepdims=True)
    centred: Array = unit(vectors - embedder.table_index.mean) * is_known
    return centred


def _inside_phrases(terms: Terms, stream: Stream) -> Array:
    """Per term: how many of its mentions are part of a phrase."""
    counts = np.zeros(terms.size)
    for chunk in stream:
        phrases = terms.phrases_in(chunk)
        places = np.unique(np.concatenate([phrases.firsts, phrases.firsts + 1, phrases.lasts]))
        words = terms.words_in(chunk)[places]
        counts += np.bincount(words[words >= 0], minlength=terms.size)
    return counts
