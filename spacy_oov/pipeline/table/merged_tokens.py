"""Rows for merged tokens, which only spaCy's own layers read.

When spaCy merges a span into a token that has no vector, it adds the span's mean to the table, and pretrained
components read that row. With us every such token has a vector, so spaCy adds nothing, and gives no notice of the
merge either. All that shows is that it asks for the vector of a text with a space inside.
"""

import threading
from functools import cache
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.vectors import Vectors

from spacy_oov.util.arrays import Array
from spacy_oov.util.word_cache import WordCache

_MOST_PHRASES = 100_000


class _ExtendedData(np.ndarray[Any, Any]):
    """A view of the table's data, in which the rows past its end are `extra`."""

    extra: Array | None = None

    def __getitem__(self, rows: Any) -> Any:
        data = np.asarray(self)
        if self.extra is None or not isinstance(rows, np.ndarray) or rows.dtype.kind != "i":
            return data[rows]
        found = data[np.minimum(rows, len(data) - 1)]
        found[rows >= len(data)] = self.extra[rows[rows >= len(data)] - len(data)]
        return found

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


class MergedTokens:
    """A layer reads `data`, then asks `find` for its rows. Both go through here, so the table stays as it is."""

    def __init__(self) -> None:
        self._texts = WordCache[str](_MOST_PHRASES)
        self._any = False
        self._thread = threading.local()

    def note(self, key: int, text: str) -> None:
        self._texts.update({key: text})
        self._any = True

    def view(self, data: Any) -> Any:
        if not self._any or type(data) is not np.ndarray:
            return data
        self._thread.view = data.view(_ExtendedData)
        return self._thread.view

    def add_rows(self, keys: Array, rows: Array, table: Vectors, lang: str) -> None:
        """Point the merged tokens among `keys` at extra rows of the view that this thread was last given."""
        view = vars(self._thread).pop("view", None)
        if view is None:
            return
        texts = {i: text for i in np.flatnonzero(rows < 0).tolist() if (text := self._texts.get(keys.item(i)))}
        if texts:
            view.extra = np.array([_mean(text, table, lang) for text in texts.values()])
            rows[list(texts)] = len(view) + np.arange(len(texts))


def _mean(text: str, table: Vectors, lang: str) -> Array:
    rows = [table.key2row.get(token.orth) for token in _blank(lang).make_doc(text)]
    mean: Array = table.data[[row for row in rows if row is not None]].sum(axis=0) / len(rows)
    return mean


@cache
def _blank(lang: str) -> Language:
    return spacy.blank(lang)
