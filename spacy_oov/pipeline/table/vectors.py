"""A `Vectors` table that also answers for the words it lacks.

It shares `data` and `key2row` with the table that it replaces. spaCy's own embedding layers read those
two directly, so pretrained components see what they were trained on.
"""

import math
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors
from spacy.vocab import Vocab
from thinc.api import get_array_module, get_current_ops

from spacy_oov.embedder import Embedder
from spacy_oov.files.disk import write_whole
from spacy_oov.pipeline.table.merged_tokens import MergedTokens
from spacy_oov.pipeline.table.table_edits import WatchedEmbedder
from spacy_oov.sources.knowledge.pack import recent_pack
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.builtin import builtin_size, builtin_table
from spacy_oov.sources.table.index import MIN_WORDS
from spacy_oov.sources.table.spacy_tables import builtin_vectors, identify, plain_copy, rank_lexemes, saved_packed
from spacy_oov.util.arrays import Array
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.shipped import builtin_fit
from spacy_oov.vectors.source import FitSource

_NO_WORD = 2**64 - 1
_STOCK_FILES = ("vectors", "key2row")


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
        self.vocab: Vocab | None = None  # the one that it is the table of, once a component has said so
        # The builtin table is only promised until a vector is needed, since another may still arrive.
        self.awaits_table = source.lang == "en" and not table.size

    def fill(self) -> None:
        """If no table has arrived, take the builtin one. A few vectors that the user has set go on top of it."""
        if not self.awaits_table:
            return
        with self._lock:
            if self.awaits_table:
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(recent_pack)  # the fit will need it, and unpacking leaves the interpreter free
                    own = self.embedder.vectors
                    table = builtin_vectors(self.embedder.strings)
                is_extended = bool(own.key2row)
                if is_extended:
                    rows = len(table.data) + np.fromiter(own.key2row.values(), np.int64)
                    table.key2row |= zip(own.key2row, rows.tolist(), strict=True)
                    table.data = np.concatenate([table.data, own.data])
                self._take(table)
                if is_extended:
                    self.embedder.source.extend_builtin(table)
                if self.vocab is not None:
                    rank_lexemes(self.vocab)

    def _take(self, table: Vectors) -> None:
        super().clear()
        Vectors.data.__set__(self, get_current_ops().asarray(table.data))
        self.key2row = table.key2row
        self.name = table.name
        self._replaced()
        self.awaits_table = False

    @property
    def shape(self) -> tuple[int, int]:
        return builtin_size()[1:] if self.awaits_table else Vectors.shape.__get__(self)

    @property
    def size(self) -> int:
        return math.prod(self.shape) if self.awaits_table else Vectors.data.__get__(self).size

    @property
    def n_keys(self) -> int:
        return builtin_size()[0] if self.awaits_table else len(self.key2row)

    def __len__(self) -> int:
        return self.shape[0]

    def __contains__(self, key: int | str) -> bool:
        if self.awaits_table:  # checked here too, since this runs for every vector that is read
            self.fill()
        return key in self.key2row or self.embedder.answer(key).source is not None

    def __getitem__(self, key: int | str) -> Any:
        if self.awaits_table:
            self.fill()
        answer = self.embedder.answer(key)
        vector = answer.vector
        if vector is None:
            return Vectors.__getitem__(self, key)
        phrase = answer.phrase
        if phrase:
            self._merged.note(get_string_id(key), phrase)
        # A copy, because callers such as `most_similar` normalise their argument in place.
        data = self.embedder.vectors.data
        return vector.copy() if type(data) is np.ndarray else get_array_module(data).asarray(vector)

    def get_batch(self, keys: Iterable[int | str]) -> Any:
        """(n, d), with zeros for a key that has no vector."""
        self.fill()
        batch = self.embedder.batch(keys.tolist() if hasattr(keys, "tolist") else list(keys))
        return get_array_module(self.embedder.vectors.data).asarray(batch)

    @property
    def data(self) -> Any:
        self.fill()
        return self._merged.view(Vectors.data.__get__(self))

    @data.setter
    def data(self, data: Any) -> None:
        self.awaits_table = False
        Vectors.data.__set__(self, data)
        self.embedder.forget(plain_copy(self))

    def find(self, *, keys: Iterable[int | str] | None = None, **others: Any) -> Any:
        self.fill()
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
            awaited = self.awaits_table
            self.awaits_table = False
            self.embedder.before_edit()
            identifier = get_string_id(key)
            old = self.key2row.get(identifier)
            if row is None and vector is not None and old is not None and self.embedder.may_change(old):
                # The row may be other words' too, and would not be used as it stands.
                self._retired.append(self.key2row.pop(identifier))
                old = None
            if row is None and old is None and super().is_full:
                height, width = self.shape
                self.resize((height + max(100, height // 10), width or len(vector if vector is not None else ())))
            added: int = super().add(key, vector=vector, row=row)
            self.embedder.after_edit(plain_copy(self), identifier if old is None and row is None else None)
            self.awaits_table = awaited and len(self.key2row) < MIN_WORDS and self.shape[1] == builtin_size()[2]
            return added

    def resize(self, shape: tuple[int, int], inplace: bool = False) -> list[tuple[int, int]]:
        with self._lock:
            self.awaits_table = False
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
        packed = saved_packed(Path(path), self.embedder.strings)
        if packed is not None:
            self._take(packed)
            return self
        super().from_disk(path, **options)
        return self._arrived()

    def from_bytes(self, data: bytes, **options: Any) -> Self:
        """When a config sources a pipeline, spaCy loads that and then puts the empty table back in this way."""
        had_builtin = self.name == builtin.NAME and self.embedder.source.lang == "en"
        super().from_bytes(data, **options)
        if had_builtin and not self.size:
            # spaCy has kept the old keys:
            self.key2row = {}
            self.awaits_table = True
        return self._arrived()

    def to_disk(self, path: Any, **options: Any) -> None:
        """The builtin table is written as it is shipped, at a seventh of the size."""
        self.fill()
        Path(path, builtin.SAVED_FILE).unlink(missing_ok=True)
        if self.name != builtin.NAME or not builtin_fit().suits(identify(self.embedder.vectors)):
            super().to_disk(path, **options)
            return
        super().to_disk(path, exclude=[*options.get("exclude", ()), *_STOCK_FILES])
        write_whole(Path(path, builtin.SAVED_FILE), builtin.FORMAT.dumps(builtin.packed_table()))
        for name in _STOCK_FILES:
            Path(path, name).unlink(missing_ok=True)

    def to_bytes(self, **options: Any) -> Any:
        self.fill()
        return super().to_bytes(**options)

    def keys(self) -> Any:
        self.fill()
        return super().keys()

    def most_similar(self, queries: Any, **options: Any) -> Any:
        self.fill()
        return super().most_similar(queries, **options)

    def _arrived(self) -> Self:
        self.awaits_table = self.awaits_table and not self.key2row
        if any(key not in self.embedder.strings for key in islice(self.key2row, 0, None, 1_000)):
            # `Vocab.to_bytes` writes its strings before it asks for the vectors, and so before `fill`.
            for word in (word for word in builtin_table().words if get_string_id(word) in self.key2row):
                self.embedder.strings.add(word)
        return self._replaced()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.embedder, self.name, self.attr)

    def _replaced(self) -> Self:
        self._merged = MergedTokens()
        self._retired = []
        self.embedder.forget(plain_copy(self))
        return self


def _unpickle(embedder: Embedder, name: str, attr: int) -> ExpandedVectors:
    table = Vectors(data=embedder.vectors.data, name=name, attr=attr)
    table.key2row = embedder.vectors.key2row
    return ExpandedVectors(table, embedder.strings, embedder.source, embedder.settings)
