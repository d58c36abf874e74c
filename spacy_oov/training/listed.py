"""Labels from a list of terms: its matches, and the unlisted words that are as like the list as its own terms are.

Matches alone would teach that every unlisted name is no entity. So a word that is nearly as like them is left unknown.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from spacy.language import Language
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError
from spacy_oov.lists.candidates import Candidates, key_of
from spacy_oov.lists.term_lists import DEFAULT_LABEL, Listed
from spacy_oov.training.architectures.word_features import word_features
from spacy_oov.training.data import unannotated
from spacy_oov.training.reading.records import Labelled, Mark
from spacy_oov.util.arrays import Array

_LEAST_MATCHES = 20
_LEAST_TERMS = 3  # that match
_PENALTY = 500.0  # of the ridge regression
_SOURCES_SCALE = 0.1  # of what the recent pack and WordNet say of a word, beside its other features
_SURE = 45  # the percentile of the listed terms' own scores from which an unlisted one is labelled
_POSSIBLE = 20  # and from which it is unknown
_LONGEST_PHRASE = 3  # tokens
_EMPTY_SHARE = 1.5  # texts without an entity, for each that has one
_MOST_EXAMPLES = 50_000


@dataclass
class Matches:
    """Where the list matches."""

    spans: list[list[Span]] = field(default_factory=list)  # per text
    counts: Counter[int] = field(default_factory=Counter)  # by the place in the list

    def check(self, name: str) -> None:
        total = sum(map(len, self.spans))
        distinct = {span.text.lower() for spans in self.spans for span in spans}
        if total < _LEAST_MATCHES or len(distinct) < _LEAST_TERMS:
            raise InputError(
                f"{name} matches the texts {total:,} times, by {len(distinct):,} of its terms. It takes "
                f"{_LEAST_MATCHES} matches by {_LEAST_TERMS} terms. Add texts, or grow the list with `spacy-oov terms`."
            )


def find_matches(nlp: Language, listed: Sequence[Listed], docs: Sequence[Doc]) -> Matches:
    """In any case, except that a listed "NO" is not the word "no"."""
    phrases = PhraseMatcher(nlp.vocab, attr="LOWER")
    patterns = Matcher(nlp.vocab)
    for i, item in enumerate(listed):
        if item.tokens:
            patterns.add(str(i), [item.tokens])
        else:
            phrases.add(str(i), [nlp.make_doc(item.term)])
    matches = Matches()
    for doc in docs:
        try:
            found: list[Any] = [*phrases(doc, as_spans=True), *(patterns(doc, as_spans=True) if len(patterns) else ())]
        except ValueError as error:
            raise InputError("A pattern needs tags, lemmas or a parse. Use only the tokens' own letters.") from error
        found = [span for span in found if not _is_other_word(span, listed[int(span.label_)].term)]
        matches.counts.update(int(span.label_) for span in found)
        longest = filter_spans(found)
        labels = [listed[int(span.label_)].label or DEFAULT_LABEL for span in longest]
        matches.spans.append([Span(doc, s.start, s.end, label) for s, label in zip(longest, labels, strict=True)])
    return matches


def _is_other_word(span: Span, term: str) -> bool:
    return len(span) == 1 and span[0].is_stop and term != term.lower() and span.text != term


class _Likeness(NamedTuple):
    """Each field has an item per candidate."""

    labels: list[str]  # the one that it is most like
    is_sure: Array
    is_possible: Array


def labelled_by_list(
    nlp: Language, embedder: Embedder, listed: Sequence[Listed], examples: Sequence[Labelled], name: str, seed: int
) -> tuple[list[Labelled], Matches]:
    """The examples to learn from. What one of `examples` says itself wins over the list."""
    docs = [unannotated(example, nlp) for example in examples]
    matches = find_matches(nlp, listed, docs)
    matches.check(name)
    candidates = Candidates.read(embedder, ([token.text for token in doc] for doc in docs))
    features = _features(nlp, embedder, candidates)
    likeness = _likeness(candidates, features, [span for spans in matches.spans for span in spans])
    own: list[Labelled] = []
    guessed: list[Labelled] = []
    for example, doc, spans in zip(examples, docs, matches.spans, strict=True):
        marks, unknown = _annotation(doc, spans, candidates, likeness)
        if example.marks is None:
            guessed.append(replace(example, marks=marks, unknown=unknown))
        else:
            own.append(_filled(example, marks))
    rng = random.Random(seed)
    full = [example for example in guessed if example.marks]
    full = rng.sample(full, min(len(full), _MOST_EXAMPLES))
    empty = [example for example in guessed if not example.marks]
    return [*own, *full, *rng.sample(empty, min(len(empty), round(_EMPTY_SHARE * len(full))))], matches


def _features(nlp: Language, embedder: Embedder, candidates: Candidates) -> Array:
    """(candidates, features), centred."""
    keys = [nlp.vocab.strings.add(spelling) for spelling in candidates.spellings]
    beside_vector = word_features(embedder.unrevised(), keys)[:, candidates.vectors.shape[1] :]
    return np.hstack([candidates.features, _SOURCES_SCALE * (beside_vector - beside_vector.mean(axis=0))])


def _likeness(candidates: Candidates, features: Array, spans: Sequence[Span]) -> _Likeness:
    """By ridge regression to the labels. Each candidate's score is what it would get if it had been left out."""
    labels = sorted({span.label_ for span in spans})
    targets = np.zeros((len(features), len(labels)), dtype=np.float32)
    for text, label in {(span.text, span.label_) for span in spans}:
        place = candidates.find(text)
        if place is not None:
            targets[place, labels.index(label)] = 1
    # The commoner an unlisted word is, the less likely it is to have been forgotten.
    weights = np.where(targets.any(axis=1), 1, np.sqrt(candidates.mentions)).astype(np.float32)
    weighted = features * weights[:, None]
    gram = weighted.T @ features + _PENALTY * np.eye(features.shape[1], dtype=np.float32)
    solved = features @ linalg.inv(gram)
    leverages = (solved * weighted).sum(axis=1, keepdims=True)
    scores = (solved @ (features.T @ targets) - leverages * targets) / (1 - leverages)
    bars = np.full((2, len(labels)), np.inf)
    for i in np.flatnonzero(targets.sum(axis=0) >= _LEAST_TERMS).tolist():
        bars[:, i] = np.maximum(np.percentile(scores[targets[:, i] > 0, i], [_SURE, _POSSIBLE]), 1e-6)
    best = (scores / bars[0]).argmax(axis=1)
    return _Likeness(
        [labels[i] for i in best.tolist()], (scores >= bars[0]).any(axis=1), (scores >= bars[1]).any(axis=1)
    )


def _annotation(
    doc: Doc, matched: Sequence[Span], candidates: Candidates, likeness: _Likeness
) -> tuple[list[Mark], list[tuple[int, int]]]:
    """The entities, and the characters that are unknown."""
    taken = {token.i for span in matched for token in span}
    possible = {span: place for span, place in _candidates_in(doc, candidates) if likeness.is_possible[place]}
    free = filter_spans(span for span in possible if taken.isdisjoint(range(span.start, span.end)))
    taken |= {token.i for span in free for token in span}
    marks = [Mark(span.start_char, span.end_char, span.label_) for span in matched]
    unknown = []
    for span in free:
        stands_alone = span.start - 1 not in taken and span.end not in taken
        if stands_alone and likeness.is_sure[possible[span]]:
            marks.append(Mark(span.start_char, span.end_char, likeness.labels[possible[span]]))
        else:
            unknown.append((span.start_char, span.end_char))
    return sorted(marks), unknown


def _candidates_in(doc: Doc, candidates: Candidates) -> Iterator[tuple[Span, int]]:
    words = [token.text for token in doc]
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            place = (
                None
                if words[start].isspace() or words[end - 1].isspace()
                else candidates.find(" ".join(words[start:end]))
            )
            if place is not None:
                yield doc[start:end], place


def _filled(example: Labelled, marks: Sequence[Mark]) -> Labelled:
    """The list speaks only where the example's own annotation leaves it unknown."""
    own = example.marks or []
    added = [
        mark
        for mark in marks
        if any(start <= mark.start and mark.end <= end for start, end in example.unknown)
        and not any(other.start < mark.end and mark.start < other.end for other in own)
    ]
    return replace(example, marks=sorted([*own, *added])) if added else example


def new_entities(nlp: Language, texts: Sequence[str], listed: Sequence[Listed]) -> Counter[tuple[str, str]]:
    """The words and labels of the entities that `nlp` finds and the list lacks."""
    known = {key_of(item.term) for item in listed}
    labels = {item.label or DEFAULT_LABEL for item in listed}
    entities = (entity for doc in nlp.pipe(texts, batch_size=64) for entity in doc.ents)
    return Counter((e.text, e.label_) for e in entities if e.label_ in labels and key_of(e.text) not in known)
