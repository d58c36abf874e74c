"""A corpus's terms: its recurring words, kept apart by case where both casings are common, and its phrases."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from spacy.util import get_lang_class

from spacy_oov.sources.corpus.phrases import find_phrases
from spacy_oov.sources.corpus.stream import Chunk, Stream
from spacy_oov.sources.knowledge.glosses import FUNCTION_WORDS
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import is_code
from spacy_oov.util.token_classes import token_class

LEAST_MENTIONS = 3  # nothing is kept of a string with fewer
_LEAST_FOR_PHRASES = 5
_LEAST_FOR_CASE = 8  # mentions inside a sentence, of each casing
_MOST_WORDS = 200_000
_PRIVATE = re.compile(r"\d{4}|\d\D+\d+\D+\d|\w@|[/\\=]|;#")  # long numbers, keys, addresses, paths and escapes


class Mentions(NamedTuple):
    """In one chunk. Each field has an item per mention."""

    terms: Array
    firsts: Array  # tokens
    lasts: Array


class Terms:
    """The words come first, and then the pairs and the triples."""

    def __init__(self, stream: Stream, lang: str, is_example: Array, least: int = LEAST_MENTIONS) -> None:
        """`is_example` marks the forms that are counted however rare they are, since a table has them."""
        self._stream = stream
        self.function_words = FUNCTION_WORDS if lang == "en" else get_lang_class(lang).Defaults.stop_words
        self._runs = find_phrases(stream, max(least, min(_LEAST_FOR_PHRASES, 2 * least)), self.function_words)
        inside = np.zeros(len(stream.spellings))  # per spelling: its mentions inside a sentence
        everywhere = np.zeros(len(stream.spellings))
        for chunk in stream:
            inside += np.bincount(chunk.spellings[~chunk.opens], minlength=len(inside))
            everywhere += np.bincount(chunk.spellings, minlength=len(inside))
        with_capital = np.bincount(stream.form_of, inside * stream.has_capital)
        without = np.bincount(stream.form_of, everywhere * ~stream.has_capital)

        chosen = np.flatnonzero((stream.counts >= least) | (is_example & (stream.counts > 0)))
        chosen = chosen[np.argsort(-stream.counts[chosen], kind="stable")][:_MOST_WORDS]
        parted = chosen[np.minimum(with_capital, without)[chosen] >= _LEAST_FOR_CASE]
        self.forms = np.concatenate([chosen, parted])  # per word
        self.is_parted = np.isin(self.forms, parted)  # per word: is its other casing a term of its own?
        self._lower = np.full(len(stream.forms), -1)
        self._lower[chosen] = np.arange(len(chosen))
        self._capital = self._lower.copy()
        self._capital[parted] = len(chosen) + np.arange(len(parted))
        self._opening = np.where(with_capital > without, self._capital, self._lower)

        self.size = len(self.forms) + sum(len(runs.keys) for runs in self._runs)
        self.spellings = [*self._word_spellings(inside + everywhere / 1e3), *self._phrase_spellings()]
        sure = np.maximum(with_capital + without, 1)
        capitals = np.where(
            self.is_parted, np.arange(len(self.forms)) >= len(chosen), (with_capital / sure)[self.forms]
        )
        # Per term: the share of its mentions that have a capital which no sentence's start explains.
        self.capitals = np.concatenate([capitals, *(runs.capitals / runs.counts for runs in self._runs)])

    @property
    def is_phrase(self) -> Array:
        return np.arange(self.size) >= len(self.forms)

    def words_in(self, chunk: Chunk) -> Array:
        """Per token: its term, or -1."""
        with_capital = np.where(chunk.opens, self._opening[chunk.forms], self._capital[chunk.forms])
        return np.where(self._stream.has_capital[chunk.spellings], with_capital, self._lower[chunk.forms])

    def phrases_in(self, chunk: Chunk) -> Mentions:
        """A pair inside a triple is no mention."""
        pairs, triples = (runs.starting_in(chunk.forms) for runs in self._runs)
        pairs[(triples >= 0) | np.roll(triples >= 0, 1)] = -1
        of_pairs = np.flatnonzero(pairs >= 0)
        of_triples = np.flatnonzero(triples >= 0)
        places = np.concatenate([pairs[of_pairs], triples[of_triples] + len(self._runs[0].keys)])
        firsts = np.concatenate([of_pairs, of_triples])
        return Mentions(len(self.forms) + places, firsts, np.concatenate([of_pairs + 1, of_triples + 2]))

    def _word_spellings(self, uses: Array) -> list[str]:
        """Each word's commonest."""
        stream = self._stream
        terms = np.where(stream.has_capital, self._capital[stream.form_of], self._lower[stream.form_of])
        best = np.zeros(len(self.forms), dtype=np.int64)
        rarest_first = np.argsort(uses, kind="stable")
        rarest_first = rarest_first[terms[rarest_first] >= 0]
        best[terms[rarest_first]] = rarest_first
        return [stream.spellings[i] for i in best.tolist()]

    def _phrase_spellings(self) -> list[str]:
        stream = self._stream
        written = Counter[tuple[int, ...]]()
        for chunk in stream:
            for offset, runs in zip((0, len(self._runs[0].keys)), self._runs, strict=True):
                places = runs.starting_in(chunk.forms)
                starts = np.flatnonzero(places >= 0)
                words = [chunk.spellings[starts + step].tolist() for step in range(runs.size)]
                written.update(zip((offset + places[starts]).tolist(), *words, strict=True))
        best = {place: words for (place, *words), _ in reversed(written.most_common())}
        return [" ".join(stream.spellings[i] for i in best[place]) for place in range(len(best))]


def may_keep(word: str) -> bool:
    """A number, a code, an address or a URL may be a secret, and means nothing that its contexts could teach.

    >>> [may_keep(word) for word in ("HashMap", "p53", "4929716355018274", "AB-1234", "ann@example.org", "a.com/x")]
    [True, True, False, False, False, False]
    """
    if word.isalpha():
        return True
    if " " in word:
        return all(part == "&" or may_keep(part) for part in word.split())
    return any(map(str.isalpha, word)) and not (token_class(word.lower()) or is_code(word) or _PRIVATE.search(word))
