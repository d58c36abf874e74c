"""The runs of two and three words that a corpus uses as one."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.corpus.stream import Chunk, Stream
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import is_wordlike

_BITS = 21  # of a form's number in a run's key
_LEAST_ASSOCIATION = 0.5  # pointwise mutual information, scaled from 0 for chance to 1 for never apart
_NAME_ASSOCIATION = 0.3  # takes its place for a run that is mostly written with capitals
_JOINING = frozenset("& and of for de du la di da del van von der und et y".split())  # they may stand inside a name


class Runs(NamedTuple):
    """Runs of equally many words."""

    size: int  # words
    keys: Array  # sorted
    counts: Array
    capitals: Array  # how many of the mentions have a capital in both the first and the last word

    def take(self, chosen: Array) -> "Runs":
        return Runs(self.size, self.keys[chosen], self.counts[chosen], self.capitals[chosen])

    def find(self, keys: Array) -> Array:
        """Each key's place, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)

    def starting_in(self, forms: Array) -> Array:
        """Per token: the place of the run that starts there, or -1."""
        return self.find(_keys(forms, self.size))

    @property
    def words(self) -> Array:
        """(runs, size): their forms' numbers."""
        shifts = _BITS * np.arange(self.size)[::-1]
        return self.keys[:, None] >> shifts & (2**_BITS - 1)


def find_phrases(stream: Stream, least: int, function_words: Collection[str]) -> tuple[Runs, Runs]:
    """The pairs and the triples with `least` mentions whose words go together far more often than by chance."""
    is_word = np.array([is_wordlike(form) or form == "&" for form in stream.forms]) & (stream.counts >= least)
    is_content = is_word & [form not in function_words and form != "&" for form in stream.forms]
    is_joining = np.array([form in _JOINING for form in stream.forms])
    pairs = _counted(stream, 2, least, lambda chunk: is_word[chunk.forms] & np.roll(is_word[chunk.forms], -1))

    def may_start_triple(chunk: Chunk) -> Array:
        recurs = pairs.starting_in(chunk.forms) >= 0
        has_content = is_content[chunk.forms]
        is_joined = np.roll(has_content | is_joining[chunk.forms], -1)
        return recurs & np.roll(recurs, -1) & has_content & is_joined & np.roll(has_content, -2)

    triples = _counted(stream, 3, least, may_start_triple)
    first, second = pairs.words.T
    of_pairs = _association(pairs.counts, stream.counts[first] * stream.counts[second], stream)
    first, _, third = triples.words.T
    heads = pairs.counts[pairs.find(triples.keys >> _BITS)]
    tails = pairs.counts[pairs.find(triples.keys & (2 ** (2 * _BITS) - 1))]
    products = np.maximum(heads * stream.counts[third], stream.counts[first] * tails)
    of_triples = _association(triples.counts, products, stream)
    return (
        pairs.take(_is_bound(pairs, of_pairs) & is_content[pairs.words].all(axis=1)),
        triples.take(_is_bound(triples, of_triples)),
    )


def _keys(forms: Array, size: int) -> Array:
    keys = forms.astype(np.int64)
    for step in range(1, size):
        keys = keys << _BITS | np.roll(forms, -step)
    return keys


def _counted(stream: Stream, size: int, least: int, may_start: Callable[[Chunk], Array]) -> Runs:
    runs = Runs(size, np.zeros(0, dtype=np.int64), np.zeros(0), np.zeros(0))
    for chunk in stream:
        starts = may_start(chunk)
        has_capital = stream.has_capital[chunk.spellings]
        capitals = (has_capital & np.roll(has_capital, 1 - size))[starts]
        keys, places = np.unique(np.append(runs.keys, _keys(chunk.forms, size)[starts]), return_inverse=True)
        counts = np.bincount(places, np.append(runs.counts, np.ones(len(capitals))))
        runs = Runs(size, keys, counts, np.bincount(places, np.append(runs.capitals, capitals)))
    return runs.take(runs.counts >= least)


def _association(counts: Array, products: Array, stream: Stream) -> Array:
    """`products` are those of the counts of each run's two halves."""
    total = stream.counts.sum() + 1
    scaled: Array = np.log(counts * total / products) / np.log(total / counts)
    return scaled


def _is_bound(runs: Runs, associations: Array) -> Array:
    return associations >= np.where(runs.capitals > runs.counts / 2, _NAME_ASSOCIATION, _LEAST_ASSOCIATION)
