"""The plain object, and how to load one."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import xxhash
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors

from spacy_oov.answering import Answerer
from spacy_oov.errors import InputError
from spacy_oov.files.texts import read_corpus, read_texts
from spacy_oov.lists.candidates import Candidates
from spacy_oov.lists.similar_terms import Term, similar_terms, with_examples
from spacy_oov.search.catalogue import Terms, read_catalogue
from spacy_oov.search.explanation import Explanation, explain_word
from spacy_oov.search.index import TermIndex, is_saved_index
from spacy_oov.search.search import Match
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import (
    builtin_vectors,
    check_lang,
    components_of,
    identify,
    pipeline_folder,
    spacy_vectors,
    vectors_of,
)
from spacy_oov.sources.table.vector_files import read_vectors
from spacy_oov.util.arrays import Array
from spacy_oov.util.inputs import items_of, text_of
from spacy_oov.vectors.answers import Answers
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.source import FitSource, Options, checked_columns, fit_options, read_fit

SETTINGS = frozenset(field.name for field in fields(Settings))
OPTIONS = frozenset(field.name for field in fields(Options))


class Embedder(Answerer):
    """Vectors for any words. Get one from `spacy_oov.load`, or from the component's `embedder`.

    It fits when first needed. Threads may share it.
    """

    _reload: "partial[Embedder] | None" = None

    def embed(self, words: Iterable[Any]) -> Array:
        """One row per string, token or span: the table's, an induced one, or zeros. None gets zeros."""
        return self.batch(self._texts(words))

    def lookup(self, words: Iterable[Any]) -> Answers:
        """As `embed`, with each word's source, confidence and correction beside the vectors."""
        texts = self._texts(words)
        answers = self.answers(texts)
        known = dict(zip(texts, answers, strict=True))
        confidences = np.array([answer.confidence for answer in answers], dtype=np.float32)
        return Answers(
            self.batch(texts, known), [a.source for a in answers], confidences, self.corrections(texts, known)
        )

    def explain(self, word: str) -> Explanation:
        """A word's source, confidence, senses, evidence and nearest table words."""
        (text,) = self._texts([word])
        binding = self._bind()
        row = self.vectors.key2row.get(get_string_id(text))
        answer = self.answer(text)._replace(correction=self.corrections([text])[0])
        return explain_word(text, answer, self.batch([text])[0], row, binding.inducer, binding.nearest)

    def most_similar(
        self,
        queries: Iterable[Any],
        n: int = 10,
        among: Iterable[Any] | TermIndex | None = None,
        *,
        spelling: float | None = None,
    ) -> list[list[Match]]:
        """For each query, the `n` best `(term, score)` pairs, best first.

        A query is a text or a vector. It searches `among`, or else the table, WordNet's words, the user's own terms
        and, before all those, the corpus's words.

        `spelling`, from 0 to 1,
        is the share of the score that goes to shared letters; by default 0 without `among`. To search the same terms
        often, keep an `index` of them.
        """
        asked = self._queries(queries)
        if among is None:
            return self._checked().search.most_similar(asked, n, spelling or 0.0)
        texts = [query for query in asked if isinstance(query, str)]
        if len(texts) < len(asked):
            raise InputError(
                "`among` is searched by spelling too, so it takes texts. Leave it out to search by a vector."
            )
        if isinstance(among, str):
            raise InputError(f"`among` takes a list of terms. Write [{among[:40]!r}].")
        if not isinstance(among, TermIndex):
            pairs = read_catalogue(among, self.source.lang)
            if not pairs:
                return [[] for _ in texts]
            among = TermIndex.build(self, pairs)
        return [[Match(hit.term, hit.score) for hit in hits] for hits in among.search(texts, n, spelling=spelling)]

    def terms(
        self,
        texts: Iterable[Any] | str | Path,
        like: Iterable[Any] = (),
        unlike: Iterable[Any] = (),
        top: int = 100,
        *,
        columns: Mapping[str, str] | None = None,
    ) -> list[Term]:
        """The terms in `like`, and then the `top` words and phrases of `texts` that are most like them.

        `texts` is a list or a file. Without `like`, it gives the most typical terms. An embedder that was loaded with
        those texts as its `corpus` does best.
        """
        lang = self.source.lang
        if isinstance(texts, str | Path):
            documents = read_corpus(Path(texts), lang, columns=columns)
            again: Iterable[str] = read_texts(Path(texts), columns)
        else:
            again = self._texts(texts)
            documents = ([token.text for token in doc] for doc in map(spacy.blank(lang).tokenizer, again))
        wanted, unwanted = ([terms] if isinstance(terms, str) else self._texts(terms) for terms in (like, unlike))
        return with_examples(similar_terms(self, Candidates.read(self, documents), wanted, unwanted, top), again)

    def index(self, terms: Terms, *, columns: Mapping[str, str] | None = None, seed: int = 0) -> TermIndex:
        """An index of a list of names, a mapping from ids to a name or names, or a glossary or ontology file.

        Given the file of a saved index, it opens that. `columns` names a spreadsheet's columns: {"id": "SKU"}.
        """
        self._checked()
        if isinstance(terms, str | Path) and is_saved_index(Path(terms)):
            return TermIndex.load(terms, self)
        return TermIndex.build(self, read_catalogue(terms, self.source.lang, checked_columns(columns or {})), seed)

    @property
    def fit_id(self) -> str:
        """Store it beside vectors: it changes with the fit, and with each setting that changes a vector."""
        return xxhash.xxh3_64_hexdigest(self.describe().encode(errors="replace"))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reload:
            return self._reload, ()
        return _unpickle, (self.vectors.data, self.vectors.key2row, self.strings, self.source, self.settings)

    def _queries(self, queries: Any) -> list[str | Array]:
        """One vector on its own is one query."""
        if _is_vector(queries):
            queries = [queries]
        elif isinstance(queries, np.ndarray) and queries.dtype.kind == "f":
            queries = list(queries)
        if not isinstance(queries, list | tuple) or not any(map(_is_vector, queries)):
            return list(self._texts(queries))
        width = len(self.table_index.mean)
        for vector in filter(_is_vector, queries):
            if len(vector) != width or not np.isfinite(vector).all():
                raise InputError(f"A query has {len(vector)} numbers. Give a vector of {width} finite ones.")
        return [query if _is_vector(query) else self._texts([query])[0] for query in queries]

    def _texts(self, words: Iterable[Any]) -> list[str]:
        """Spaces around a word are dropped, unless the table has the word with them."""
        if isinstance(words, str):
            raise InputError(f"This takes a list of words. Write [{words[:40]!r}].")
        texts = []
        for place, word in enumerate(items_of(words, "words")):
            text = text_of(word, place)
            stripped = text.strip()
            texts.append(text if stripped == text or get_string_id(text) in self.vectors.key2row else stripped)
        return texts


def load(model: str | Path = builtin.MODEL, *, lang: str = "en", **settings: Any) -> Embedder:
    """An `Embedder` for a spaCy package, a pipeline folder, or a vector file in `lang`.

    By default, and for an English pipeline without a table, it uses the small table that ships with the package.

    `settings` are the component's, and the options of its `initialize`. A pipeline's own fit and settings are
    used where those do not replace them.
    """
    check_names(settings)
    settings = {key: value for key, value in settings.items() if value is not None or key == "sources"}
    options = fit_options(**{key: settings[key] for key in settings.keys() & OPTIONS})
    chosen = {key: settings[key] for key in settings.keys() - OPTIONS}
    path = Path(model)
    saved = None
    if path.is_file():
        check_lang(lang)
        strings = StringStore()
        vectors = spacy_vectors(read_vectors(path), strings, None)
    elif builtin.is_builtin(model):
        vectors, strings, lang = vectors_of(builtin.MODEL)
    else:
        (vectors, strings, lang) = vectors_of(str(model))
        folder = pipeline_folder(str(model))
        if lang == "en" and not vectors.size:
            vectors = builtin_vectors(strings)
        for name, block in components_of(str(model)).items():
            if block.get("factory") == "oov_vectors":
                chosen = {key: value for key, value in block.items() if key != "factory"} | chosen
                saved = read_fit(folder / name, memory_map=chosen.get("memory_map", False))
    source = FitSource(lang, chosen.get("seed", 0), options, saved, loaded=saved is not None)
    embedder = Embedder(vectors, strings, source, Settings(**chosen))
    if saved and options:
        source.refit(vectors, strings, identify(vectors))
    embedder.ensure_fit()
    given = {key: value for key, value in settings.items() if key not in OPTIONS} | options
    embedder._reload = partial(load, path.absolute() if path.exists() else model, lang=lang, **given)
    return embedder


def check_names(settings: Iterable[str]) -> None:
    unknown = set(settings) - SETTINGS - OPTIONS
    if unknown:
        raise InputError(f"There is no setting {min(unknown)!r}. Choose among {sorted(SETTINGS | OPTIONS)}.")


def _is_vector(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.ndim == 1 and item.dtype.kind == "f"


def _unpickle(
    data: Array, key2row: dict[int, int], strings: StringStore, source: FitSource, settings: Settings
) -> Embedder:
    vectors = Vectors(strings=strings, data=data)
    vectors.key2row = key2row
    return Embedder(vectors, strings, source, settings)
