"""A `Vectors` table that also answers for the words it lacks.

It shares `data` and `key2row` with the table that it replaces and never adds to them. spaCy's own
embedding layers read those two directly, so pretrained components see what they were trained on.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors
from thinc.api import get_array_module

from spacy_oov.arrays import Array
from spacy_oov.expansion import Expansion
from spacy_oov.inducer import Induced, Inducer
from spacy_oov.stored import StoredFit
from spacy_oov.tables import host_data, identify


class Answer(NamedTuple):
    vector: Array | None  # None: the table's own row, if the source is "table", and else no vector
    source: str | None
    confidence: float


TABLE = Answer(None, "table", 1.0)
NOTHING = Answer(None, None, 0.0)


def plain_copy(table: Vectors) -> Vectors:
    copy = Vectors(strings=table.strings, data=table.data, name=table.name, attr=table.attr)
    copy.key2row = table.key2row
    return copy


class ExpandedVectors(Vectors):
    def __init__(self, table: Vectors, strings: StringStore, expansion: Expansion) -> None:
        super().__init__(strings=strings, data=table.data, name=table.name, attr=table.attr)
        self.key2row = table.key2row
        self.expansion = expansion
        # Unpickling a Vocab points `self.strings` at a store that it then throws away.
        self._vocab_strings = strings
        self._bound: tuple[StoredFit, Inducer] | None = None
        self._answers: OrderedDict[int, Answer] = OrderedDict()
        self._lock = threading.RLock()

    @property
    def inducer(self) -> Inducer:
        return self._bind()[1]

    def current_fit(self) -> StoredFit:
        """The fit, labelled with the table as it now stands: the user may have added to it."""
        stored, _ = self._bind()
        self.expansion.stored = replace(stored, table=identify(self, host_data(self)))
        return self.expansion.stored

    def settle(self) -> None:
        """Before the fit is checked against this table again, record that it still suits it."""
        if self._bound is not None:
            self.current_fit()

    def forget(self) -> None:
        """The table or the fit has been replaced: check them against each other before the next answer."""
        with self._lock:
            self._bound = None
            self._answers = OrderedDict()

    def answer(self, key: int | str) -> Answer:
        if key in self.key2row and not self.expansion.restore_pruned:
            return TABLE
        return self._answers.get(key) or self.answers([key])[0]  # type: ignore[arg-type]

    def answers(self, keys: Sequence[int | str]) -> list[Answer]:
        """Words that have not been seen lately are induced together."""
        inducer, rows, restoring = self.inducer, self.key2row, self.expansion.restore_pruned
        ids = _ids(keys)
        found: dict[int, Answer] = {}
        missing: dict[int, str] = {}
        pruned: dict[int, str] = {}
        for identifier, key in dict(zip(ids, keys, strict=True)).items():
            row = rows.get(identifier)
            if row is not None and not (restoring and inducer.is_shared(row)):
                found[identifier] = TABLE
            elif known := self._answers.get(identifier):
                found[identifier] = known
            elif (word := key if isinstance(key, str) else self._word(identifier)) is None:
                found[identifier] = NOTHING if row is None else TABLE
            else:
                (missing if row is None else pruned)[identifier] = word
        if missing:
            found |= self._remember(missing, inducer.induce(list(missing.values())))
        if pruned:
            found |= self._remember(
                pruned, inducer.restore(list(pruned.values()), np.array([rows[key] for key in pruned]))
            )
        return [found[identifier] for identifier in ids]

    def prepare(self, keys: Array) -> None:
        """Induce in one batch whichever of `keys` will need it."""
        distinct: list[int] = np.unique(keys).tolist()
        rows = () if self.expansion.restore_pruned else self.key2row
        self.answers([key for key in distinct if key not in rows and key not in self._answers])

    def __contains__(self, key: int | str) -> bool:
        return key in self.key2row or self.answer(key).source is not None

    def __getitem__(self, key: int | str) -> Any:
        vector = self.answer(key).vector
        if vector is None:
            return Vectors.__getitem__(self, key)
        # A copy, because callers such as `most_similar` normalise their argument in place.
        return vector.copy() if type(self.data) is np.ndarray else get_array_module(self.data).asarray(vector)

    def get_batch(self, keys: Iterable[int | str]) -> Any:
        """(n, d), with zeros for a key that has no vector."""
        listed = keys.tolist() if hasattr(keys, "tolist") else list(keys)
        ids = _ids(listed)
        xp, find = get_array_module(self.data), self.key2row.get
        rows = np.array([find(key, -1) for key in ids], dtype=np.int64)
        places = np.flatnonzero((rows < 0) | self.expansion.restore_pruned).tolist()
        answers = self.answers([listed[place] for place in places])
        batch = self.data[xp.asarray(rows)]
        batch[xp.asarray(np.flatnonzero(rows < 0))] = 0
        if induced := {place: a.vector for place, a in zip(places, answers, strict=True) if a.vector is not None}:
            batch[xp.asarray(list(induced))] = xp.asarray(np.array(list(induced.values())))
        return batch

    @property
    def is_full(self) -> bool:
        """Never, since `add` makes room. `Vocab.set_vector` would not, for a word that seems to be here."""
        return False

    def add(self, key: int | str, *, vector: Array | None = None, row: int | None = None) -> int:
        with self._lock:
            old = self.key2row.get(get_string_id(key))
            if row is None and vector is not None and old is not None and self._is_restored(old):
                # The row is other words' too, and would not be used as it stands.
                del self.key2row[get_string_id(key)]
                old = None
            if row is None and old is None and super().is_full:
                height, width = self.shape
                self.resize((height + max(100, height // 10), width or len(vector if vector is not None else ())))
            added: int = super().add(key, vector=vector, row=row)
            if self._bound is not None and (old is not None or row is not None):
                self._rebind()
            self._answers.pop(get_string_id(key), None)
            return added

    def resize(self, shape: tuple[int, int], inplace: bool = False) -> list[tuple[int, int]]:
        only_grows = shape[0] >= self.shape[0] and shape[1] == self.shape[1]
        removed: list[tuple[int, int]] = super().resize(shape, inplace)
        if only_grows and self._bound is not None:
            self._rebind()
        else:
            self.forget()
        return removed

    def clear(self) -> None:
        super().clear()
        self.forget()

    def from_disk(self, path: Any, **options: Any) -> Self:
        super().from_disk(path, **options)
        self.forget()
        return self

    def from_bytes(self, data: bytes, **options: Any) -> Self:
        super().from_bytes(data, **options)
        self.forget()
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self.settle()
        return _unpickle, (self.data, self.key2row, self.name, self.attr, self._vocab_strings, self.expansion)

    def _is_restored(self, row: int) -> bool:
        return self.expansion.restore_pruned and self.inducer.is_shared(row)

    def _bind(self) -> tuple[StoredFit, Inducer]:
        if (bound := self._bound) is None:
            with self._lock:
                if (bound := self._bound) is None:
                    stored = self.expansion.bind(self, self._vocab_strings)
                    bound = self._bound = stored, self.expansion.inducer(stored, self)
        return bound

    def _rebind(self) -> None:
        """The same fit, on rows that have changed or moved."""
        stored, _ = self._bind()
        self._bound, self._answers = (stored, self.expansion.inducer(stored, self)), OrderedDict()

    def _word(self, key: int) -> str | None:
        return next((store[key] for store in (self._vocab_strings, self.strings) if key in store), None)

    def _remember(self, keys: Iterable[int], induced: Induced) -> dict[int, Answer]:
        results = zip(keys, induced.vectors, induced.sources, induced.confidences.tolist(), strict=True)
        fresh = {
            key: Answer(vector.copy(), source, confidence) if source else TABLE if key in self.key2row else NOTHING
            for key, vector, source, confidence in results
        }
        with self._lock:
            self._answers.update(fresh)
            for _ in range(len(self._answers) - self.expansion.cache_size):
                self._answers.popitem(last=False)
        return fresh


def _ids(keys: Iterable[int | str]) -> list[int]:
    return [key if type(key) is int else int(get_string_id(key)) for key in keys]


def _unpickle(
    data: Array, key2row: dict[int, int], name: str, attr: int, strings: StringStore, expansion: Expansion
) -> ExpandedVectors:
    table = Vectors(data=data, name=name, attr=attr)
    table.key2row = key2row
    return ExpandedVectors(table, strings, expansion)
