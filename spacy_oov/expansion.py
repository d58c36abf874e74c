"""A component's settings and its fit: made when first needed, or loaded with the pipeline."""

from dataclasses import dataclass

from spacy.strings import StringStore
from spacy.vectors import Vectors

from spacy_oov.cache import cached
from spacy_oov.errors import InputError, TableError
from spacy_oov.inducer import Inducer
from spacy_oov.recipe import Recipe
from spacy_oov.stored import StoredFit
from spacy_oov.tables import check_filled, host_data, identify, read_table


@dataclass
class Expansion:
    recipe: Recipe
    sources: list[str] | None
    min_confidence: float
    restore_pruned: bool
    cache_size: int
    stored: StoredFit | None = None
    loaded: bool = False  # the fit came with a saved pipeline, so it is never replaced unasked

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence is {self.min_confidence}. Give a number from 0 to 1.")
        if self.cache_size < 1:
            raise InputError(f"cache_size is {self.cache_size}. Give a number of words, at least 1.")

    def bind(self, vectors: Vectors, strings: StringStore) -> StoredFit:
        """The fit for `vectors`, made if need be."""
        check_filled(vectors)
        data = host_data(vectors)
        table = identify(vectors, data)
        if self.stored is None or self.stored.table != table:
            if self.stored is not None and self.loaded:
                raise TableError(
                    f"The saved oov_vectors fit belongs to another vector table ({self.stored.table}) than this "
                    f"pipeline's ({table}). Use it with its own table, or fit anew: load with "
                    f"exclude=['oov_vectors'] and call nlp.add_pipe('oov_vectors')."
                )
            key = self.recipe.fingerprint(table)
            self.stored = cached(
                key, lambda: StoredFit(key, table, self.recipe.learn(read_table(vectors, strings, data)))
            )
        return self.stored

    def inducer(self, stored: StoredFit, vectors: Vectors) -> Inducer:
        return Inducer(stored.fit, host_data(vectors), sources=self.sources, min_confidence=self.min_confidence)

    def describe(self) -> str:
        """What the vectors depend on, for a trained model to recognise them by."""
        sources = None if self.sources is None else sorted(self.sources)
        return repr((self.stored and self.stored.key, sources, self.min_confidence, self.restore_pruned))
