"""The `oov_vectors` pipeline component, and the token attributes that come with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.attrs import LEMMA, LOWER, NORM
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.util import minibatch, raise_error
from spacy.vocab import Vocab

from spacy_oov.arrays import Array
from spacy_oov.errors import InputError
from spacy_oov.expansion import Expansion
from spacy_oov.files import write_whole
from spacy_oov.layers import warn_if_unread
from spacy_oov.recipe import Recipe
from spacy_oov.stored import FORMAT, StoredFit
from spacy_oov.tables import check_kind
from spacy_oov.vectors import NOTHING, TABLE, Answer, ExpandedVectors, plain_copy

_FIT_FILE = "fit.safetensors"
_KEYS = {LOWER: "lower", NORM: "norm", LEMMA: "lemma"}  # what a table may be keyed by, besides the text
_MOST_DOCS = 256  # in a batch; more could push a batch's first words out of the cache before they are read


@Language.factory(
    "oov_vectors",
    assigns=["token._.oov_source", "token._.oov_confidence"],
    default_config={"sources": None, "min_confidence": 0.0, "restore_pruned": False, "cache_size": 30_000, "seed": 0},
)
def make_oov_vectors(
    nlp: Language,
    name: str,
    sources: list[str] | None,
    min_confidence: float,
    restore_pruned: bool,
    cache_size: int,
    seed: int,
) -> "OOVVectors":
    return OOVVectors(
        nlp.vocab,
        name,
        sources=sources,
        min_confidence=min_confidence,
        restore_pruned=restore_pruned,
        cache_size=cache_size,
        seed=seed,
    )


class OOVVectors:
    """Gives a vector to each word that the vocab's table lacks.

    It takes effect through `vocab.vectors` as soon as it is made, and fits when first needed: while
    a pipeline is being loaded, the table is still empty.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str = "oov_vectors",
        *,
        sources: Sequence[str] | None = None,
        min_confidence: float = 0.0,
        restore_pruned: bool = False,
        cache_size: int = 30_000,
        seed: int = 0,
    ) -> None:
        self.vocab = vocab
        self.name = name
        chosen = None if sources is None else list(sources)
        self._expansion = Expansion(Recipe(vocab.lang, seed), chosen, min_confidence, restore_pruned, cache_size)
        self._error_handler: Callable[..., Any] = raise_error
        self._detached = False
        self._attach(vocab)

    def __call__(self, doc: Doc) -> Doc:
        self._prepare([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = _MOST_DOCS) -> Iterator[Doc]:
        """Induce the missing words of each batch together, which is far faster than one by one."""
        for docs in minibatch(stream, min(batch_size, _MOST_DOCS)):
            try:
                self._prepare(docs)
            except Exception as error:
                self._error_handler(self.name, self, docs, error)
            else:
                yield from docs

    def embed(self, words: Iterable[str]) -> Array:
        """One row per word: the table's, an induced one, or zeros. The vocab gains no strings."""
        if isinstance(words, str):
            raise InputError(f"embed takes a list of words. Call embed([{words[:40]!r}]).")
        vectors: Array = self._table().get_batch([word.encode(errors="replace").decode() for word in words])
        return vectors

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        knowledge: Sequence[str | Path] | str | Path | None = None,
        corpus: str | Path | None = None,
        wordnet: bool = True,
    ) -> None:
        """Fit now, on the table and any own `knowledge` files and `corpus`, with or without WordNet.

        With none of these options, a fit that suits the table is kept.
        """
        if nlp is not None:
            self.vocab = nlp.vocab
            if get_examples is not None:
                warn_if_unread(nlp)
        expansion, present = self._expansion, self.vocab.vectors
        files = [knowledge] if isinstance(knowledge, str | Path) else knowledge or []
        if isinstance(present, ExpandedVectors):
            present.settle()
        before = replace(expansion)
        if any(files) or corpus or not wordnet:
            paths = tuple(Path(file).absolute() for file in files if file)
            text = Path(corpus).absolute() if corpus else None
            expansion.recipe = replace(expansion.recipe, knowledge=paths, corpus=text, wordnet=wordnet)
            expansion.stored = None
        elif expansion.stored is None and isinstance(present, ExpandedVectors) and present.expansion.loaded:
            expansion.stored = present.expansion.stored  # `[initialize] vectors` named a pipeline with a fit
        expansion.loaded, self._detached = False, False
        try:
            self._rebind()
        except Exception:
            expansion.recipe, expansion.stored, expansion.loaded = before.recipe, before.stored, before.loaded
            raise

    def detach(self) -> None:
        """Give the vocab its plain table back. `remove_pipe` and `disable` alone do not; `initialize` undoes this."""
        self._detached = True
        if isinstance(self.vocab.vectors, ExpandedVectors):
            self.vocab.vectors.settle()
            self.vocab.vectors = plain_copy(self.vocab.vectors)

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self._error_handler

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if "fit" in exclude else FORMAT.dumps(self._table().current_fit())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if "fit" not in exclude:
            self._load(FORMAT.loads(bytes_data, f"The data of component '{self.name}'"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "fit" not in exclude:
            write_whole(Path(path, _FIT_FILE), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if "fit" not in exclude:
            file = Path(path, _FIT_FILE)
            if not file.is_file():
                raise FORMAT.damaged(file)
            self._load(FORMAT.map(file))
        return self

    def _load(self, stored: StoredFit) -> None:
        self._expansion.stored, self._expansion.loaded = stored, True
        table = self._attach(self.vocab)
        table.forget()
        if table.size:
            _ = table.inducer  # so that a fit for another table fails now

    def _rebind(self) -> None:
        table = self._attach(self.vocab)
        table.forget()
        _ = table.inducer

    def _prepare(self, docs: Sequence[Doc]) -> None:
        if not self._detached:
            # `add_pipe(source=...)` hands us another vocab's docs, and `prune_vectors` swaps the table.
            table = self._attach(docs[0].vocab)
            self.vocab = docs[0].vocab
            table.prepare(np.concatenate([doc.to_array(table.attr) for doc in docs]))

    def _table(self) -> ExpandedVectors:
        if self._detached:
            return ExpandedVectors(self.vocab.vectors, self.vocab.strings, self._expansion)
        return self._attach(self.vocab)

    def _attach(self, vocab: Vocab) -> ExpandedVectors:
        table = vocab.vectors
        if not isinstance(table, ExpandedVectors) or table.expansion is not self._expansion:
            check_kind(table)
            vocab.vectors = table = ExpandedVectors(table, vocab.strings, self._expansion)
        return table


def _answer(token: Token) -> Answer:
    table = token.vocab.vectors
    key = getattr(token, _KEYS.get(getattr(table, "attr", None), "orth"))
    if isinstance(table, ExpandedVectors):
        return table.answer(key)
    return TABLE if key in table else NOTHING


def _source(token: Token) -> str | None:
    return _answer(token).source


def _confidence(token: Token) -> float:
    return _answer(token).confidence


Token.set_extension("oov_source", getter=_source, force=True)
Token.set_extension("oov_confidence", getter=_confidence, force=True)
