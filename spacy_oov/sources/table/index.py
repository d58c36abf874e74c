"""What a fit knows about the table: its distinct words, their rows and how common they are."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
import xxhash

from spacy_oov.errors import TableError
from spacy_oov.sources.table.frequency import estimated_frequency, in_frequency_order, standard
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, lengths_of
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import can_have_vector, fold, transliterations

MIN_WORDS = 50
_AXES = 32
_SHARPENING = 0.4  # 0.5 would whiten those axes
_MOST_DISTORTION = 0.045  # the mean squared distance by which sharpening may move a unit vector
_SAMPLE = 60_000


@dataclass(frozen=True)
class TableIndex:
    """One *entry* per folded word and distinct vector, in alphabetical order.

    Where a word's casings differ in vector, the most lower-case entry stands for the word.
    """

    forms: HashIndex  # folded word -> the entry that stands for it
    casings: HashIndex  # exact spelling -> entry, for the spellings of all other entries
    accented: HashIndex  # a word as typed without its special letters -> the entry that has them
    lang: str  # whose ways of typing those
    rows: Array
    scales: Array  # 1 / the length of the entry's vector
    log_ranks: Array  # the logarithm of the entry's place by frequency, from 1
    commonness: Array  # log frequency, in standard deviations
    shared: Array  # per table row: do different words have this vector?
    mean: Array  # of the unit vectors
    axes: Array  # (k, d): the directions in which the vectors vary most
    damping: Array  # (k,): the share of a vector along each that sharpening takes away
    length: float  # the median length of a vector
    owners: Array | None = None  # per entry, if a pruned table shows it: is the row the word's own?

    @classmethod
    def read(cls, table: Table, lang: str) -> tuple[Self, list[str], list[str]]:
        """The index, with each entry's spelling and folded form."""
        lengths = lengths_of(table.data)
        twins = first_twins(table.data)
        usable = (np.isfinite(lengths) & (lengths > 0))[table.rows] & list(map(can_have_vector, table.words))
        words = list(compress(table.words, usable.tolist()))
        folded = list(map(fold, words))
        spelt = hashes(words)
        word_rows = twins[table.rows[usable]]
        chosen, word_entries = _entries(words, folded, spelt, word_rows)
        forms = [folded[i] for i in chosen.tolist()]
        spellings = [words[i] for i in chosen.tolist()]
        rows = word_rows[chosen].astype(np.int32)
        keys = hashes(forms)
        is_lead = np.diff(keys, prepend=keys[:1] + 1) != 0
        leads = np.flatnonzero(is_lead)
        distinct = min(len(leads), int(np.count_nonzero(np.bincount(rows))))
        if distinct < MIN_WORDS:
            raise TableError(
                f"The vector table is too small to learn from: it has {distinct} distinct words with distinct "
                f"vectors, and at least {MIN_WORDS} are needed. Use a larger table, such as en_core_web_lg's."
            )
        cased = np.flatnonzero(~is_lead[word_entries])
        scales = (1 / lengths[rows]).astype(np.float32)
        sample = np.arange(0, len(rows), len(rows) // _SAMPLE + 1)
        units = table.data[rows[sample]] * scales[sample, None]
        index = HashIndex.of(keys[leads], leads)
        owners = None
        if in_frequency_order(words):
            places = np.full(len(rows), len(words))
            np.minimum.at(places, word_entries, np.arange(len(words)))
            # Pruning keeps the commonest words' rows, and gives each other word the nearest of those.
            firsts = np.full(len(twins), len(words))
            families = np.cumsum(is_lead) - 1
            np.minimum.at(firsts, rows, places)
            owners = families == families[word_entries[firsts[rows]]]
        else:
            families = np.cumsum(is_lead) - 1
            places = -estimated_frequency(forms, index, np.bincount(families[word_entries])[families], lang)
        log_ranks = np.log1p(np.argsort(np.argsort(places, kind="stable"), kind="stable"))
        marked = sorted((entry for entry, form in enumerate(forms) if not form.isascii()), key=log_ranks.item)
        accented = {typed: entry for entry in reversed(marked) for typed in transliterations(forms[entry], lang)}
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(units, rowvar=False)))
        main = np.argsort(-variances)[: min(_AXES, len(variances) // 8, distinct // 100)]
        table_index = cls(
            forms=index,
            casings=HashIndex.of(spelt[cased], word_entries[cased]),
            accented=HashIndex.of(hashes(list(accented)), np.array(list(accented.values()))),
            lang=lang,
            rows=rows,
            scales=scales,
            log_ranks=log_ranks.astype(np.float16),
            commonness=np.minimum(standard(-log_ranks), 6).astype(np.float16),
            shared=(np.bincount(rows[leads], minlength=len(twins)) > 1)[twins],
            mean=units.mean(axis=0),
            axes=axes.T[main],
            damping=_damping(variances[main], float(np.median(variances))),
            length=float(np.median(lengths[rows])),
            owners=owners,
        )
        return table_index, spellings, forms

    def find(self, words: Sequence[str]) -> Array:
        """The entry of each word or its nearest variant: in another case, Unicode form, or without accents. Else -1."""
        forms = [fold(word) for word in words]
        entries = self.forms.find(hashes(forms))
        known = np.flatnonzero(entries >= 0)
        if len(known) and len(self.casings.checks):
            exact = self.casings.find(hashes([unicodedata.normalize("NFKC", words[i]) for i in known.tolist()]))
            entries[known] = np.where(exact >= 0, exact, entries[known])
        marked = [i for i, form in enumerate(forms) if not form.isascii() and entries[i] < 0]
        if marked:
            entries[marked] = self._by_plain_letters([forms[i] for i in marked])
        return entries

    def _by_plain_letters(self, forms: Sequence[str]) -> Array:
        """The entries of forms with special letters, as they are typed without them. Else -1."""
        typed = [(i, option) for i, form in enumerate(forms) for option in reversed(transliterations(form, self.lang))]
        owners = np.array([i for i, _ in typed])
        keys = hashes([option for _, option in typed])
        entries = np.full(len(forms), -1)
        for index in (self.accented, self.forms):  # the last match wins
            asked, found = index.find_all(keys)
            entries[owners[asked]] = found
        return entries

    def has(self, word: str) -> bool:
        """In any case, but with the same special letters."""
        return bool(self.forms.find(hashes([fold(word)])).item() >= 0)

    def find_variants(self, words: Sequence[str], folded: Array, entries: Array) -> tuple[Array, Array]:
        """As `find`, and also words typed without their special letters. Then the positions of those.

        `folded` has the folded words' hashes, and `entries` what `forms` has for those.
        """
        entries = entries.copy()
        unsure = [i for i, entry in enumerate(entries.tolist()) if entry >= 0 or not words[i].isascii()]
        if unsure:
            entries[unsure] = self.find([words[i] for i in unsure])
        asked, accented = self.accented.find_all(folded)
        if not len(asked):
            return entries, asked
        unmarked = (entries[asked] < 0) & np.array([words[i].isascii() for i in asked.tolist()], dtype=bool)
        entries[asked[unmarked]] = accented[unmarked]
        return entries, asked[unmarked]

    def moved(self, new_rows: Array, data: Array) -> Self:
        """The same entries in a table whose rows were merged or reordered. `new_rows` has each entry's row."""
        twins = first_twins(data)
        rows = twins[new_rows].astype(np.int32)
        shared = np.bincount(rows[self.forms.buckets.values], minlength=len(data)) > 1
        scales = (1 / np.maximum(lengths_of(data)[rows], 1e-12)).astype(np.float32)
        return replace(self, rows=rows, scales=scales, shared=shared[twins])


def _entries(words: list[str], folded: list[str], spelt: Array, rows: Array) -> tuple[Array, Array]:
    """For each entry in order, the word that spells it most plainly; and each word's entry."""
    keys = hashes(folded)
    fanciness = np.where(keys == spelt, 0, 2 - np.fromiter(map(str.istitle, words), np.int8, len(words)))
    forms = np.unique(keys, return_inverse=True)[1]
    pairs, groups = np.unique(forms * (rows.max(initial=0) + 1) + rows, return_inverse=True)
    # Of two words that are equally plain, the hash picks one, so that the order of the table's keys has no say.
    by_plainness = (fanciness.astype(np.uint64) << 62 | spelt >> 2).argsort()
    places = np.full(len(pairs), len(words))
    np.minimum.at(places, groups[by_plainness], np.arange(len(words)))
    alphabetical = sorted(by_plainness[np.sort(places)].tolist(), key=folded.__getitem__)
    entries = np.empty(len(pairs), dtype=np.int64)
    entries[groups[alphabetical]] = np.arange(len(pairs))
    return np.array(alphabetical, dtype=np.int64), entries[groups]


def _damping(variances: Array, middling: float) -> Array:
    """Where a few directions hold much of a table, as in fastText's, they hold meaning too and are damped less."""
    spreads = np.clip(variances / max(middling, 1e-12), 1, 50)
    options = (1 - spreads**-power for power in np.linspace(_SHARPENING, 0, 17))
    return next(damping for damping in options if variances @ damping**2 <= _MOST_DISTORTION)


def first_twins(data: Array) -> Array:
    """For each row, the first row that holds the same values."""
    digests = np.fromiter((xxhash.xxh3_64_intdigest(row) for row in data), dtype=np.uint64, count=len(data))
    _, first, groups = np.unique(digests, return_index=True, return_inverse=True)
    return first[groups]
