"""The examples that a classifier component has been shown, gathered over its updates."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import xxhash
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from spacy_oov.errors import InputError
from spacy_oov.pipeline.batches import MOST_DOCS
from spacy_oov.training.classifier.features import Features, joined
from spacy_oov.training.classifier.ridge import Examples
from spacy_oov.training.near_copies import near_copies
from spacy_oov.util.arrays import Array

MOST_EXAMPLES = 500_000
_BATCHES_JOINED = 60  # the system gets the memory of large arrays back, but not that of many small ones


class Gathered:
    """Each distinct example once. One that a single call has several times counts so often; later calls are epochs."""

    def __init__(self, *, is_exclusive: bool) -> None:
        self.texts: list[str] = []
        self.labels: dict[str, int] = {}  # as they first occurred, each with its number
        self._is_exclusive = is_exclusive
        self._places: dict[int, int] = {}  # by a hash of the text and its labels
        self._counts: list[int] = []
        self._features: list[Features] = []
        self._joined = 0  # how many of those are made of several batches
        self._cats: list[tuple[Array, Array]] = []  # the labels' numbers, and their values

    def add(self, examples: Iterable[Example], features_of: Callable[[Sequence[Doc]], Features]) -> bool:
        """Has anything changed?"""
        counts: Counter[int] = Counter()
        before = sum(self._counts)
        for batch in minibatch(self._new(examples, counts), MOST_DOCS):
            cats = [self._checked_cats(example.reference) for _, example in batch]
            if len(self.texts) + len(batch) > MOST_EXAMPLES:
                raise InputError(f"The classifier takes up to {MOST_EXAMPLES:,} distinct examples. Train on a sample.")
            self._features.append(features_of([example.predicted for _, example in batch]).compact())
            if len(self._features) - self._joined > _BATCHES_JOINED:
                self._features[self._joined :] = [joined(self._features[self._joined :])]
                self._joined += 1
            self._places.update((key, place) for place, (key, _) in enumerate(batch, len(self.texts)))
            self.texts += [example.predicted.text for _, example in batch]
            self._cats += cats
            self._counts += [1] * len(batch)
        for key, count in counts.items():
            self._counts[self._places[key]] = max(self._counts[self._places[key]], count)
        return sum(self._counts) != before

    def examples(self, labels: Sequence[str], none: Features) -> Examples:
        """As in spaCy, a label that an example leaves out is unknown, unless the labels exclude each other."""
        self._features = [joined(self._features or [none])]
        self._joined = 0
        columns = np.array([labels.index(label) for label in self.labels], dtype=np.int64)
        targets = np.full((len(self.texts), len(labels)), np.nan, dtype=np.float32)
        for row, (numbers, values) in zip(targets, self._cats, strict=True):
            row[columns[numbers]] = values
        # Data that never denies any label just lists the ones that each text has.
        if self._is_exclusive or not (targets <= 0.5).any():
            np.nan_to_num(targets, copy=False)
        return Examples(self._features[0], targets, np.array(self._counts, dtype=np.float32), near_copies(self.texts))

    def warn_of_odd_data(self, name: str) -> None:
        """`spacy debug data` makes these checks only for spaCy's own classifiers."""
        given = Counter(int((values > 0.5).sum()) for _, values in self._cats)
        if self._is_exclusive and given[0]:
            warnings.warn(f"{given[0]:,} examples of {name} have no label, and teach that none fits.", stacklevel=2)
        if not self._is_exclusive and set(given) == {1} and len(self.labels) > 1:
            warnings.warn(f"Each example of {name} has one label, so oov_textcat may suit them better.", stacklevel=2)
        soft = sum(bool(((values > 0) & (values < 1)).any()) for _, values in self._cats)
        if soft:
            warnings.warn(f"{soft:,} examples of {name} have a score between 0 and 1 in their cats.", stacklevel=2)

    def _new(self, examples: Iterable[Example], counts: Counter[int]) -> Iterator[tuple[int, Example]]:
        for example in examples:
            cats = example.reference.cats
            if cats:
                key = xxhash.xxh3_64_intdigest(example.predicted.to_array("ORTH").tobytes() + repr(cats).encode())
                counts[key] += 1
                if counts[key] == 1 and key not in self._places:
                    yield key, example

    def _checked_cats(self, gold: Doc) -> tuple[Array, Array]:
        cats = {label: value for label, value in gold.cats.items() if value is not None}
        wrong = [item for item in cats.items() if not isinstance(item[0], str) or not _is_share(item[1])]
        if wrong:
            raise InputError(f"The text {gold.text[:60]!r} has {wrong[0]!r} in its cats. Give a string, and 0 or 1.")
        if self._is_exclusive and sum(value > 0.5 for value in cats.values()) > 1:
            raise InputError(f"The text {gold.text[:60]!r} has several labels. Use oov_textcat_multilabel for that.")
        numbers = {self.labels.setdefault(label, len(self.labels)): value for label, value in cats.items()}
        numbers = {number: value for number, value in numbers.items() if value or not self._is_exclusive}
        return np.array(list(numbers), dtype=np.int32), np.array(list(numbers.values()), dtype=np.float32)


def _is_share(value: object) -> bool:
    return isinstance(value, int | float | np.number | np.bool_) and bool(0 <= value <= 1)
