"""Format 1's way to find a word with special letters."""

from collections.abc import Sequence

from spacy_oov.sources.table.index import TableIndex
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import unaccented


class TableIndexV1(TableIndex):
    """It knew only of dropped accents."""

    def _by_plain_letters(self, forms: Sequence[str]) -> Array:
        return self.forms.find(hashes([unaccented(form) for form in forms]))
