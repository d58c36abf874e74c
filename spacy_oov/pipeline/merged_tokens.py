"""Rows for merged tokens, which only spaCy's own layers read.

When spaCy merges a span into a token that has no vector, it adds the span's mean to the table, and pretrained
components read that row. With us every such token has a vector, so spaCy adds nothing, and gives no notice of the
merge either. All that shows is that it asks for the vector of a text with a space inside.
"""

from functools import cache

import spacy
from spacy.language import Language
from spacy.vectors import Vectors
from thinc.api import get_array_module

_MOST_WAITING = 10_000
_MOST_ROWS = 100_000


class MergedTokens:
    """The rows are spare ones of the table. They have no key there, so that our own vectors for the tokens stand."""

    def __init__(self) -> None:
        self.waiting: dict[int, str] = {}
        self.rows: dict[int, int] = {}
        self._texts: dict[int, str] = {}

    def note(self, key: int, text: str) -> None:
        if key not in self.rows:
            self.waiting[key] = text
            if len(self.waiting) > _MOST_WAITING:
                self.waiting.pop(next(iter(self.waiting)), None)

    def release(self) -> None:
        """The table has been resized, after which spaCy counts the rows without a key as free."""
        self.waiting, self.rows, self._texts = self._texts | self.waiting, {}, {}

    def give_rows(self, table: Vectors, lang: str) -> None:
        if len(self.rows) > _MOST_ROWS:
            self.rows, self._texts = {}, {}
            table.resize(table.shape)  # frees their rows
        while self.waiting:
            if Vectors.is_full.__get__(table):
                height, width = table.shape
                table.resize((height + len(self.waiting) + len(self.rows) + max(1_000, height // 100), width))
            key, text = self.waiting.popitem()
            if key in table.key2row:
                continue
            rows = [table.key2row.get(token.orth) for token in _blank(lang).make_doc(text)]
            data = Vectors.data.__get__(table)
            found = get_array_module(data).asarray([row for row in rows if row is not None], dtype="int64")
            self.rows[key], self._texts[key] = Vectors.add(table, key, vector=data[found].sum(axis=0) / len(rows)), text
            del table.key2row[key]


@cache
def _blank(lang: str) -> Language:
    return spacy.blank(lang)
