"""Read documents for what changes their tokens' vectors. The finding is done in `spacy_oov.text`, on plain strings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import IDX, ORTH, SPACY
from spacy.tokens import Doc

from spacy_oov.embedder import Embedder
from spacy_oov.errors import OOVError
from spacy_oov.pipeline.context import edits as document_edits
from spacy_oov.pipeline.context import overlay
from spacy_oov.pipeline.context.means import BATCHES, BatchMeans, ReadText, text_means
from spacy_oov.pipeline.context.overlay import Entry
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.spelling.correction.edits import Decisions, Edit, Kind, Tokens
from spacy_oov.text.abbreviations import definitions
from spacy_oov.text.mentions import mentions
from spacy_oov.text.phrases import known_phrases
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.contexts.document import Mentions
from spacy_oov.vectors.means import weighted_means
from spacy_oov.vectors.weights import word_weights

_BREAK = "\n"  # between documents, so that no phrase runs from one into the next
_SPACES = (Kind.SPLIT, Kind.JOIN, Kind.RESPACING)
_LETTERS = (Kind.RESPELLING, Kind.ACCENTS, Kind.CHAT, Kind.CONTRACTION)
_SETTLED = 0.9  # a correction that is this likely by the word alone keeps the word's own vector


class _Text:
    """A document's tokens as plain values, and what is found of them."""

    def __init__(self, doc: Doc, attr: int, strings: dict[int, str]) -> None:
        self.doc, store = doc, doc.vocab.strings
        columns: Any = doc.to_array([ORTH, IDX, SPACY])
        orths, self.starts, self.spaced = columns.reshape(-1, 3).T.tolist()
        self.keys: list[int] = orths if attr == ORTH else doc.to_array(attr).tolist()
        self.words = [strings.get(key) or strings.setdefault(key, store[key]) for key in orths]
        self.tokens = Tokens(self.words, self.spaced)
        self.settled: set[int] = set()  # the tokens whose reading has been chosen
        self.entries: dict[int, Entry] = {}
        self.phrases: list[tuple[int, int, Array]] = []
        self.new_edits: list[Edit] | None = None  # unless `oov_assist` has made the list

    @cached_property
    def text(self) -> str:
        return self.tokens.text

    def end_of(self, token: int) -> int:
        return int(self.starts[token]) + len(self.words[token])

    def put(self, token: int, entry: Entry) -> None:
        self.entries.setdefault(token, {}).update(entry)

    def part(self, first: int, end: int) -> ReadText:
        entries = {i - first: self.entries[i] for i in range(first, end) if i in self.entries}
        phrases = [(a - first, b - first, vector) for a, b, vector in self.phrases if first <= a and b <= end]
        return ReadText(self.keys[first:end], entries, phrases)


def annotate(docs: Sequence[Doc], *, weighted: bool) -> None:
    """Write the documents' overlays and edits."""
    if not (docs := [doc for doc in docs if len(doc)]):
        return
    texts = _read(docs, table := expanded(docs[0].vocab.vectors), weighted)
    read = [ReadText(text.keys, text.entries, text.phrases) for text in texts]
    means = BatchMeans(read, table.embedder, weighted=weighted)
    if weighted and len(texts) > 1:  # far quicker for the batch than for each span when its vector is read
        table.embedder.weights(list({key for text in texts for key in text.keys}))
    for place, text in enumerate(texts):
        BATCHES[text.doc] = means, place
        overlay.start(text.doc, weighted=weighted)
        for first, end, vector in text.phrases:
            text.put(first, {"phrase": (text.end_of(end - 1) - text.starts[first], text.words[end - 1], vector)})
        for i, entry in text.entries.items():
            overlay.put(text.doc, text.starts[i], text.words[i], entry)
        if text.new_edits is not None:
            document_edits.store(text.doc, text.tokens, text.new_edits)


def read_texts(docs: Sequence[Doc], *, weighted: bool) -> list[ReadText]:
    """What `oov_context` would find in them, without the cost of writing overlays."""
    texts = _read(docs, expanded(docs[0].vocab.vectors), weighted)
    return [ReadText(text.keys, text.entries, text.phrases) for text in texts]


def expanded(table: object) -> ExpandedVectors:
    if not isinstance(table, ExpandedVectors):
        raise OOVError(
            "This needs induced vectors, but the pipeline has no oov_vectors component. Load it without excluding "
            "that, or call nlp.add_pipe('oov_vectors', first=True). In a config, list it in [nlp] pipeline."
        )
    table.fill()
    return table


def _read(docs: Sequence[Doc], table: ExpandedVectors, weighted: bool) -> list[_Text]:
    strings: dict[int, str] = {}
    texts, embedder = [_Text(doc, table.attr, strings) for doc in docs], table.embedder
    keys = list({key for text in texts for key in text.keys})
    answers = dict(zip(keys, embedder.answers(keys), strict=True))
    decided = list(zip(texts, _decisions(texts, embedder), strict=True))
    _mark_spaces([(text, edit) for text, (edits, _) in decided for edit in edits if edit.kind in _SPACES], embedder)
    _mark_spelling(
        [(t, edit) for t, (edits, _) in decided for edit in edits if edit.kind in _LETTERS], answers, embedder
    )
    _mark_kept([(t, i) for t, (_, kept) in decided for i in kept if answers[t.keys[i]].correction], embedder)
    if "features" in embedder.inducer.guesser.sources:
        _mark_gender_forms(texts, embedder)
    _mark_phrases(texts, {word: fold(word) for word in (*strings.values(), _BREAK)}, embedder)
    _lean_on_contexts(texts, answers, embedder)
    bracketed = {word for word in strings.values() if "(" in word or "[" in word}
    for text in (text for text in texts if not bracketed.isdisjoint(text.words)):
        _mark_abbreviations(text, embedder, weighted)
    return texts


def _decisions(texts: Sequence[_Text], embedder: Embedder) -> list[Decisions]:
    """Those that `oov_assist` has just made, or else new ones."""
    made = {}
    for text in texts:
        decisions, size = document_edits.DECIDED.get(text.doc, (None, 0))
        if decisions is not None and size == len(text.words):
            made[text] = decisions
    fresh = [text for text in texts if text not in made]
    decided = document_edits.decide([text.tokens for text in fresh], embedder.lookups)
    for text, decisions in zip(fresh, decided, strict=True):
        made[text], text.new_edits = decisions, decisions.edits
    return [made[text] for text in texts]


def _mark_spaces(found: Sequence[tuple[_Text, Edit]], embedder: Embedder) -> None:
    """Words that were cut or run together. The first token takes the weight of them all."""
    if not found:
        return
    phrases = [
        [edit.words[0]] if edit.kind == Kind.JOIN and edit.words[0] else edit.text.lower().split() for _, edit in found
    ]
    meant, sizes = [word for words in phrases for word in words], list(map(len, phrases))
    weights, length = embedder.weights(meant), embedder.inducer.fit.table_index.length
    vectors = unit(weighted_means(sizes, np.arange(len(meant)), weights, embedder.batch(meant))) * length
    totals = np.add.reduceat(weights, np.cumsum(sizes) - sizes).tolist()
    for (text, edit), vector, weight in zip(found, vectors, totals, strict=True):
        text.settled.update(range(edit.first, edit.end))
        text.put(edit.end - 1, {"vector": vector, "weight": 0.0})
        text.put(edit.first, {"vector": vector, "weight": weight})


def _mark_spelling(found: Sequence[tuple[_Text, Edit]], answers: dict[int, Answer], embedder: Embedder) -> None:
    places, meant = [], []
    for text, edit in found:
        for i, word in enumerate(edit.words, edit.first):
            text.settled.add(i)
            answer = answers[text.keys[i]]
            if word and not (word == answer.correction and answer.options[0][1] > _SETTLED):
                places.append((text, i))
                meant.append(word)
    if meant:
        for (text, i), vector, weight in zip(places, embedder.batch(meant), embedder.weights(meant), strict=True):
            text.put(i, {"vector": vector, "weight": float(weight)})


def _mark_kept(kept: Sequence[tuple[_Text, int]], embedder: Embedder) -> None:
    """Words that look misspelt alone, and are right here."""
    if not kept:
        return
    words = [text.words[i] for text, i in kept]
    found = embedder.inducer.as_written(words)
    weights = word_weights(words, found.confidences, embedder.inducer.guesser).tolist()
    for (text, i), vector, sure, weight in zip(kept, found.vectors, found.confidences.tolist(), weights, strict=True):
        text.settled.add(i)
        text.put(i, {"confidence": sure, "vector": vector, "weight": weight})


def _mark_gender_forms(texts: Sequence[_Text], embedder: Embedder) -> None:
    """The tokenizer cuts "Maler:innen" in three, and the last piece is a word of its own."""
    language = embedder.inducer.fit.speller.language
    for text in texts if language.gender_form else ():
        for i in (i for i, word in enumerate(text.words[2:], 2) if word in ("in", "innen")):
            if language.gender_words(form := text.text[text.starts[i - 2] : text.end_of(i)]):
                text.put(i, {"vector": embedder.batch([form])[0], "weight": 0.0})


def _mark_phrases(texts: Sequence[_Text], folded: dict[str, str], embedder: Embedder) -> None:
    forms = [folded[word] for text in texts for word in (*text.words, _BREAK)]
    spaced = [space for text in texts for space in (*text.spaced, True)]
    firsts = [0, *accumulate(len(text.words) + 1 for text in texts)]
    places, phrases = [], []
    for first, end, underscored in known_phrases(forms, spaced, embedder.inducer.guesser):
        which = bisect_right(firsts, first) - 1
        text, first, last = texts[which], first - firsts[which], end - 1 - firsts[which]
        written = text.text[text.starts[first] : text.end_of(last)]
        places.append((text, first, last + 1))
        phrases.append(re.sub("[ -]", "_", written) if underscored else written)
    if not phrases:
        return
    for (text, first, end), vector in zip(places, embedder.batch(phrases), strict=True):
        if vector.any():
            text.phrases.append((first, end, vector))


def _lean_on_contexts(texts: Sequence[_Text], answers: dict[int, Answer], embedder: Embedder) -> None:
    in_document, rows = embedder.inducer.fit.in_document, embedder.vectors.key2row
    assert in_document is not None
    moving = {key for key, answer in answers.items() if key not in rows and in_document.moves(answer)}
    found: dict[tuple[_Text, int], list[int]] = {}
    for text in (text for text in texts if not moving.isdisjoint(text.keys)):
        for i, key in enumerate(text.keys):
            if key in moving and i not in text.settled and any(map(str.isalpha, text.words[i])):
                found.setdefault((text, key), []).append(i)
    if not found:
        return
    words = [Mentions(text.words[at[0]], answers[key], text.keys, at) for (text, key), at in found.items()]
    space = embedder.inducer.space
    vectors = in_document.vectors(words, moving, lambda keys: (embedder.batch(keys), embedder.weights(keys)), space)
    for ((text, _), places), vector in zip(found.items(), vectors, strict=True):
        for i in places:
            text.put(i, {"vector": vector})


def _mark_abbreviations(text: _Text, embedder: Embedder, weighted: bool) -> None:
    if not (found := list(definitions(text.text))):
        return
    ranges = [(bisect_right(text.starts, start) - 1, bisect_left(text.starts, end)) for _, start, end in found]
    spans, fit = [text.doc[first:end] for first, end in ranges], embedder.inducer.fit
    vectors = text_means([text.part(*tokens) for tokens in ranges], embedder, weighted=weighted)
    vectors = unit(vectors) * np.float32(fit.table_index.length)
    for first, end, which in mentions(text.text, text.words, text.starts, found, fit):
        span, vector = spans[which], vectors[which]
        for i in range(first, end) if vector.any() else ():
            place = span.start_char - text.starts[i], span.end_char - text.starts[i], span.text
            text.put(i, {"vector": vector, "weight": 1.0, "long_form": place})
