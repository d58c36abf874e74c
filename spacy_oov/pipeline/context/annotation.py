"""Read documents for what changes their tokens' vectors. The finding is done in `spacy_oov.text`, on plain strings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX, ORTH, SPACY
from spacy.tokens import Doc

from spacy_oov.answering import Known
from spacy_oov.embedder import Embedder
from spacy_oov.errors import OOVError
from spacy_oov.pipeline.analysis.documents import assisted_analysis, attach
from spacy_oov.pipeline.analysis.tokens import decide
from spacy_oov.pipeline.context.means import BatchMeans, text_means
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.spelling.correction.edits import Edit, Kind, Tokens
from spacy_oov.text.abbreviations import definitions
from spacy_oov.text.analysis import Analysis, Phrase
from spacy_oov.text.mentions import mentions
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.contexts.document import Mentions
from spacy_oov.vectors.means import weighted_means

_BREAK = "\n"  # between documents, so that no phrase runs from one into the next
_SPACES = (Kind.SPLIT, Kind.JOIN, Kind.RESPACING)
_LETTERS = (Kind.RESPELLING, Kind.ACCENTS, Kind.CHAT, Kind.CONTRACTION)
_SETTLED = 0.9  # a correction that is this likely by the word alone keeps the word's own vector


class _Text:
    """A document's tokens as plain values, and its analysis in the making."""

    def __init__(self, doc: Doc, attr: int, strings: dict[int, str], weighted: bool) -> None:
        self.doc = doc
        columns: Any = doc.to_array([ORTH, IDX, SPACY])
        self.orths, self.starts, self.spaced = columns.reshape(-1, 3).T.tolist()
        self.keys: list[int] = self.orths if attr == ORTH else doc.to_array(attr).tolist()
        store = doc.vocab.strings
        self.words = [strings.get(key) or strings.setdefault(key, store[key]) for key in self.orths]
        self.tokens = Tokens(self.words, self.spaced)
        self.settled: set[int] = set()  # the tokens whose reading has been chosen
        self.analysis = Analysis(self.keys, weighted=weighted)
        self.put = self.analysis.put

    @cached_property
    def text(self) -> str:
        return self.tokens.text

    def end_of(self, token: int) -> int:
        return int(self.starts[token]) + len(self.words[token])


class _Wanted(NamedTuple):
    """Tokens that are read as other words than their own."""

    text: _Text
    first: int
    end: int
    words: list[str]


def annotate(docs: Sequence[Doc], *, weighted: bool) -> None:
    """Give the documents their analyses."""
    docs = [doc for doc in docs if len(doc)]
    if not docs:
        return
    table = expanded(docs[0].vocab.vectors)
    texts, known = _read(docs, table, weighted)
    means = BatchMeans([text.analysis for text in texts], table.embedder, known, weighted=weighted)
    if weighted and len(texts) > 1:  # far quicker for the batch than for each span when its vector is read
        table.embedder.weights(list({key for text in texts for key in text.keys}), known)
    for place, text in enumerate(texts):
        held = attach(text.doc, text.analysis, text.orths, text.words, text.starts)
        held.mean = partial(means.mean, place)


def analyse(docs: Sequence[Doc], *, weighted: bool) -> tuple[list[Analysis], Known]:
    """What `oov_context` would find in them, without the cost of storing it; and their words' answers."""
    texts, known = _read(docs, expanded(docs[0].vocab.vectors), weighted)
    return [text.analysis for text in texts], known


def expanded(table: object) -> ExpandedVectors:
    if not isinstance(table, ExpandedVectors):
        raise OOVError(
            "This needs induced vectors, but no oov_vectors component has run before it. With a trained component from "
            "another pipeline, take that one's too: nlp.add_pipe('oov_vectors', source=trained, first=True). Otherwise "
            "call nlp.add_pipe('oov_vectors', first=True), or list it in a config's [nlp] pipeline."
        )
    table.fill()
    return table


def _read(docs: Sequence[Doc], table: ExpandedVectors, weighted: bool) -> tuple[list[_Text], Known]:
    """The embedder is asked twice: for the tokens, and for what some of them are read as."""
    embedder = table.embedder
    strings: dict[int, str] = {}
    texts = [_Text(doc, table.attr, strings, weighted) for doc in docs]
    keys = list({key for text in texts for key in text.keys})
    answers = dict(zip(keys, embedder.answers(keys), strict=True))
    _decide_edits(texts, embedder, answers)

    respaced = list(_respaced(texts))
    respelt = list(_respelt(texts, answers))
    gendered = list(_gender_forms(texts, embedder))
    phrases = list(_phrases(texts, {word: fold(word) for word in (*strings.values(), _BREAK)}, embedder))
    others = list({word for item in (*respaced, *respelt, *gendered, *phrases) for word in item.words})
    known: Known = answers | dict(zip(others, embedder.answers(others), strict=True)) if others else answers

    _mark_spaces(respaced, embedder, known)
    _mark_spelling(respelt, embedder, known)
    _mark_kept(texts, embedder, answers)
    for (text, i, _, _), vector in _with_vectors(gendered, embedder, known):
        text.put(i, {"vector": vector, "weight": 0.0})
    for (text, first, end, _), vector in _with_vectors(phrases, embedder, known):
        if vector.any():
            text.analysis.phrases.append(Phrase(first, end, vector))
    _lean_on_contexts(texts, answers, embedder)
    bracketed = {word for word in strings.values() if "(" in word or "[" in word}
    for text in texts:
        if not bracketed.isdisjoint(text.words):
            _mark_abbreviations(text, embedder, known, weighted)
    return texts, known


def _decide_edits(texts: Sequence[_Text], embedder: Embedder, known: Known) -> None:
    """Unless `oov_assist` has just decided them."""
    undecided = []
    for text in texts:
        assisted = assisted_analysis(text.doc)
        if assisted is None:
            undecided.append(text)
        else:
            text.analysis.edits = assisted.edits
            text.analysis.kept = assisted.kept
    for text, decisions in zip(undecided, decide([text.tokens for text in undecided], embedder, known), strict=True):
        text.analysis.edits, text.analysis.kept = decisions


def _edits(texts: Sequence[_Text], kinds: tuple[Kind, ...]) -> Iterator[tuple[_Text, Edit]]:
    """Those of some kinds. Their tokens' reading is settled with that."""
    for text in texts:
        for edit in text.analysis.edits or ():
            if edit.kind in kinds:
                text.settled.update(range(edit.first, edit.end))
                yield text, edit


def _respaced(texts: Sequence[_Text]) -> Iterator[_Wanted]:
    """Words that were cut or run together."""
    for text, edit in _edits(texts, _SPACES):
        words = [edit.words[0]] if edit.kind == Kind.JOIN and edit.words[0] else edit.text.lower().split()
        yield _Wanted(text, edit.first, edit.end, words)


def _respelt(texts: Sequence[_Text], answers: dict[int, Answer]) -> Iterator[_Wanted]:
    for text, edit in _edits(texts, _LETTERS):
        for i, word in enumerate(edit.words, edit.first):
            answer = answers[text.keys[i]]
            if word and not (word == answer.correction and answer.options[0][1] > _SETTLED):
                yield _Wanted(text, i, i + 1, [word])


def _gender_forms(texts: Sequence[_Text], embedder: Embedder) -> Iterator[_Wanted]:
    """The tokenizer cuts "Maler:innen" in three, and the last piece is a word of its own."""
    language = embedder.language
    if not language.gender_form or not embedder.uses("features"):
        return
    for text in texts:
        for i in (i for i, word in enumerate(text.words[2:], 2) if word in ("in", "innen")):
            form = text.text[text.starts[i - 2] : text.end_of(i)]
            if language.gender_words(form):
                yield _Wanted(text, i, i + 1, [form])


def _phrases(texts: Sequence[_Text], folded: dict[str, str], embedder: Embedder) -> Iterator[_Wanted]:
    forms = [folded[word] for text in texts for word in (*text.words, _BREAK)]
    spaced = [space for text in texts for space in (*text.spaced, True)]
    firsts = [0, *accumulate(len(text.words) + 1 for text in texts)]
    for start, stop, is_underscored in embedder.phrases_in(forms, spaced):
        which = bisect_right(firsts, start) - 1
        text = texts[which]
        first = start - firsts[which]
        end = stop - firsts[which]
        written = text.text[text.starts[first] : text.end_of(end - 1)]
        yield _Wanted(text, first, end, [re.sub("[ -]", "_", written) if is_underscored else written])


def _with_vectors(found: Sequence[_Wanted], embedder: Embedder, known: Known) -> Iterator[tuple[_Wanted, Array]]:
    if found:
        yield from zip(found, embedder.batch([item.words[0] for item in found], known), strict=True)


def _mark_spaces(found: Sequence[_Wanted], embedder: Embedder, known: Known) -> None:
    """The first token takes the weight of them all."""
    if not found:
        return
    meant = [word for item in found for word in item.words]
    sizes = [len(item.words) for item in found]
    weights = embedder.weights(meant, known)
    means = weighted_means(sizes, np.arange(len(meant)), weights, embedder.batch(meant, known))
    totals = np.add.reduceat(weights, np.cumsum(sizes) - sizes).tolist()
    for (text, first, end, _), vector, weight in zip(found, unit(means) * embedder.length, totals, strict=True):
        text.put(end - 1, {"vector": vector, "weight": 0.0})
        text.put(first, {"vector": vector, "weight": weight})


def _mark_spelling(found: Sequence[_Wanted], embedder: Embedder, known: Known) -> None:
    if not found:
        return
    weights = embedder.weights([item.words[0] for item in found], known).tolist()
    for ((text, i, _, _), vector), weight in zip(_with_vectors(found, embedder, known), weights, strict=True):
        text.put(i, {"vector": vector, "weight": weight})


def _mark_kept(texts: Sequence[_Text], embedder: Embedder, answers: dict[int, Answer]) -> None:
    """Words that look misspelt alone, and are right here."""
    kept = [(text, i) for text in texts for i in text.analysis.kept or () if answers[text.keys[i]].correction]
    if not kept:
        return
    found, weights = embedder.as_written([text.words[i] for text, i in kept])
    for at, (text, i) in enumerate(kept):
        text.settled.add(i)
        text.put(i, {"confidence": found.confidences.item(at), "vector": found.vectors[at], "weight": weights.item(at)})


def _lean_on_contexts(texts: Sequence[_Text], answers: dict[int, Answer], embedder: Embedder) -> None:
    in_document = embedder.fit.in_document
    assert in_document is not None
    rows = embedder.vectors.key2row
    moving = {key for key, answer in answers.items() if key not in rows and in_document.moves(answer)}
    found: dict[tuple[_Text, str], list[int]] = {}
    for text in (text for text in texts if not moving.isdisjoint(text.keys)):
        for i, key in enumerate(text.keys):
            if key in moving and i not in text.settled and any(map(str.isalpha, text.words[i])):
                found.setdefault((text, in_document.word_of(text.words[i])), []).append(i)
    if not found:
        return

    def look_up(keys: list[int]) -> tuple[Array, Array]:
        return embedder.batch(keys, answers), embedder.weights(keys, answers)

    words = [Mentions(text.words[at[0]], answers[text.keys[at[0]]], text.keys, at) for (text, _), at in found.items()]
    vectors = in_document.vectors(words, moving, look_up, embedder.space)
    for ((text, _), places), vector in zip(found.items(), vectors, strict=True):
        for i in places:
            text.put(i, {"vector": vector})


def _mark_abbreviations(text: _Text, embedder: Embedder, known: Known, weighted: bool) -> None:
    found = list(definitions(text.text))
    if not found:
        return
    ranges = [(bisect_right(text.starts, start) - 1, bisect_left(text.starts, end)) for _, start, end in found]
    long_forms = [text.analysis.part(first, text.keys[first:end]) for first, end in ranges]
    vectors = unit(text_means(long_forms, embedder, known, weighted=weighted)) * np.float32(embedder.length)
    for first, end, which in mentions(
        text.text, text.words, text.starts, found, embedder.table_index, embedder.language
    ):
        span = text.doc[slice(*ranges[which])]
        for i in range(first, end) if vectors[which].any() else ():
            place = span.start_char - text.starts[i], span.end_char - text.starts[i], span.text
            text.put(i, {"vector": vectors[which], "weight": 1.0, "long_form": place})
