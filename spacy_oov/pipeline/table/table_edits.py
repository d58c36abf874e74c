"""Keep a fit while the user edits its table through spaCy's methods, such as `set_vector`."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.vectors import Vectors

from spacy_oov.embedder import Embedder
from spacy_oov.sources.table.spacy_tables import identify
from spacy_oov.vectors.stored import StoredFit


class WatchedEmbedder(Embedder):
    """The embedder of a vocab's table, which tells it of each edit."""

    _edited = False  # since the fit was last checked against the table

    def before_edit(self) -> None:
        """The fit is kept, unless the table had been changed in another way before."""
        binding = self._binding
        if binding and (binding.is_stale() or not self._edited):
            if binding.is_stale() or binding.stored.table != identify(self.vectors):
                self.forget()
            else:
                self._edited = True

    def after_edit(self, vectors: Vectors, added: int | None = None) -> None:
        """`added` is a key that was given a new row. Without one, rows have changed or moved."""
        with self._lock:
            self.vectors = vectors
            binding = self._binding
            if binding and added is not None and isinstance(vectors.data, np.ndarray):
                binding.answers.discard(added)
            elif binding:
                self._binding = self._bound_to(binding.stored)
                self._edited = True

    def settle(self) -> None:
        """Before the fit is checked against the table again, record that it still suits it after the edits."""
        with self._lock:
            binding = self._binding
            if binding and self._edited and not binding.is_stale():
                self.source.stored = binding.stored = replace(binding.stored, table=identify(self.vectors))
                self._edited = False

    def current_fit(self) -> StoredFit:
        self.settle()
        return super().current_fit()

    def forget(self, vectors: Vectors | None = None) -> None:
        with self._lock:
            self._edited = False
            super().forget(vectors)

    def __reduce__(self) -> tuple[Any, ...]:
        self.settle()
        return super().__reduce__()
