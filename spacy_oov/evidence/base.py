"""The interface of every kind of evidence: a batch of words in, estimates out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from spacy_oov.arrays import Array
from spacy_oov.contexts import Contexts
from spacy_oov.hashing import Letters, hashes
from spacy_oov.senses import Graph, SenseIndex, Senses
from spacy_oov.text import fold, plain
from spacy_oov.vocabulary import Space


class Slot(NamedTuple):
    """One of the estimates that a kind of evidence gives for a word."""

    name: str
    cues: int  # how many numbers come with it, to tell the combiner how far to trust it
    prior: float = 0.0  # its weight against all the rest, where the table has too few examples to learn one
    learned: bool = True
    # Added to the learned weight. People judge similarity more as a lexicon does than as a table does,
    # so the weights that best recover hidden rows give a lexicon too little.
    bonus: float = 0.0
    verbatim: bool = False  # it is the very word that was meant, so its vector needs no correction
    in_glossaries: float = 1.0  # how often it is left when a practice word is made to look like a glossary's term


class Estimate(NamedTuple):
    owners: Array  # (n,): the words of the batch that it speaks about, each once
    vectors: Array  # (n, d): in the units of `Space`
    cues: Sequence[Array]  # `Slot.cues` arrays of shape (n,)


@dataclass(frozen=True)
class Material:
    """All that evidence may learn from."""

    space: Space
    spellings: list[str]  # per entry
    forms: list[str]  # per entry, folded
    lessons: Array  # the entries whose vectors parameters may be fitted to; the rest train the combiner
    graph: Graph | None
    senses: SenseIndex | None
    contexts: Contexts | None
    rng: np.random.Generator
    fitted: list["Evidence"] = field(default_factory=list)  # the kinds that come before this one

    def sample(self, size: int) -> Array:
        return np.sort(self.rng.choice(self.lessons, min(size, len(self.lessons)), replace=False))


@dataclass
class Batch:
    """Words to give estimates for, with what several kinds of evidence need to know about them."""

    words: Sequence[str]
    space: Space
    sense_index: SenseIndex | None
    lexicons: Array | None = None  # per knowledge source: may it be used? None allows all

    @cached_property
    def folded(self) -> Array:
        """The hash of each word's folded form."""
        return self.letters.whole() if self._folds == self.forms else hashes(self._folds)

    @cached_property
    def masked(self) -> Array:
        """Each word's own entry, or -1. Evidence never uses it, so table words can stand in for missing ones."""
        return self.space.vocabulary.index.find(self.folded)

    @cached_property
    def masks_any(self) -> bool:
        return max(self.masked.tolist(), default=-1) >= 0

    @cached_property
    def forms(self) -> list[str]:
        return [form if form.isalnum() else plain(form) for form in self._folds]

    @cached_property
    def _folds(self) -> list[str]:
        return [fold(word) for word in self.words]

    @cached_property
    def letters(self) -> Letters:
        return Letters.of(self.forms)

    @cached_property
    def senses(self) -> Senses:
        assert self.sense_index is not None, "evidence that reads senses is fitted only beside a lexicon"
        return self.sense_index.find(self.words, self.letters, self.lexicons)

    def table_words(self, owners: Array, keys: Array) -> tuple[Array, Array]:
        """Which `keys` are table words that their owners may use, and those words' entries."""
        asked, entries = self.space.vocabulary.index.find_all(keys)
        if not self.masks_any:
            return asked, entries
        usable = entries != self.masked[owners[asked]]
        return asked[usable], entries[usable]


class Evidence(ABC):
    """Subclasses are frozen dataclasses of arrays and plain values, which is all it takes to be saved."""

    name: ClassVar[str]
    slots: ClassVar[tuple[Slot, ...]]
    from_corpus: ClassVar[bool] = False  # if so, it is not asked where `sources` leaves "corpus" out

    @classmethod
    @abstractmethod
    def fit(cls, material: Material) -> Self | None:
        """None if the material gives this kind nothing to go on."""

    @abstractmethod
    def estimate(self, batch: Batch) -> list[Estimate]:
        """One estimate per slot, or an empty list. A word's result must not depend on the rest of the batch."""
