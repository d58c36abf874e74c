"""A `Vectors` table that also answers for the words it lacks.

It shares `data` and `key2row` with the table that it replaces. spaCy's own embedding layers read those
two directly, so pretrained components see what they were trained on.
"""

import threading
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors
from thinc.api import get_array_module

from spacy_oov.embedder import Embedder
from spacy_oov.fit_source import FitSource
from spacy_oov.induction.settings import Settings
from spacy_oov.pipeline.edits import WatchedEmbedder
from spacy_oov.pipeline.merged_tokens import MergedTokens
from spacy_oov.table.spacy_tables import plain_copy
from spacy_oov.util.arrays import Array

_NO_WORD = 2**64 - 1


class ExpandedVectors(Vectors):
    def __init__(self, table: Vectors, strings: StringStore, source: FitSource, settings: Settings) -> None:
        table = plain_copy(table)
        super().__init__(strings=strings, data=table.data, name=table.name, attr=table.attr)
        self.key2row = table.key2row
        # Unpickling a Vocab points `self.strings` at a store that it then throws away, so the embedder keeps its own.
        self.embedder = WatchedEmbedder(table, strings, source, settings)
        self._lock = threading.RLock()
        self._merged = MergedTokens()
        self._retired: list[int] = []  # rows that the fit still reads, of words that were given new ones

    def __contains__(self, key: int | str) -> bool:
        return key in self.key2row or self.embedder.answer(key).source is not None

    def __getitem__(self, key: int | str) -> Any:
        vector, _, _, _, phrase = self.embedder.answer(key)
        if vector is None:
            return Vectors.__getitem__(self, key)
        if phrase:
            self._merged.note(get_string_id(key), phrase)
        # A copy, because callers such as `most_similar` normalise their argument in place.
        data = self.embedder.vectors.data
        return vector.copy() if type(data) is np.ndarray else get_array_module(data).asarray(vector)

    def get_batch(self, keys: Iterable[int | str]) -> Any:
        """(n, d), with zeros for a key that has no vector."""
        batch = self.embedder.batch(keys.tolist() if hasattr(keys, "tolist") else list(keys))
        return get_array_module(self.embedder.vectors.data).asarray(batch)

    @property
    def data(self) -> Any:
        return self._merged.view(Vectors.data.__get__(self))

    @data.setter
    def data(self, data: Any) -> None:
        Vectors.data.__set__(self, data)
        self.embedder.forget(plain_copy(self))

    def find(self, *, keys: Iterable[int | str] | None = None, **others: Any) -> Any:
        rows = super().find(keys=keys, **others)
        if isinstance(keys, np.ndarray):  # as spaCy's layers give them
            self._merged.add_rows(keys, rows, self.embedder.vectors, self.embedder.source.lang)
        return rows

    @property
    def is_full(self) -> bool:
        """Never, since `add` makes room. `Vocab.set_vector` would not, for a word that seems to be here."""
        return False

    def add(self, key: int | str, *, vector: Array | None = None, row: int | None = None) -> int:
        with self._lock:
            self.embedder.before_edit()
            identifier = get_string_id(key)
            old = self.key2row.get(identifier)
            if row is None and vector is not None and old is not None and self._is_replaced(old):
                # The row may be other words' too, and would not be used as it stands.
                self._retired.append(self.key2row.pop(identifier))
                old = None
            if row is None and old is None and super().is_full:
                height, width = self.shape
                self.resize((height + max(100, height // 10), width or len(vector if vector is not None else ())))
            added: int = super().add(key, vector=vector, row=row)
            self.embedder.after_edit(plain_copy(self), identifier if old is None and row is None else None)
            return added

    def resize(self, shape: tuple[int, int], inplace: bool = False) -> list[tuple[int, int]]:
        with self._lock:
            self.embedder.before_edit()
            only_grows = shape[0] >= self.shape[0] and shape[1] == self.shape[1]
            removed: list[tuple[int, int]] = super().resize(shape, inplace)
            if only_grows:
                for row in self._retired:  # spaCy now counts these as free
                    super().add(_NO_WORD, row=row)
                    del self.key2row[_NO_WORD]
                self.embedder.after_edit(plain_copy(self))
            else:
                self._replaced()
            return removed

    def clear(self) -> None:
        super().clear()
        self._replaced()

    def from_disk(self, path: Any, **options: Any) -> Self:
        super().from_disk(path, **options)
        return self._replaced()

    def from_bytes(self, data: bytes, **options: Any) -> Self:
        super().from_bytes(data, **options)
        return self._replaced()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.embedder, self.name, self.attr)

    def _replaced(self) -> Self:
        self._merged, self._retired = MergedTokens(), []
        self.embedder.forget(plain_copy(self))
        return self

    def _is_replaced(self, row: int) -> bool:
        return self.embedder.changes_rows and self.embedder.inducer.reviser.may_change(row)


def _unpickle(embedder: Embedder, name: str, attr: int) -> ExpandedVectors:
    table = Vectors(data=embedder.vectors.data, name=name, attr=attr)
    table.key2row = embedder.vectors.key2row
    return ExpandedVectors(table, embedder.strings, embedder.source, embedder.settings)
