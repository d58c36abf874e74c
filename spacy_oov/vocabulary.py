"""What a fit knows about the table: its distinct words, their rows and how common they are."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import xxhash

from spacy_oov.arrays import Array, lengths_of, project, ridge, runs, unit, weighted_sums
from spacy_oov.errors import TableError
from spacy_oov.hashing import HashIndex, Letters, hashes
from spacy_oov.text import can_have_vector, fold, unaccented

MIN_WORDS = 50
_AXES = 32
_SHARPENING = 0.4  # 0.5 would whiten those axes
_MOST_DISTORTION = 0.045  # the mean squared distance by which sharpening may move a unit vector
_SAMPLE = 60_000


@dataclass(frozen=True)
class Table:
    """A vector table as plain values: `words[i]` has the vector `data[rows[i]]`."""

    words: Sequence[str]
    rows: Array
    data: Array


@dataclass(frozen=True)
class Vocabulary:
    """One *entry* per folded word and distinct vector, in alphabetical order.

    Where a word's casings differ in vector, the most lower-case entry stands for the word.
    """

    index: HashIndex  # folded word -> the entry that stands for it
    casings: HashIndex  # exact spelling -> entry, for the spellings of all other entries
    accented: HashIndex  # a word without its accents -> the entry that has them
    rows: Array
    scales: Array  # 1 / the length of the entry's vector
    commonness: Array  # an estimate of log frequency, in standard deviations
    shared: Array  # per table row: do different words have this vector?
    mean: Array  # of the unit vectors
    axes: Array  # (k, d): the directions in which the vectors vary most
    damping: Array  # (k,): the share of a vector along each that sharpening takes away
    length: float  # the median length of a vector

    @classmethod
    def read(cls, table: Table) -> tuple[Self, list[str], list[str]]:
        """The vocabulary, with each entry's spelling and folded form. Nothing depends on the table's order."""
        lengths, twins = lengths_of(table.data), _first_twins(table.data)
        usable = (np.isfinite(lengths) & (lengths > 0))[table.rows] & [can_have_vector(word) for word in table.words]
        words = list(compress(table.words, usable.tolist()))
        folded = [fold(word) for word in words]
        spelt, word_rows = hashes(words), twins[table.rows[usable]]
        chosen, word_entries = _entries(words, folded, spelt, word_rows)
        forms, spellings = [folded[i] for i in chosen.tolist()], [words[i] for i in chosen.tolist()]
        rows, keys = word_rows[chosen].astype(np.int32), hashes(forms)
        is_lead = np.diff(keys, prepend=keys[:1] + 1) != 0
        leads = np.flatnonzero(is_lead)
        distinct = min(len(leads), len(np.unique(rows)))
        if distinct < MIN_WORDS:
            raise TableError(
                f"The vector table is too small to learn from: it has {distinct} distinct words with distinct "
                f"vectors, and at least {MIN_WORDS} are needed. Use a larger table, such as en_core_web_lg's."
            )
        cased = np.flatnonzero(~is_lead[word_entries])
        accented = [entry for entry in leads.tolist() if not forms[entry].isascii()]
        scales = (1 / lengths[rows]).astype(np.float32)
        sample = np.arange(0, len(rows), len(rows) // _SAMPLE + 1)
        units = table.data[rows[sample]] * scales[sample, None]
        index = HashIndex.of(keys[leads], leads)
        families = np.cumsum(is_lead) - 1
        signs = _signs_of_use(forms, index, np.bincount(families[word_entries])[families])
        direction = ridge(units - units.mean(axis=0), signs[sample, None], 1.0)[:, 0]
        predicted = np.einsum("nd,d->n", table.data, direction)[rows] * scales
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(units, rowvar=False)))
        main = np.argsort(-variances)[: min(_AXES, len(variances) // 8, distinct // 100)]
        vocabulary = cls(
            index=index,
            casings=HashIndex.of(spelt[cased], word_entries[cased]),
            accented=HashIndex.of(hashes([unaccented(forms[entry]) for entry in accented]), np.array(accented)),
            rows=rows,
            scales=scales,
            commonness=_standard(_standard(predicted) + 0.6 * signs).astype(np.float16),
            shared=(np.bincount(rows[leads], minlength=len(twins)) > 1)[twins],
            mean=units.mean(axis=0),
            axes=axes.T[main],
            damping=_damping(variances[main], float(np.median(variances))),
            length=float(np.median(lengths[rows])),
        )
        return vocabulary, spellings, forms

    def find(self, words: Sequence[str]) -> Array:
        """The entry of each word or its nearest variant: in another case, Unicode form, or without accents. Else -1."""
        forms = [fold(word) for word in words]
        entries = self.index.find(hashes(forms))
        known = np.flatnonzero(entries >= 0)
        if len(known) and len(self.casings.checks):
            exact = self.casings.find(hashes([unicodedata.normalize("NFKC", words[i]) for i in known.tolist()]))
            entries[known] = np.where(exact >= 0, exact, entries[known])
        if marked := [i for i, form in enumerate(forms) if not form.isascii() and entries[i] < 0]:
            entries[marked] = self.index.find(hashes([unaccented(forms[i]) for i in marked]))
        return entries


@dataclass(frozen=True)
class Space:
    """The table as evidence sees it: unit vectors less their mean, looked up by entry."""

    vocabulary: Vocabulary
    data: Array

    def vectors(self, entries: Array) -> Array:
        vectors = self.data.take(self.vocabulary.rows.take(entries), axis=0)
        vectors *= self.vocabulary.scales.take(entries)[:, None]
        vectors -= self.vocabulary.mean
        return vectors

    def sharpened(self, vectors: Array, strengths: Array) -> Array:
        """Unit `vectors` with less of the table's main directions, by `strengths` (n,) from 0 to 1.

        Those directions say how rare or how foreign a word is, not what it means, and averaging
        several words leaves too much of them.
        """
        vocabulary = self.vocabulary
        along = project(vectors - vocabulary.mean, vocabulary.axes.T)
        excess = along * strengths[:, None] * vocabulary.damping
        return unit(vectors - project(excess, vocabulary.axes))

    def means(self, owners: Array, entries: Array, weights: Array) -> tuple[Array, Array, Array]:
        """The distinct `owners` (which are sorted), each one's weighted mean vector, and its total weight."""
        if not len(owners):
            return owners, self.data[:0], weights
        distinct, places = runs(owners)
        totals = np.bincount(places, weights, minlength=len(distinct))
        shares = weights / totals[places] * self.vocabulary.scales.take(entries)
        vectors = weighted_sums(places, self.vocabulary.rows.take(entries), shares, self.data, len(distinct))
        vectors -= self.vocabulary.mean
        return distinct, vectors, totals


def _entries(words: list[str], folded: list[str], spelt: Array, rows: Array) -> tuple[Array, Array]:
    """For each entry in order, the word that spells it most plainly; and each word's entry."""
    keys = hashes(folded)
    fanciness = np.where(keys == spelt, 0, 2 - np.array([word.istitle() for word in words], dtype=np.int8))
    order = np.lexsort((spelt, fanciness, rows, keys))
    first = np.ones(len(order), dtype=bool)
    first[1:] = (np.diff(keys[order]) != 0) | (np.diff(rows[order]) != 0)
    chosen = order[first]
    by_plainness = np.lexsort((spelt[chosen], fanciness[chosen]))
    forms = [folded[i] for i in chosen[by_plainness].tolist()]
    alphabetical = by_plainness[sorted(range(len(forms)), key=forms.__getitem__)]
    entries = np.empty(len(order), dtype=np.int64)
    entries[order] = np.argsort(alphabetical)[np.cumsum(first) - 1]
    return chosen[alphabetical], entries


def _damping(variances: Array, middling: float) -> Array:
    """Where a few directions hold much of a table, as in fastText's, they hold meaning too and are damped less."""
    spreads = np.clip(variances / max(middling, 1e-12), 1, 50)
    options = (1 - spreads**-power for power in np.linspace(_SHARPENING, 0, 17))
    return next(damping for damping in options if variances @ damping**2 <= _MOST_DISTORTION)


def _first_twins(data: Array) -> Array:
    """For each row, the first row that holds the same values."""
    digests = np.fromiter((xxhash.xxh3_64_intdigest(row) for row in data), dtype=np.uint64, count=len(data))
    _, first, groups = np.unique(digests, return_index=True, return_inverse=True)
    return first[groups]


def _signs_of_use(forms: list[str], index: HashIndex, casings: Array) -> Array:
    """A rough log frequency from the word list alone, since a table's order cannot be trusted.

    A common word comes in several casings, and many words are a slip away from it or built on it.
    """
    leads, sizes = index.find(hashes(forms)), np.minimum([len(form) for form in forms], 14)
    slips, built = np.zeros((2, len(forms)))
    for start in range(0, len(forms), _SAMPLE):
        letters = Letters.of(forms[start : start + _SAMPLE])
        owners, deletions = letters.deletions()
        longer, shorter = index.find_all(deletions)
        cuts = np.arange(len(owners))
        _, stems = index.find_all(letters.span(letters.starts[owners], cuts))
        _, heads = index.find_all(letters.span(cuts + 1, letters.ends[owners]))
        slips += np.bincount(np.concatenate([shorter, start + owners[longer]]), minlength=len(forms))
        built += np.bincount(np.concatenate([stems, heads]), minlength=len(forms))
    signs = np.log(casings).astype(np.float64)
    for related in (slips, built):
        counts = np.log1p(related)[leads]
        usual = np.bincount(sizes, counts) / np.maximum(np.bincount(sizes), 1)
        signs += counts - usual[sizes]  # short words have many relatives by chance
    return _standard(signs).astype(np.float32)


def _standard(values: Array) -> Array:
    return (values - values.mean()) / max(float(values.std()), 1e-6)
