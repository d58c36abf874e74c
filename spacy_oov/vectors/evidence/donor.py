"""The word's vector in another table, carried into this one: ALIGN, with a donor in WordNet's place."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.sources.knowledge.donor_table import MIN_WORDS, DonorTable
from spacy_oov.util.arrays import Array, dots, ridge, unit, unpack_triples, weighted_sums
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import plain
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

_MOST_BRIDGES = 60_000
_LEAST_AGREEMENT = 0.15
_HEAD = 500  # of a donor's commonest words, most are common in any table of its language


@dataclass(frozen=True)
class Donor(Evidence):
    name = "donor"

    label: str
    index: HashIndex  # plain form -> row
    codes: Array
    capitalised: Array
    ordered: bool  # are the rows in order of frequency?
    transform: Array  # (the donor's dimensions, d)
    offset: Array  # (d,)
    shared: int  # how many words the table has too
    agreement: float  # the mean cosine, about the table's mean, on shared words that the map did not learn from

    @property
    def slots(self) -> tuple[Slot, ...]:  # type: ignore[override]
        return (Slot(self.label, ("rarity", "capitalised"), prior=3.0),)

    @property
    def source(self) -> str:
        return self.label

    @classmethod
    def aligned(cls, donor: DonorTable, training: TrainingData, index: HashIndex | None = None) -> Self:
        """Ridge regression on the shared words. A donor that does not suit the table is an `InputError`.

        `index` is that of the donor's words, if another fit has made it already.
        """
        index = index or HashIndex.of(hashes(donor.words.tolist()))
        space = training.space
        entries, rows = index.find_all(hashes([form if form.isalnum() else plain(form) for form in training.forms]))
        shared = int(np.count_nonzero(np.bincount(rows)))
        if shared < MIN_WORDS:
            raise InputError(
                f"The donor '{donor.name}' shares {shared} words with the table, and at least {MIN_WORDS} are needed "
                f"to align it. Check that it is in the pipeline's language, {training.lang}."
            )
        if donor.ordered and len(training.forms) > 20_000:
            first = donor.words.take(np.arange(min(20 * _HEAD, len(donor.words))))
            found = space.table_index.forms.find(hashes([word for word in first if word.isalpha()][:_HEAD]))
            common = np.mean((found >= 0) & (space.table_index.log_ranks[found] < np.log(20_000)))
            if common < 0.55:
                raise InputError(
                    f"The donor '{donor.name}' seems to be in another language than the table: only {common:.0%} of "
                    f"its commonest words are common there. Use a donor in {training.lang}."
                )
        taught = np.isin(entries, training.entries)
        taught[::20] = False
        bridges = training.rng.permutation(np.flatnonzero(taught))[:_MOST_BRIDGES]
        inputs = unpack_triples(donor.codes[rows[bridges]]).astype(np.float32)
        targets = space.vectors(entries[bridges])
        centre = inputs.mean(axis=0)
        offset = targets.mean(axis=0)
        transform = ridge(inputs - centre, targets - offset, penalty=0.2 * inputs.shape[1])
        tested = np.flatnonzero(~taught)[:: len(rows) // 20_000 + 1]
        guesses = (unpack_triples(donor.codes[rows[tested]]) - centre) @ transform
        agreement = float(dots(unit(guesses), unit(space.vectors(entries[tested]) - offset)).mean())
        if agreement < _LEAST_AGREEMENT:
            raise InputError(
                f"The donor '{donor.name}' does not align with the table: on {shared:,} shared words the cosine is "
                f"{agreement:.2f}. Check that it is in the pipeline's language, {training.lang}."
            )
        mapping = transform.astype(np.float64), offset - centre @ transform
        return cls(donor.name, index, donor.codes, donor.capitalised, donor.ordered, *mapping, shared, agreement)

    def sums(self, owners: Array, rows: Array, weights: Array, size: int) -> Array:
        """(size, d): each of the sorted `owners`' weighted sum of its rows, in the table's space."""
        own = unpack_triples(self.codes.take(rows, axis=0)).astype(np.float32)  # so that one word is summed as many are
        sums = weighted_sums(owners, np.arange(len(rows)), weights, own, size)
        return (sums @ self.transform + np.bincount(owners, weights, size)[:, None] * self.offset).astype(np.float32)

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, rows = self.index.find_all(batch.keys)
        if not len(rows):
            return []
        vectors = (unpack_triples(self.codes.take(rows, axis=0)) @ self.transform + self.offset).astype(np.float32)
        rarity = np.log(rows / 1e5 + 0.01) * self.ordered
        return [Estimate(owners, vectors, {"rarity": rarity, "capitalised": self.capitalised[rows]})]
