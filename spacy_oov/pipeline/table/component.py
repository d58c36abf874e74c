"""The `oov_vectors` pipeline component."""

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from spacy.vocab import Vocab

from spacy_oov.embedder import Embedder
from spacy_oov.files.disk import write_whole
from spacy_oov.pipeline.batches import BatchPipe
from spacy_oov.pipeline.packaging import require_this_release, write_notices
from spacy_oov.pipeline.table.readers import warn_if_unread
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.search.search import Match
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import check_filled, check_kind, identify, plain_copy, set_table
from spacy_oov.util.arrays import Array
from spacy_oov.util.signatures import parameters_of, with_keywords
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.source import FitSource, Options, fit_options, read_fit
from spacy_oov.vectors.stored import FIT_FILE, FORMAT, StoredFit

_ATTRIBUTES = [
    *(f"token._.oov_{name}" for name in ("source", "confidence", "correction", "correction_chance")),
    *(f"{kind}._.oov_corrected" for kind in ("token", "span", "doc")),
]


@Language.factory("oov_vectors", assigns=_ATTRIBUTES, default_config=asdict(Settings()))
@with_keywords(parameters_of(Settings))
def make_oov_vectors(nlp: Language, name: str, **settings: Any) -> "OOVVectors":
    if nlp.path and nlp.vocab.lang != "en":  # it has been loaded, so no table is yet to come
        check_filled(nlp.vocab.vectors, nlp.vocab.lang)
    component = OOVVectors(nlp.vocab, name, **settings)
    component._pipeline = pipeline = weakref.ref(nlp)
    # spaCy never calls `initialize` in pretraining or on a frozen component, so we read its block ourselves.
    component._source.configured = partial(_configured, pipeline, name)
    require_this_release(nlp)
    return component


class OOVVectors(BatchPipe):
    """Gives a vector to each word that the vocab's table lacks.

    It takes effect through `vocab.vectors` as soon as it is made, and fits when first needed: while
    a pipeline is being loaded, the table is still empty.
    """

    _pipeline: Callable[[], Language | None] = staticmethod(lambda: None)

    def __init__(self, vocab: Vocab, name: str = "oov_vectors", **settings: Any) -> None:
        self.vocab = vocab
        self.name = name
        self._settings = Settings(**settings)
        self._source = FitSource(vocab.lang, self._settings.seed)
        self._table: ExpandedVectors | None = None
        self._guests = weakref.WeakSet[Embedder]()  # of the other vocabs that it serves
        self._detached = False
        self._attach()

    @property
    def embedder(self) -> Embedder:
        """The plain object behind the component, with `lookup` and `explain`."""
        table = self._expanded() if self._detached else self._attach()
        table.fill()
        return table.embedder

    def embed(self, words: Iterable[Any]) -> Array:
        """One row per string, token or span: the table's, an induced one, or zeros. The vocab gains no strings."""
        return self.embedder.embed(words)

    def most_similar(
        self, queries: Iterable[Any], n: int = 10, among: Iterable[Any] | None = None, *, spelling: float | None = None
    ) -> list[list[Match]]:
        """See `Embedder.most_similar`."""
        return self.embedder.most_similar(queries, n, among, spelling=spelling)

    @with_keywords(parameters_of(Options))
    def initialize(
        self, get_examples: Callable[[], Iterable[Example]] | None = None, *, nlp: Language | None = None, **given: Any
    ) -> None:
        """Fit now, on the table and any own `knowledge` files, `corpus` and `donors`, and on the shipped packs.

        With none of these options, a fit that suits the table is kept. With `add`, the old fit's inputs are used
        too. `columns` names spreadsheets' columns: {"term": "Title"}.
        """
        if nlp is not None:
            self.vocab = nlp.vocab
            if get_examples is not None:
                warn_if_unread(nlp)
        source = self._source
        present = self.vocab.vectors
        if isinstance(present, ExpandedVectors):
            present.embedder.settle()
            if source.stored is None and present.embedder.source.loaded:
                source.stored = present.embedder.source.stored  # `[initialize] vectors` named a pipeline with a fit
        self._detached = False
        embedder = self.embedder
        if get_examples is not None and embedder.vectors.name == builtin.NAME:
            logger.warning("No vectors are named in [initialize], so oov_vectors uses its builtin English table.")
        before = source.options, source.stored, source.loaded
        try:
            source.loaded = False
            options = fit_options(**given)
            if options:
                check_filled(embedder.vectors, source.lang)
                source.options = options
                source.refit(embedder.vectors, embedder.strings, identify(embedder.vectors))
            embedder.forget()
            embedder.ensure_fit()
            source.loaded = before[2] and source.stored is before[1]
        except Exception:
            source.options, source.stored, source.loaded = before
            raise

    def detach(self) -> None:
        """Give the vocab its plain table back. `remove_pipe` and `disable` alone do not; `initialize` undoes this."""
        self._detached = True
        if isinstance(self.vocab.vectors, ExpandedVectors):
            self.vocab.vectors.embedder.settle()
            self.vocab.vectors = plain_copy(self.vocab.vectors)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if "fit" in exclude:
            return b""
        stored = self.embedder.current_fit()
        others = {guest.current_fit().table for guest in self._guests if guest.describe() == self.embedder.describe()}
        return FORMAT.dumps(replace(stored, other_tables=sorted(others - {stored.table})))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if "fit" not in exclude:
            self._load(FORMAT.loads(bytes_data, f"The data of component '{self.name}'"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "fit" not in exclude:
            write_whole(Path(path, FIT_FILE), self.to_bytes())
            write_notices(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if "fit" not in exclude:
            self._load(read_fit(Path(path), memory_map=self._settings.memory_map))
            require_this_release(self._pipeline())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (), {key: value for key, value in vars(self).items() if key not in ("_guests", "_pipeline")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _guests=weakref.WeakSet())

    def _load(self, stored: StoredFit) -> None:
        embedder = self._attach().embedder
        self._source.stored = stored
        self._source.loaded = True
        embedder.forget()
        if embedder.vectors.size:
            embedder.ensure_fit()  # so that a fit for another table fails now

    def process(self, docs: Sequence[Doc]) -> None:
        if self._detached:
            return
        for vocab in {id(doc.vocab): doc.vocab for doc in docs}.values():
            table = self._attach() if vocab is self.vocab else self._serve(vocab)
            if table is not None:
                table.fill()
                table.embedder.prepare(np.concatenate([doc.to_array(table.attr) for doc in docs if doc.vocab is vocab]))
        for doc in docs:
            if len(doc) and doc[0].is_space and doc.text.isspace() and self._has_tensors():
                doc.user_hooks["has_vector"] = has_tensor

    def _has_tensors(self) -> bool:
        """Did the pipeline have no table, so that spaCy answered `has_vector` from its `tok2vec`?"""
        nlp = self._pipeline()
        return nlp is not None and self.vocab.vectors.name == builtin.NAME and nlp.has_pipe("tok2vec")

    def _attach(self) -> ExpandedVectors:
        """Our table, put in place if spaCy or the user has swapped in another."""
        table = self._expanded()
        if table is not self.vocab.vectors:
            self.vocab.vectors = table
        table.vocab = self.vocab
        return table

    def _expanded(self) -> ExpandedVectors:
        present = self.vocab.vectors
        previous = self._table
        if present is previous or (
            self._detached
            and previous is not None
            and present.key2row is previous.key2row
            and present.data is previous.embedder.vectors.data
        ):
            assert previous is not None
            return previous
        check_kind(present)
        if previous is not None and self._source.loaded and present.key2row is not previous.key2row:
            previous.embedder.settle()
            self._source.follow(previous.embedder.vectors, plain_copy(present))
        self._table = ExpandedVectors(present, self.vocab.strings, self._source, self._settings)
        return self._table

    def _serve(self, vocab: Vocab) -> ExpandedVectors | None:
        """Expand another vocab's table and keep our own: `add_pipe(source=...)` hands us another pipeline's docs."""
        table = vocab.vectors
        if isinstance(table, ExpandedVectors):
            return table
        own = plain_copy(self.vocab.vectors)
        if not getattr(table, "size", 0) and (vocab.lang != "en" or (own.size and own.name != builtin.NAME)):
            return None
        if not own.size:
            self.vocab = vocab
            return self._attach()
        check_kind(table)
        guest = ExpandedVectors(table, vocab.strings, replace(self._source), self._settings)
        guest.fill()
        guest.embedder.ensure_fit()  # a saved fit refuses another table
        set_table(vocab, guest)
        self._guests.add(guest.embedder)
        return guest


def _blank() -> OOVVectors:
    return OOVVectors.__new__(OOVVectors)


def _configured(pipeline: "weakref.ref[Language]", name: str) -> Mapping[str, Any]:
    nlp = pipeline()
    if nlp is None or not nlp.config["initialize"]["components"].get(name):
        return {}
    return fit_options(**nlp.config.interpolate()["initialize"]["components"][name])


def has_tensor(doc: Doc) -> bool:
    """A blank text keeps the `has_vector` that it had without us. Other libraries branch on it."""
    return bool(doc.tensor.size)
