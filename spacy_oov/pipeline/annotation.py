"""Write documents' overlays. The finding is done in `spacy_oov.text`, on plain strings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from spacy_oov.embedder import Embedder
from spacy_oov.errors import OOVError
from spacy_oov.induction.answers import Answer
from spacy_oov.pipeline import overlay
from spacy_oov.pipeline.hooks import mean_vectors
from spacy_oov.pipeline.overlay import Entry
from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.abbreviations import definitions
from spacy_oov.text.choosing import Choice, choose
from spacy_oov.text.contexts import is_doubtful, lean_on_contexts, neighbours
from spacy_oov.text.joins import cut_words
from spacy_oov.text.means import weighted_means
from spacy_oov.text.mentions import mentions
from spacy_oov.text.phrases import known_phrases
from spacy_oov.text.respacing import is_odd, respacings
from spacy_oov.text.weights import word_weights
from spacy_oov.util.arrays import unit
from spacy_oov.util.text import fold

_BREAK = "\n"  # between documents, so that no phrase runs from one into the next
_JOIN_CONFIDENCE = 0.85
_SETTLED = 0.9  # a correction that is this likely by the word alone keeps the word's own vector


class _Text:
    """A document's tokens as plain values."""

    def __init__(self, doc: Doc, attr: int) -> None:
        self.doc, strings = doc, doc.vocab.strings
        self.keys, orths, self.starts, self.spaced = doc.to_array([attr, "ORTH", "IDX", "SPACY"]).T.tolist()
        self.words: list[str] = [strings[key] for key in orths]
        self.text = "".join([word + " " * space for word, space in zip(self.words, self.spaced, strict=True)])
        self.settled: set[int] = set()  # the tokens whose reading has been chosen

    def end_of(self, token: int) -> int:
        return int(self.starts[token]) + len(self.words[token])

    def put(self, token: int, entry: Entry) -> None:
        overlay.put(self.doc, self.starts[token], self.words[token], entry)


def annotate(docs: Sequence[Doc], *, weighted: bool) -> None:
    if not (docs := [doc for doc in docs if len(doc)]):
        return
    if not isinstance(table := docs[0].vocab.vectors, ExpandedVectors):
        raise OOVError("oov_context needs oov_vectors. Call nlp.add_pipe('oov_vectors') first.")
    table.fill()
    texts, embedder = [_Text(doc, table.attr) for doc in docs], table.embedder
    for doc in docs:
        overlay.start(doc, weighted=weighted)
    keys = list({key for text in texts for key in text.keys})
    answers = dict(zip(keys, embedder.answers(keys), strict=True))
    if embedder.inducer.fit.correction_confidence and "features" in embedder.inducer.guesser.sources:
        _mark_spaces(texts, answers, embedder)
        _mark_spelling(texts, answers, embedder)
        _mark_gender_forms(texts, embedder)
    _mark_phrases(texts, embedder)
    _lean_on_contexts(texts, answers, embedder)
    for text in texts:
        _mark_abbreviations(text, table)


def _mark_spaces(texts: Sequence[_Text], answers: dict[int, Answer], embedder: Embedder) -> None:
    """Words that were cut or run together. The first token takes the weight of them all."""
    inducer, fit, found = embedder.inducer, embedder.inducer.fit, []
    assert fit.speller is not None
    known, spelt = (
        fit.speller.known,
        {key: word for text in texts for key, word in zip(text.keys, text.words, strict=True)},
    )
    odd = {key for key, word in spelt.items() if word.islower() and is_odd(word, answers[key], inducer)}
    for text in texts:
        joined = [
            (first, end, [word]) for first, end, word in cut_words(text.words, text.spaced, known, fit.word_pairs)
        ]
        taken = {i for first, end, _ in joined for i in range(first, end)}
        places = {i: answers[key] for i, key in enumerate(text.keys) if key in odd and i not in taken}
        if fit.word_pairs and places:
            others = respacings(text.words, text.spaced, places, known, fit.word_pairs)
            joined += [item for item in others if taken.isdisjoint((item.first, item.end - 1))]
        for first, end, words in joined:
            if not any(map(inducer.reader.is_protected, text.words[first:end])):
                text.settled.update(range(first, end))
                found.append((text, first, end, words))
    if not found:
        return
    meant = [word for *_, words in found for word in words]
    sizes, weights = [len(words) for *_, words in found], embedder.weights(meant)
    vectors = (
        unit(weighted_means(sizes, np.arange(len(meant)), weights, embedder.batch(meant))) * fit.table_index.length
    )
    totals = np.add.reduceat(weights, np.cumsum(sizes) - sizes).tolist()
    for (text, first, end, words), vector, weight in zip(found, vectors, totals, strict=True):
        entry = Entry(correction=words[0] if len(words) == 1 else None, confidence=_JOIN_CONFIDENCE, vector=vector)
        text.put(end - 1, entry | {"weight": 0.0, "respaced": (0, "")})
        text.put(
            first, entry | {"weight": weight, "respaced": (text.end_of(end - 1) - text.starts[first], " ".join(words))}
        )


def _mark_spelling(texts: Sequence[_Text], answers: dict[int, Answer], embedder: Embedder) -> None:
    inducer, doubted = embedder.inducer, {key for key, answer in answers.items() if answer.options}
    corrected: list[tuple[_Text, int, Entry]] = []
    kept: list[tuple[_Text, int]] = []
    for text in texts:
        open_ones = {i: answers[key] for i, key in enumerate(text.keys) if key in doubted and i not in text.settled}
        for i, choice in choose(text.words, open_ones, inducer).items():
            answer = answers[text.keys[i]]
            if i in text.settled or not (choice.correction or answer.correction):
                continue
            text.settled.add(i)
            if not choice.correction:
                kept.append((text, i))
            elif choice.correction == answer.correction and answer.options[0][1] > _SETTLED:
                text.put(i, _chosen(choice))
            else:
                corrected.append((text, i, _chosen(choice)))
    if meant := [entry["correction"] or "" for _, _, entry in corrected]:
        for (text, i, entry), vector, weight in zip(
            corrected, embedder.batch(meant), embedder.weights(meant), strict=True
        ):
            text.put(i, entry | {"vector": vector, "weight": float(weight)})
    if kept:
        found = inducer.as_written([text.words[i] for text, i in kept])
        weights = word_weights([text.words[i] for text, i in kept], found.confidences, inducer.guesser).tolist()
        for (text, i), vector, sure, weight in zip(
            kept, found.vectors, found.confidences.tolist(), weights, strict=True
        ):
            text.put(i, {"correction": None, "confidence": sure, "vector": vector, "weight": weight})


def _mark_gender_forms(texts: Sequence[_Text], embedder: Embedder) -> None:
    """The tokenizer cuts "Maler:innen" in three, and the last piece is a word of its own."""
    speller = embedder.inducer.fit.speller
    for text in texts if speller and speller.language.gender_form else ():
        for i in (i for i, word in enumerate(text.words[2:], 2) if word in ("in", "innen")):
            if speller and speller.language.gender_words(form := text.text[text.starts[i - 2] : text.end_of(i)]):
                text.put(i, {"vector": embedder.batch([form])[0], "weight": 0.0})


def _chosen(choice: Choice) -> Entry:
    return {"correction": choice.correction, "confidence": choice.confidence}


def _mark_phrases(texts: Sequence[_Text], embedder: Embedder) -> None:
    forms = [fold(word) for text in texts for word in (*text.words, _BREAK)]
    spaced = np.array([space for text in texts for space in (*text.spaced, True)], dtype=bool)
    firsts = np.cumsum([0, *(len(text.words) + 1 for text in texts)]).tolist()
    places, phrases = [], []
    for first, end, underscored in known_phrases(forms, spaced, embedder.inducer.guesser):
        which = bisect_right(firsts, first) - 1
        text, first, last = texts[which], first - firsts[which], end - 1 - firsts[which]
        written = text.text[text.starts[first] : text.end_of(last)]
        places.append((text, first, len(written), text.words[last]))
        phrases.append(re.sub("[ -]", "_", written) if underscored else written)
    for (text, first, size, last_word), vector in zip(places, embedder.batch(phrases), strict=True):
        if vector.any():
            text.put(first, {"phrase": (size, last_word, vector)})


def _lean_on_contexts(texts: Sequence[_Text], answers: dict[int, Answer], embedder: Embedder) -> None:
    guesser, rows = embedder.inducer.guesser, embedder.vectors.key2row
    doubtful = {key for key, answer in answers.items() if key not in rows and is_doubtful(answer, guesser.fit.tuning)}
    found: dict[tuple[int, int], list[int]] = {}
    for which, text in enumerate(texts):
        for i, key in enumerate(text.keys):
            if key in doubtful and i not in text.settled and any(map(str.isalpha, text.words[i])):
                found.setdefault((which, key), []).append(i)
    numbers: dict[int, int] = {}
    contexts = [
        [numbers.setdefault(key, len(numbers)) for key in neighbours(texts[which].keys, places, doubtful)]
        for (which, _), places in found.items()
    ]
    if not numbers:
        return
    own, around = [answers[key] for _, key in found], list(numbers)
    vectors = lean_on_contexts(own, contexts, embedder.batch(around), embedder.weights(around), guesser)
    for ((which, _), places), vector in zip(found.items(), vectors, strict=True):
        for i in places:
            texts[which].put(i, {"vector": vector})


def _mark_abbreviations(text: _Text, table: ExpandedVectors) -> None:
    if not (found := list(definitions(text.text))):
        return
    spans = [text.doc[bisect_right(text.starts, start) - 1 : bisect_left(text.starts, end)] for _, start, end in found]
    fit = table.embedder.inducer.fit
    vectors = unit(mean_vectors(spans, table)) * np.float32(fit.table_index.length)
    for first, end, which in mentions(text.text, text.words, text.starts, found, fit):
        span, vector = spans[which], vectors[which]
        for i in range(first, end) if vector.any() else ():
            place = span.start_char - text.starts[i], span.end_char - text.starts[i], span.text
            text.put(i, {"vector": vector, "weight": 1.0, "long_form": place})
            if i in text.settled:
                text.put(i, {"correction": None, "confidence": 1.0})
