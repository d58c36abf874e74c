"""The plain object: a fit at work on its table, with its settings and its cache of words."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors

from spacy_oov.errors import InputError
from spacy_oov.files.disk import content_digest
from spacy_oov.search.catalogue import Terms, read_catalogue
from spacy_oov.search.explanation import Explanation, explain_word
from spacy_oov.search.index import TermIndex, is_saved_index
from spacy_oov.search.nearest import Nearest
from spacy_oov.search.search import Match, Search
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import (
    builtin_vectors,
    check_lang,
    components_of,
    host_data,
    identify,
    pipeline_folder,
    read_table,
    spacy_vectors,
    vectors_of,
)
from spacy_oov.sources.table.vector_files import read_vectors
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.scorer import lone_corrections
from spacy_oov.util.arrays import Array
from spacy_oov.util.inputs import items_of, text_of
from spacy_oov.util.word_cache import WordCache
from spacy_oov.vectors.answers import NOTHING, TABLE, Answer, Answers
from spacy_oov.vectors.corrections import lookups_of
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.source import FitSource, Options, checked_columns, fit_options, read_fit
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.stored import StoredFit
from spacy_oov.vectors.weights import word_weights

Key = int | str  # a word, or its spaCy hash
SETTINGS = frozenset(field.name for field in fields(Settings))
OPTIONS = frozenset(field.name for field in fields(Options))
_WATCHED_ROWS = 16
_MANY_KEYS = 2_000  # from here on, a sorted array finds them several times faster than spaCy's large dict


@dataclass
class _Binding:
    """A fit that has been checked against the table, and all that depends on both."""

    stored: StoredFit
    inducer: Inducer
    vectors: Vectors
    strings: StringStore
    make_lookups: Callable[[], Lookups]

    def __post_init__(self) -> None:
        size, data = self.inducer.settings.cache_size, self.inducer.space.data
        self.answers, self.weights = WordCache[Answer](size), WordCache[float](size)
        rows = self.stored.fit.table_index.rows
        self._watched = rows[:: len(rows) // _WATCHED_ROWS + 1]
        self._seen = data[self._watched].tobytes()
        self.waiting: frozenset[int] = frozenset()  # the keys of the batch in hand whose rows are yet to be revised
        self.unrevised: Embedder | None = None

    def is_stale(self) -> bool:
        """A few rows are enough to notice that the whole table was scaled, centred or rotated in place."""
        return self.inducer.space.data.take(self._watched, axis=0).tobytes() != self._seen

    @cached_property
    def keys(self) -> Array:
        """The table's, sorted. A key that is added later is missing here."""
        return np.sort(np.fromiter(self.vectors.key2row, np.uint64, len(self.vectors.key2row)))

    @cached_property
    def lookups(self) -> Lookups:
        return self.make_lookups()

    @cached_property
    def nearest(self) -> Nearest:
        return Nearest(read_table(self.vectors, self.strings))

    @cached_property
    def search(self) -> Search:
        return Search(self.inducer, lambda: self.nearest)


class Embedder:
    """Vectors for any words. Get one from `spacy_oov.load`, or from the component's `embedder`.

    It fits when first needed. Threads may share it.
    """

    def __init__(self, vectors: Vectors, strings: StringStore, source: FitSource, settings: Settings) -> None:
        self.vectors, self.strings, self.source, self.settings = vectors, strings, source, settings
        self.changes_rows = settings.changes_rows
        self._binding: _Binding | None = None
        self._lock = threading.RLock()
        self._reload: partial[Embedder] | None = None

    def embed(self, words: Iterable[Any]) -> Array:
        """One row per string, token or span: the table's, an induced one, or zeros. None gets zeros."""
        return self.batch(self._texts(words))

    def lookup(self, words: Iterable[Any]) -> Answers:
        """As `embed`, with each word's source, confidence and correction beside the vectors."""
        texts = self._texts(words)
        answers = self.answers(texts)
        confidences = np.array([answer.confidence for answer in answers], dtype=np.float32)
        return Answers(self.batch(texts), [a.source for a in answers], confidences, self.corrections(texts))

    def explain(self, word: str) -> Explanation:
        """A word's source, confidence, senses, evidence and nearest table words."""
        (text,), binding = self._texts([word]), self._bind()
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

        It searches `among`, or else the table, WordNet's words and the user's own terms. `spelling`, from 0 to 1,
        is the share of the score that goes to shared letters; by default 0 without `among`. To search the same terms
        often, keep an `index` of them.
        """
        texts = self._texts(queries)
        if among is None:
            return self._checked().search.most_similar(texts, n, spelling or 0.0)
        if isinstance(among, str):
            raise InputError(f"`among` takes a list of terms. Write [{among[:40]!r}].")
        if not isinstance(among, TermIndex):
            if not (pairs := read_catalogue(among, self.source.lang)):
                return [[] for _ in texts]
            among = TermIndex.build(self, pairs)
        return [[Match(hit.term, hit.score) for hit in hits] for hits in among.search(texts, n, spelling=spelling)]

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

    # The rest serves the spaCy layer and the commands, and is no public API.

    @property
    def inducer(self) -> Inducer:
        return self._bind().inducer

    @property
    def lookups(self) -> Lookups:
        return self._bind().lookups

    @property
    def nearest(self) -> Nearest:
        return self._bind().nearest

    def unrevised(self) -> "Embedder":
        """The same fit, with settings that leave every row as it is and give every word what vector they can."""
        binding = self._checked()
        settings = replace(self.settings, revise=False, restore_pruned=None, min_confidence=0.0)
        if settings == self.settings:
            return self
        if binding.unrevised is None:
            other = Embedder(self.vectors, self.strings, self.source, settings)
            other._binding, binding.unrevised = other._bound_to(binding.stored), other
        return binding.unrevised

    def describe(self) -> str:
        """What the vectors depend on, for a trained model to recognise them by."""
        return self.settings.describe(self._bind().stored.key)

    def origin(self) -> str:
        """As `fit_id`, but only of what the user gave. It stays when a later release fits the same inputs anew."""
        stored, source = self._bind().stored, self.source
        if source.loaded:
            given = stored.key
        else:
            from spacy_oov.vectors.fitting.inputs import FitInputs

            options = {name: value for name, value in source.options.items() if name != "add"}
            files = [file for file in FitInputs(source.lang, **options).files() if file.is_file()]
            given = content_digest(files) + ("" if self.vectors.name == builtin.NAME else stored.table)
        return xxhash.xxh3_64_hexdigest(self.settings.describe(given).encode(errors="replace"))

    def answer(self, key: Key) -> Answer:
        if not self.changes_rows and key in self.vectors.key2row:
            return TABLE
        return (self._binding or self._bind()).answers.get(key) or self.answers([key])[0]  # type: ignore[arg-type]

    def answers(self, keys: Sequence[Key]) -> list[Answer]:
        """Words that have not been seen lately are induced together."""
        binding, rows = self._checked(), self.vectors.key2row
        inducer, ids = binding.inducer, _ids(keys)
        found: dict[int, Answer] = {}
        fresh: dict[int, Answer] = {}
        words: dict[int, str] = {}
        for identifier, key in dict(zip(ids, keys, strict=True)).items():
            row = rows.get(identifier)
            if row is not None and not self.changes_rows:
                found[identifier] = TABLE
            elif known := binding.answers.get(identifier):
                found[identifier] = known
            elif row is not None and not inducer.reviser.may_change(row):
                found[identifier] = TABLE
            elif (word := key if isinstance(key, str) else self.word(identifier)) is None:
                found[identifier] = NOTHING if row is None else TABLE
            else:
                words[identifier] = word
        if not (waiting := binding.waiting).isdisjoint(words):
            binding.waiting = frozenset()
            self.answers([*(waiting - words.keys())])
        if words:
            answers = inducer.answers(list(words.values()), [rows.get(key, -1) for key in words])
            fresh = {key: _kept(answer, word) for (key, word), answer in zip(words.items(), answers, strict=True)}
        binding.answers.update(fresh)
        found |= fresh
        return [found[identifier] for identifier in ids]

    def corrections(self, words: Sequence[str]) -> list[str | None]:
        """What the corrector makes of each word on its own."""
        return lone_corrections(words, self._checked().lookups)

    def batch(self, keys: Sequence[Key]) -> Array:
        """(n, d), with zeros for a key that has no vector."""
        find = self.vectors.key2row.get
        rows = np.array([find(key, -1) for key in _ids(keys)], dtype=np.int64)
        places = ((rows < 0) | self.changes_rows).nonzero()[0].tolist()
        if not places:
            return self._checked().inducer.space.data.take(rows, axis=0)
        answers = self.answers([keys[place] for place in places])
        batch = self.inducer.space.data[rows]
        batch[rows < 0] = 0
        if induced := {place: a.vector for place, a in zip(places, answers, strict=True) if a.vector is not None}:
            batch[list(induced)] = list(induced.values())
        return batch

    def prepare(self, keys: Array) -> None:
        """Induce in one batch whichever of `keys` will need it, and keep them until the next batch.

        Those with a row wait until one of them is asked for, since many programs never do.
        """
        binding = self._checked()
        if len(keys) > _MANY_KEYS:
            keys = np.sort(keys)
            keys = keys[np.diff(keys, prepend=keys[:1] + 1) != 0]
        if not self.changes_rows and len(keys) > _MANY_KEYS:
            keys = keys[binding.keys.take(binding.keys.searchsorted(keys), mode="clip") != keys]
        wanted = [key for key in set(keys.tolist()) if self.changes_rows or key not in self.vectors.key2row]
        binding.answers.reserve(wanted)
        fresh = {key for key in wanted if not binding.answers.get(key)}
        binding.waiting = frozenset(key for key in fresh if key in self.vectors.key2row)
        if fresh:
            self.answers(sorted(fresh - binding.waiting))

    def weights(self, keys: Sequence[Key]) -> Array:
        """How much each word counts in the vector of a span or document."""
        binding, ids = self._bind(), _ids(keys)
        found = {identifier: binding.weights.get(identifier) for identifier in set(ids)}
        if fresh := {identifier: key for identifier, key in zip(ids, keys, strict=True) if found[identifier] is None}:
            answers = self.answers(list(fresh.values()))
            written = (key if isinstance(key, str) else self.word(key) or "" for key in fresh.values())
            words = [answer.correction or word for word, answer in zip(written, answers, strict=True)]
            weights = word_weights(words, np.array([answer.confidence for answer in answers]), binding.inducer.guesser)
            binding.weights.update(new := dict(zip(fresh, weights.tolist(), strict=True)))
            found |= new
        return np.array([found[identifier] for identifier in ids], dtype=np.float32)

    def current_fit(self) -> StoredFit:
        """The fit, checked against the table as it now stands."""
        with self._lock:
            if self._binding and self._binding.stored.table != identify(self.vectors):
                self.forget()
            return self._bind().stored

    def forget(self, vectors: Vectors | None = None) -> None:
        """The table or the fit has been replaced: check them against each other before the next answer."""
        with self._lock:
            self.vectors, self._binding = self.vectors if vectors is None else vectors, None

    def _bind(self) -> _Binding:
        if (binding := self._binding) is None:
            with self._lock:
                if (binding := self._binding) is None:
                    binding = self._binding = self._bound_to(self.source.bind(self.vectors, self.strings))
        return binding

    def _checked(self) -> _Binding:
        if self._binding and self._binding.is_stale():
            self.forget()
        return self._bind()

    def _bound_to(self, stored: StoredFit) -> _Binding:
        inducer, rows = Inducer(stored.fit, host_data(self.vectors), self.settings), self.vectors.key2row
        lookups = partial(lookups_of, inducer, self.source.lang, self.answers, lambda word: get_string_id(word) in rows)
        return _Binding(stored, inducer, self.vectors, self.strings, lookups)

    def word(self, key: int) -> str | None:
        return next((store[key] for store in (self.strings, self.vectors.strings) if key in store), None)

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
    chosen, path, saved = {key: settings[key] for key in settings.keys() - OPTIONS}, Path(model), None
    if path.is_file():
        check_lang(lang)
        vectors = spacy_vectors(read_vectors(path), strings := StringStore(), None)
    elif builtin.is_builtin(model):
        vectors, strings, lang = vectors_of(builtin.MODEL)
    else:
        (vectors, strings, lang), folder = vectors_of(str(model)), pipeline_folder(str(model))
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
    _ = embedder.inducer
    given = {key: value for key, value in settings.items() if key not in OPTIONS} | options
    embedder._reload = partial(load, path.absolute() if path.exists() else model, lang=lang, **given)
    return embedder


def check_names(settings: Iterable[str]) -> None:
    if unknown := set(settings) - SETTINGS - OPTIONS:
        raise InputError(f"There is no setting {min(unknown)!r}. Choose among {sorted(SETTINGS | OPTIONS)}.")


def _ids(keys: Iterable[Key]) -> list[int]:
    return [key if type(key) is int else int(get_string_id(key)) for key in keys]


def _kept(answer: Answer, word: str) -> Answer:
    """The vector is copied, so that one cached word does not keep its whole batch alive."""
    vector, source, confidence, correction, _, options, split = answer
    if vector is None or source == "table":
        return NOTHING if not source else TABLE._replace(options=options) if options else TABLE
    phrase = word if " " in word else None
    confidence = float(np.float32(confidence))
    return Answer(vector.astype(np.float32), source, confidence, correction, phrase, options, split)


def _unpickle(
    data: Array, key2row: dict[int, int], strings: StringStore, source: FitSource, settings: Settings
) -> Embedder:
    vectors = Vectors(strings=strings, data=data)
    vectors.key2row = key2row
    return Embedder(vectors, strings, source, settings)
