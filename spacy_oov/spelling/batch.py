"""A batch of strings, with what the table and the lexicons know of each. The speller and the evidence both read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.knowledge.senses import SenseIndex, Senses
from spacy_oov.sources.table.space import Space
from spacy_oov.spelling.known_words import KnownWords, Split
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import Letters, hashes
from spacy_oov.util.text import fold, plain


class Hints(NamedTuple):
    """What a fit's evidence says of a batch, as it is handed to the speller."""

    has_donors: bool
    # A kind's name -> per kind of that name: the words that it covers, its vectors for them, and its cues.
    estimates: Callable[[str], Sequence[tuple[Array, Array, Mapping[str, Array]]]]


@dataclass
class WordBatch:
    words: Sequence[str]
    space: Space
    sense_index: SenseIndex | None
    lexicons: Array | None = None  # per lexicon: may it be used? None allows all
    splitter: KnownWords | None = None
    _splits: dict[int, Split] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        folds = [fold(word) for word in self.words]
        self.forms = [form if form.isalnum() else plain(form) for form in folds]
        self.letters = Letters.of(self.forms)
        self.keys = self.letters.whole()  # of the plain forms
        self.folded = self.keys if folds == self.forms else hashes(folds)
        # Each word's own entry, or -1. Evidence never uses it, so table words can stand in for missing ones.
        self.masked = self.space.table_index.forms.find(self.folded)
        self.masks_any = max(self.masked.tolist(), default=-1) >= 0

    @cached_property
    def senses(self) -> Senses:
        assert self.sense_index is not None, "evidence that reads senses is fitted only beside a lexicon"
        return self.sense_index.find(self.words, self.letters, self.lexicons)

    @cached_property
    def in_lexicon(self) -> Array:
        return np.zeros(len(self.words), dtype=bool) if self.sense_index is None else self.senses.current

    @cached_property
    def listed(self) -> Array:
        """Does a lexicon have the word just as it is written?"""
        return self.in_lexicon if self.sense_index is None else self.senses.listed

    def splits(self, chosen: Sequence[int]) -> list[Split]:
        """The `chosen` words as several words each, worked out once."""
        fresh = [i for i in chosen if i not in self._splits]
        if fresh:
            assert self.splitter is not None, "a batch whose words are split is given the known words"
            # The parts of a plain word add nothing to what a lexicon says of it.
            words = ["" if self.words[i].isalpha() and self.listed[i] else self.words[i] for i in fresh]
            self._splits.update(zip(fresh, self.splitter.split(words), strict=True))
        return [self._splits[i] for i in chosen]

    def split(self, i: int) -> Split:
        return self._splits.get(i) or self.splits([i])[0]
