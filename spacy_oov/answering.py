"""A fit at work on its table, with its settings and its cache of words. Nothing here is public API."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import xxhash
from spacy.strings import StringStore, get_string_id
from spacy.vectors import Vectors

from spacy_oov.files.disk import content_digest
from spacy_oov.search.nearest import Nearest
from spacy_oov.search.search import Search
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.sources.table.space import Space
from spacy_oov.sources.table.spacy_tables import (
    host_data,
    identify,
    read_table,
)
from spacy_oov.spelling.correction import scorer
from spacy_oov.spelling.correction.edits import Decisions, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.words import Glance, Word
from spacy_oov.spelling.language import Language
from spacy_oov.text.phrases import known_phrases
from spacy_oov.util.arrays import Array, dots, unit
from spacy_oov.util.word_cache import WordCache
from spacy_oov.vectors.answers import NOTHING, TABLE, Answer, Answers
from spacy_oov.vectors.contexts.corpus import SOURCE, Corpus
from spacy_oov.vectors.corrections import lookups_of, verdicts_of
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.source import FitSource
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.stored import StoredFit
from spacy_oov.vectors.weights import word_weights

Key = int | str  # a word, or its spaCy hash
Known = Mapping[Any, Answer]  # the answers that a caller has at hand, by key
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
        size = self.inducer.settings.cache_size
        data = self.inducer.space.data
        self.answers = WordCache[Answer](size)
        self.weights = WordCache[float](size)
        rows = self.stored.fit.table_index.rows
        self._watched = rows[:: len(rows) // _WATCHED_ROWS + 1]
        self._seen = data[self._watched].tobytes()
        self.waiting: frozenset[int] = frozenset()  # the keys of the batch in hand whose rows are yet to be revised
        self.unrevised: Any = None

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


class Answerer:
    """What the spaCy layer and the commands ask of an `Embedder`."""

    def __init__(self, vectors: Vectors, strings: StringStore, source: FitSource, settings: Settings) -> None:
        self.vectors = vectors
        self.strings = strings
        self.source = source
        self.settings = settings
        self._expect_changes()
        self._binding: _Binding | None = None
        self._lock = threading.RLock()

    def _expect_changes(self) -> None:
        """Until the fit is at hand, any corpus may have given a word with a row another vector."""
        self.changes_rows = self.settings.changes_rows or self.source.has_corpus

    @property
    def inducer(self) -> Inducer:
        return self._bind().inducer

    @property
    def fit(self) -> Fit:
        return self._bind().stored.fit

    @property
    def space(self) -> Space:
        return self.inducer.space

    @property
    def table_index(self) -> TableIndex:
        return self.fit.table_index

    @property
    def length(self) -> float:
        """Of a usual vector."""
        return self.table_index.length

    @property
    def language(self) -> Language:
        return self.fit.speller.language

    @property
    def corpus(self) -> Corpus | None:
        return self.fit.in_corpus if self.uses(SOURCE) else None

    def uses(self, source: str) -> bool:
        return source in self.inducer.guesser.sources

    def may_change(self, row: int) -> bool:
        """May a word with this row get another vector?"""
        return self.changes_rows and self.inducer.may_change(row)

    def ensure_fit(self) -> None:
        """Fit now, or check a saved fit against the table."""
        self._bind()

    @property
    def lookups(self) -> Lookups:
        return self._bind().lookups

    @property
    def nearest(self) -> Nearest:
        return self._bind().nearest

    def unrevised(self) -> Self:
        """The same fit, with settings that leave every row as it is and give every word what vector they can."""
        binding = self._checked()
        settings = replace(self.settings, revise=False, restore_pruned=None, min_confidence=0.0)
        if settings == self.settings:
            return self
        if binding.unrevised is None:
            other = type(self)(self.vectors, self.strings, self.source, settings)
            other._binding = other._bound_to(binding.stored)
            binding.unrevised = other
        unrevised: Self = binding.unrevised
        return unrevised

    def without_corpus(self) -> Inducer:
        sources = sorted(self.inducer.guesser.sources - {SOURCE})
        return Inducer(self.fit, self.space.data, replace(self.settings, sources=sources))

    @property
    def fit_key(self) -> str:
        return self._bind().stored.key

    def describe(self) -> str:
        """What the vectors depend on, for a trained model to recognise them by."""
        return self.settings.describe(self._bind().stored.key)

    def origin(self) -> str:
        """As `fit_id`, but only of what the user gave. It stays when a later release fits the same inputs anew."""
        stored = self._bind().stored
        source = self.source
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
        binding = self._checked()
        rows = self.vectors.key2row
        inducer = binding.inducer
        ids = _ids(keys)
        found: dict[int, Answer] = {}
        fresh: dict[int, Answer] = {}
        words: dict[int, str] = {}
        for identifier, key in dict(zip(ids, keys, strict=True)).items():
            row = rows.get(identifier)
            if row is not None and not self.changes_rows:
                found[identifier] = TABLE
            elif known := binding.answers.get(identifier):
                found[identifier] = known
            elif row is not None and not inducer.may_change(row):
                found[identifier] = TABLE
            elif (word := key if isinstance(key, str) else self.word(identifier)) is None:
                found[identifier] = NOTHING if row is None else TABLE
            else:
                words[identifier] = word
        waiting = binding.waiting
        if not waiting.isdisjoint(words):
            binding.waiting = frozenset()
            self.answers([*(waiting - words.keys())])
        if words:
            answers = inducer.answers(list(words.values()), [rows.get(key, -1) for key in words])
            fresh = {key: _kept(answer, word) for (key, word), answer in zip(words.items(), answers, strict=True)}
        binding.answers.update(fresh)
        found |= fresh
        return [found[identifier] for identifier in ids]

    def decide(self, texts: Sequence[Tokens], known: Known | None = None) -> list[Decisions]:
        """The corrector's decisions. A word on its own has no context to go by, so they follow its vector."""
        lookups = self._checked().lookups
        decided = scorer.decide(texts, self.described(texts, lookups, known), lookups)
        lone = [i for i, text in enumerate(texts) if len(text.words) == 1]
        for i in lone:
            decided[i].kept.clear()
        edited = [i for i in lone if decided[i].edits]
        if edited:
            written = self.batch([texts[i].words[0] for i in edited], known)
            meant = self.batch([decided[i].edits[0].words[0] or "" for i in edited])
            for at in np.flatnonzero(dots(unit(written), unit(meant)) < self.fit.tuning.named_likeness).tolist():
                decided[edited[at]].edits.clear()
        return decided

    def described(self, texts: Sequence[Tokens], lookups: Lookups, known: Known | None = None) -> dict[str, Word]:
        """The texts' words as the corrector sees them. It was trained with a fit's verdicts in English only."""
        glance = Glance(texts, lookups)
        if self.source.lang != "en" or not glance.doubted:
            return glance.words()
        return glance.words(verdicts_of(glance.doubted, self._answers_of(glance.doubted, known), self.inducer))

    def corrections(self, words: Sequence[str], known: Known | None = None) -> list[str | None]:
        """What each word is read as in a document that has nothing else."""
        distinct = [word for word in dict.fromkeys(words) if word.strip()]
        decided = self.decide([Tokens([word], [False]) for word in distinct], known)
        meant = {word: edits[0].words[0] for word, (edits, _) in zip(distinct, decided, strict=True) if edits}
        return [meant.get(word) for word in words]

    def as_written(self, words: Sequence[str]) -> tuple[Answers, Array]:
        """For words that are known to be no typos: their answers and their weights."""
        found = self.inducer.as_written(words)
        return found, word_weights(words, found.confidences, self.inducer.guesser)

    def phrases_in(self, forms: Sequence[str], spaced: Sequence[bool]) -> list[tuple[int, int, bool]]:
        """See `known_phrases`."""
        return known_phrases(forms, spaced, self.inducer.guesser)

    def batch(self, keys: Sequence[Key], known: Known | None = None) -> Array:
        """(n, d), with zeros for a key that has no vector."""
        data = self._checked().inducer.space.data
        find = self.vectors.key2row.get
        rows = np.array([find(key, -1) for key in _ids(keys)], dtype=np.int64)
        places = ((rows < 0) | self.changes_rows).nonzero()[0].tolist()
        batch: Array = data.take(rows, axis=0)
        if not places:
            return batch
        batch[rows < 0] = 0
        answers = self._answers_of([keys[place] for place in places], known)
        induced = {place: a.vector for place, a in zip(places, answers, strict=True) if a.vector is not None}
        if induced:
            batch[list(induced)] = list(induced.values())
        return batch

    def _answers_of(self, keys: Sequence[Key], known: Known | None) -> list[Answer]:
        if known is not None:
            found = [known.get(key) or known.get(get_string_id(key)) for key in keys]
            if all(found):
                return found  # type: ignore[return-value]
        return self.answers(keys)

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

    def weights(self, keys: Sequence[Key], known: Known | None = None) -> Array:
        """How much each word counts in the vector of a span or document."""
        binding = self._bind()
        ids = _ids(keys)
        found = {identifier: binding.weights.get(identifier) for identifier in set(ids)}
        fresh = {identifier: key for identifier, key in zip(ids, keys, strict=True) if found[identifier] is None}
        if fresh:
            answers = self._answers_of(list(fresh.values()), known)
            written = (key if isinstance(key, str) else self.word(key) or "" for key in fresh.values())
            words = [answer.correction or word for word, answer in zip(written, answers, strict=True)]
            weights = word_weights(words, np.array([answer.confidence for answer in answers]), binding.inducer.guesser)
            new = dict(zip(fresh, weights.tolist(), strict=True))
            binding.weights.update(new)
            found |= new
        return np.array([found[identifier] for identifier in ids], dtype=np.float32)

    def current_fit(self) -> StoredFit:
        """The fit, checked against the table as it now stands."""
        with self._lock:
            if self._binding and self._binding.stored.table != identify(self.vectors):
                self.forget()
            return self._bind().stored

    def forget_corpus_text(self) -> None:
        """Keep the corpus's terms only as hashes. No vector changes, so the fit keeps its key."""
        stored = self.current_fit()
        if stored.fit.in_corpus is not None:
            self.source.stored = replace(stored, fit=replace(stored.fit, in_corpus=stored.fit.in_corpus.without_text()))
            self.forget()

    def forget(self, vectors: Vectors | None = None) -> None:
        """The table or the fit has been replaced: check them against each other before the next answer."""
        with self._lock:
            self.vectors = self.vectors if vectors is None else vectors
            self._binding = None
            self._expect_changes()

    def _bind(self) -> _Binding:
        binding = self._binding
        if binding is None:
            with self._lock:
                binding = self._binding
                if binding is None:
                    binding = self._binding = self._bound_to(self.source.bind(self.vectors, self.strings))
        return binding

    def _checked(self) -> _Binding:
        if self._binding and self._binding.is_stale():
            self.forget()
        return self._bind()

    def _bound_to(self, stored: StoredFit) -> _Binding:
        inducer = Inducer(stored.fit, host_data(self.vectors), self.settings)
        rows = self.vectors.key2row
        self.changes_rows = inducer.changes_rows
        lookups = partial(lookups_of, inducer, self.source.lang, lambda word: get_string_id(word) in rows)
        return _Binding(stored, inducer, self.vectors, self.strings, lookups)

    def word(self, key: int) -> str | None:
        return next((store[key] for store in (self.strings, self.vectors.strings) if key in store), None)


def _ids(keys: Iterable[Key]) -> list[int]:
    return [key if type(key) is int else int(get_string_id(key)) for key in keys]


def _kept(answer: Answer, word: str) -> Answer:
    """The vector is copied, so that one cached word does not keep its whole batch alive."""
    vector, source, confidence, correction, _, options, split, searched = answer
    if vector is None or source == "table":
        return NOTHING if not source else TABLE._replace(options=options) if options else TABLE
    phrase = word if " " in word else None
    confidence = float(np.float32(confidence))
    return Answer(vector.astype(np.float32), source, confidence, correction, phrase, options, split, searched)
