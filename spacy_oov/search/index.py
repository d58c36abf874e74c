"""Match messy mentions to a catalogue of concepts."""

import threading
import warnings
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from scipy import sparse

from spacy_oov.errors import InputError
from spacy_oov.files.disk import checked_reading, write_whole
from spacy_oov.files.storage import Format
from spacy_oov.search import letters
from spacy_oov.search.building import build_segment
from spacy_oov.search.catalogue import MOST_NAMES, Terms, check_lengths, read_catalogue
from spacy_oov.search.encoder import Encoder
from spacy_oov.search.names import LONGEST, Name, has_one_slip, read_name
from spacy_oov.search.opposites import antonyms
from spacy_oov.search.scoring import DOCUMENTS, LEARNED, Scoring, are_documents
from spacy_oov.search.segment import Segment, Words, name_means
from spacy_oov.search.short_forms import agreement, as_initials, cut_words, initials_of
from spacy_oov.search.top import top
from spacy_oov.spelling.dictionary import keys_of
from spacy_oov.util.arrays import Array, Strings
from spacy_oov.util.batches import batches_by_size
from spacy_oov.util.hashing import hashes
from spacy_oov.util.inputs import items_of, text_of
from spacy_oov.util.text import fold
from spacy_oov.vectors.stages.inducer import Inducer

_SHORTLIST = 15  # names that are compared in detail, at least
_QUERIES = 2_000  # read at once
_QUERIES_SIZE = 2_000_000  # and their characters
# Scores; the last is the most that any other name gets:
_EXACT = 1.0
_SAME_BUT_CASE = 0.999
_INEXACT = 0.998
_ADDING = threading.RLock()


class Hit(NamedTuple):
    id: Hashable
    term: str  # the concept's name that matched best
    score: float


class Vectoriser(Protocol):
    """What an index needs of its embedder."""

    @property
    def inducer(self) -> Inducer: ...

    def describe(self) -> str: ...


@dataclass(frozen=True)
class Model:
    """What is learned from the first catalogue."""

    embedder: str  # its `describe()`
    seed: int
    scoring: Scoring
    rarity: Array  # per letter feature
    encoder: Encoder


@dataclass(frozen=True)
class StoredIndex:
    model: Model
    segments: list[Segment]
    ids: Strings
    is_number: Array  # per id


FORMAT = Format("term index", StoredIndex, "Copy or build it again.", version=4)


def is_saved_index(path: Path) -> bool:
    if not path.is_file():
        return False
    with checked_reading(path), path.open("rb") as stream:
        return stream.read(200)[8:].startswith(b'{"__metadata__":{"spacy-oov"')


class TermIndex:
    """Get one from `Embedder.index`. Threads may share it."""

    def __init__(self, embedder: Vectoriser, model: Model, segments: list[Segment], ids: list[Hashable]) -> None:
        self._embedder = embedder
        self._model = model
        self._content = segments, ids  # replaced whole, so that a search never sees half of an addition

    @classmethod
    def build(cls, embedder: Vectoriser, pairs: list[tuple[Hashable, str]], seed: int = 0) -> Self:
        """From pairs of an id and a name."""
        if not pairs:
            raise InputError("The catalogue has no names. Give at least one.")
        numbers: dict[Hashable, int] = {}
        concepts = np.array([numbers.setdefault(key, len(numbers)) for key, _ in pairs], dtype=np.int32)
        texts = [name for _, name in pairs]
        of_documents = are_documents(texts)
        segment, rarity, encoder = build_segment(texts, concepts, embedder.inducer, seed, of_documents=of_documents)
        scoring = DOCUMENTS if of_documents else LEARNED if len(encoder.columns) else Scoring()
        return cls(embedder, Model(embedder.describe(), seed, scoring, rarity, encoder), [segment], list(numbers))

    @classmethod
    def load(cls, path: str | Path, embedder: Vectoriser) -> Self:
        with checked_reading(Path(path)):
            stored = FORMAT.loads(Path(path).read_bytes(), path)
        ids = zip(stored.ids.tolist(), stored.is_number.tolist(), strict=True)
        index = cls(embedder, stored.model, stored.segments, [int(key) if is_number else key for key, is_number in ids])
        index._inducer()
        return index

    def save(self, path: str | Path) -> None:
        segments, ids = self._content
        odd = [key for key in ids if not isinstance(key, str | Integral)]
        if odd:
            raise InputError(f"The id {odd[0]!r} cannot be saved. Use strings or whole numbers as ids.")
        is_number = np.array([not isinstance(key, str) for key in ids])
        names = Strings.of(key if isinstance(key, str) else str(int(key)) for key in ids)  # type: ignore[call-overload]
        write_whole(Path(path), FORMAT.dumps(StoredIndex(self._model, segments, names, is_number)))

    def __len__(self) -> int:
        """The number of concepts."""
        return len(self._content[1])

    def add(self, terms: Terms, *, columns: Mapping[str, str] | None = None) -> None:
        """New concepts, or new names of old ones. They are found at once, but nothing is learned from them."""
        inducer = self._inducer()
        model = self._model
        pairs = read_catalogue(terms, inducer.fit.table_index.lang, columns)
        with _ADDING:
            segments = list(self._content[0])
            numbers = {key: i for i, key in enumerate(self._content[1])}
            if len(pairs) + sum(len(segment.names) for segment in segments) > MOST_NAMES:
                raise InputError(f"The index would have over {MOST_NAMES:,} names. Put these in another.")
            texts = [name for _, name in pairs]
            concepts = [numbers.setdefault(key, len(numbers)) for key, _ in pairs]
            # Small segments are merged, so that there are few however often terms are added.
            while len(segments) > 1 and len(segments[-1].names) <= 2 * len(texts):
                last = segments.pop()
                texts = last.names.tolist() + texts
                concepts = last.concepts.tolist() + concepts
            if texts:
                learned = model.rarity, model.encoder
                segments.append(
                    build_segment(
                        texts,
                        np.array(concepts, np.int32),
                        inducer,
                        model.seed,
                        learned,
                        of_documents=model.scoring.of_documents,
                    )[0]
                )
                self._content = segments, list(numbers)

    def search(
        self, queries: Iterable[Any], n: int = 10, min_score: float | None = None, *, spelling: float | None = None
    ) -> list[list[Hit]]:
        """For each query, up to `n` concepts that score at least `min_score`, best first. An exact name scores 1.

        `spelling`, from 0 to 1, is the share of the score that goes to shared letters.
        """
        if isinstance(queries, str):
            raise InputError(f"This takes a list of queries. Write [{queries[:40]!r}].")
        if n < 1 or not 0 <= (spelling or 0) <= 1:
            raise InputError(f"n is {n} and spelling is {spelling}. Give n of 1 or more, and spelling from 0 to 1.")
        texts = [text_of(query, place).strip() for place, query in enumerate(items_of(queries, "queries"))]
        self._inducer()
        scoring = self._model.scoring
        if spelling is not None:
            scoring = replace(scoring, spelling=spelling, code_spelling=spelling)
        check_lengths(texts)
        batches = batches_by_size(texts, _QUERIES, _QUERIES_SIZE)
        found = (hits for batch in batches for hits in self._search(batch, n, scoring))
        return [[hit for hit in hits if min_score is None or hit.score >= min_score] for hits in found]

    def _search(self, texts: list[str], n: int, scoring: Scoring) -> Iterable[list[Hit]]:
        inducer = self._inducer()
        (segments, ids) = self._content
        model = self._model
        names = list(map(read_name, texts))
        vocabularies = [segment.words for segment in segments]
        words = dict.fromkeys(word for name in names for word in name.words)
        fresh = [word for word in words if not any(known.find(word) >= 0 for known in vocabularies)]
        if fresh:
            vocabularies.append(Words.of(fresh, inducer, model.rarity))
        found = letters.weigh(letters.features(names, of_documents=scoring.of_documents), model.rarity)
        vectors = model.encoder(name_means(texts, names, vocabularies, inducer), found)
        senses = inducer.fit.senses
        opposed = antonyms() if senses is not None and senses.english else {}
        forms = list({form for name in names for form in name.forms})
        unknown = set(compress(forms, ~inducer.fit.speller.dictionary.has(keys_of(forms))))
        for i, (text, name) in enumerate(zip(texts, names, strict=True)):
            query = _Query(text, name, vectors[i], found if len(texts) == 1 else found[[i]], opposed, unknown)
            best: dict[int, tuple[str, float]] = {}
            count = max(_SHORTLIST, 2 * n)
            total = max(len(segment.names) for segment in segments)
            while True:  # a concept with many names may fill the shortlist
                for concept, term, score in sorted(
                    (item for segment in segments for item in query.scored(segment, count, scoring)),
                    key=lambda x: -x[2],
                ):
                    best.setdefault(concept, (term, score))
                if len(best) >= n or count >= total or not name.forms:
                    break
                best = {}
                count = 4 * count
            yield [Hit(ids[concept], *match) for concept, match in best.items()][:n]

    def _inducer(self) -> Inducer:
        """The embedder's, after making sure that the names were encoded with it."""
        if self._embedder.describe() != self._model.embedder:
            with _ADDING:
                if self._embedder.describe() != self._model.embedder:
                    self._rebuild()
        return self._embedder.inducer

    def _rebuild(self) -> None:
        warnings.warn(
            "This index comes from another fit, release or settings, and is rebuilt. Save it to spare that next time.",
            stacklevel=4,
        )
        segments, ids = self._content
        named = (zip(segment.concepts.tolist(), segment.names.tolist(), strict=True) for segment in segments)
        pairs = dict.fromkeys((ids[concept], name) for part in named for concept, name in part)
        built = self.build(self._embedder, list(pairs), self._model.seed)
        self._content = built._content
        self._model = built._model


@dataclass(frozen=True)
class _Query:
    text: str
    name: Name
    vector: Array
    letters: sparse.csr_array
    antonyms: Mapping[str, frozenset[str]]
    unknown: Container[str]  # those of its forms that no dictionary has

    def scored(self, segment: Segment, count: int, scoring: Scoring) -> Iterable[tuple[int, str, float]]:
        """The concept, the text and the score of about `count` names."""
        for place in segment.exact.find_all(hashes([fold(self.text)]))[1].tolist():
            term = segment.names[place]
            yield segment.concepts.item(place), term, _EXACT if term == self.text else _SAME_BUT_CASE
        if not self.name.forms:
            return
        in_detail = not scoring.of_documents and len(self.text) <= LONGEST
        short, pull = self._by_initials(segment, scoring) if in_detail else (np.zeros(0, dtype=int), 0.0)
        places, meaning, spelling = segment.candidates(self.vector, self.letters, count, short)
        share = scoring.letters_share(self.name)
        scores = (1 - share) * meaning + share * spelling
        if len(short):
            at = places.searchsorted(short)
            scores[at] += pull * (1 - scores[at])
        (kept,), _ = top([scores[None]], count)
        places = places[kept]
        terms = segment.names.take(places)
        scores = (
            self._in_detail(terms, scores[kept], np.isin(places, short) if len(short) else False, scoring)
            if in_detail
            else scores[kept]
        )
        scores = (scores * _INEXACT).clip(max=_INEXACT)
        yield from zip(segment.concepts[places].tolist(), terms, scores.tolist(), strict=True)

    def _in_detail(self, terms: list[str], scores: Array, by_initials: Array | bool, scoring: Scoring) -> Array:
        """The scores after numbers, signs, opposites, slips and cut words are compared."""
        own = cut_words(self.text)
        terms = [term[:LONGEST] for term in terms]
        names = list(map(read_name, terms))
        factors = np.where(by_initials, 1, scoring.details(self.name, names, self.antonyms))
        scores -= np.abs(scores) * (1 - factors)
        for i, (term, name) in enumerate(zip(terms, names, strict=True)):
            if own and name.forms == self.name.forms:
                scores[i] = 1  # its full stop ends the query, and cuts no word
            elif scoring.slip and has_one_slip(self.name, name, self.unknown):
                scores[i] = max(scores[i], scoring.slip + (1 - scoring.slip) * scores[i] / 2)
            elif (cut := cut_words(term) | own) and (agreed := agreement(self.name, name, cut)):
                scores[i] = max(scores[i], scoring.cut_word * agreed**2 + (1 - scoring.cut_word) * scores[i])
        return scores

    def _by_initials(self, segment: Segment, scoring: Scoring) -> tuple[Array, float]:
        """The names that the query is the initials of, or that are its own; and how far that moves their scores."""
        if segment.initials:
            own = as_initials(self.text)
            if own:
                return np.unique(segment.initials.find_all(hashes([own]))[1]), scoring.initials
        options = initials_of(self.text)
        if not options:
            return np.zeros(0, dtype=int), 0.0
        places = segment.exact.find_all(hashes([*options, *(".".join(option) + "." for option in options)]))[1]
        by_chance = len(segment.names) / 20 ** len(options[-1])  # a large catalogue has nearly any short one
        found = [place for place in places.tolist() if as_initials(segment.names[place])]
        return np.unique(np.array(found, dtype=int)), scoring.initials / (1 + by_chance)
