"""The interface of every kind of evidence: a batch of words in, estimates out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.table.space import Space
from spacy_oov.spelling.batch import Hints, WordBatch
from spacy_oov.util.arrays import Array

_MANY_WORDS = 20_000
_FEW_ENTRIES = 100_000


class Slot(NamedTuple):
    """One of the estimates that a kind of evidence gives for a word."""

    name: str
    cues: tuple[str, ...] = ()  # the numbers that come with it, to tell a new combiner how far to trust it
    prior: float = 0.0  # its weight against all the rest, where the table has too few examples to learn one
    learned: bool = True
    # Added to the learned weight. People judge similarity more as a lexicon does than as a table does,
    # so the weights that best recover hidden rows give a lexicon too little.
    bonus: float = 0.0
    verbatim: bool = False  # it is the very word that was meant, so its vector is not sharpened
    in_glossaries: float = 1.0  # how often it is left when a held-out word is made to look like a glossary's term


class Estimate(NamedTuple):
    owners: Array  # (n,): the words of the batch that it covers, each once
    vectors: Array  # (n, d): in the units of `Space`
    cues: Mapping[str, Array]  # each (n,)


class SecondTable(Protocol):
    """A donor, for evidence that refers to its words by row."""

    def sums(self, owners: Array, rows: Array, weights: Array, size: int) -> Array: ...


@dataclass(frozen=True)
class TrainingData:
    """All that evidence may learn from."""

    space: Space
    lang: str
    spellings: list[str]  # per entry
    forms: list[str]  # per entry, folded
    entries: Array  # those whose vectors parameters may be fitted to; the rest are held out for the combiner
    graph: Graph | None
    senses: SenseIndex | None
    rng: np.random.Generator
    recent: tuple[DonorTable, SecondTable] | None = None  # the shipped donor, and that aligned to the table
    english: Callable[[Array], Array] | None = None  # if the first lexicon is linked to WordNet: synsets -> vectors

    @property
    def is_rich_english(self) -> bool:
        """Has the table many English words, each with a vector of its own? The ablation was run on such a table."""
        index = self.space.table_index
        return self.lang == "en" and len(index.rows) > _MANY_WORDS and index.shared[index.rows].mean() < 0.1

    @property
    def is_small(self) -> bool:
        return len(self.forms) < _FEW_ENTRIES

    def sample(self, size: int) -> Array:
        return np.sort(self.rng.choice(self.entries, min(size, len(self.entries)), replace=False))


@dataclass
class Batch(WordBatch):
    """Words to give estimates for."""

    recent: SecondTable | None = None  # the fit's donor of recent words, if it may be used
    _estimates: dict[int, list[Estimate]] = field(default_factory=dict)

    def estimates_of(self, kind: "Evidence") -> list[Estimate]:
        """`kind.estimate`, worked out once."""
        if id(kind) not in self._estimates:
            self._estimates[id(kind)] = kind.estimate(self)
        return self._estimates[id(kind)]

    def main_estimates(self, evidence: Sequence["Evidence"], name: str) -> list[Estimate]:
        """The first estimate of each kind with this name that has anything to say."""
        return [found[0] for kind in evidence if kind.name == name and (found := self.estimates_of(kind))]

    def hints(self, evidence: Sequence["Evidence"]) -> Hints:
        return Hints(any(kind.name == "donor" for kind in evidence), partial(self.main_estimates, evidence))

    def table_words(self, owners: Array, keys: Array) -> tuple[Array, Array]:
        """Which `keys` are table words that their owners may use, and those words' entries."""
        asked, entries = self.space.table_index.forms.find_all(keys)
        if not self.masks_any:
            return asked, entries
        usable = entries != self.masked[owners[asked]]
        return asked[usable], entries[usable]


class Evidence(ABC):
    """Subclasses are frozen dataclasses of arrays and plain values, which is all it takes to be saved."""

    name: ClassVar[str]
    slots: ClassVar[tuple[Slot, ...]]

    @property
    def source(self) -> str | None:
        """The `oov_source` of the words that it covers, if it has one. `sources` can then leave it out."""
        return None

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        """None if there is nothing for this kind to go on."""
        return None

    @abstractmethod
    def estimate(self, batch: Batch) -> list[Estimate]:
        """One estimate per slot, or an empty list. A word's result must not depend on the rest of the batch."""
