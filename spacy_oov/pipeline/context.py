"""The `oov_context` pipeline component: vectors that depend on the document."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_oov.embedder import Embedder
from spacy_oov.errors import OOVError
from spacy_oov.pipeline import overlay
from spacy_oov.pipeline.component import MOST_DOCS
from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.abbreviations import definitions
from spacy_oov.text.contexts import is_doubtful, lean_on_contexts, neighbours
from spacy_oov.text.phrases import known_phrases
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.text import fold

_BREAK = "\n"  # between documents, so that no phrase runs from one into the next


@Language.factory(
    "oov_context",
    assigns=["token._.oov_long_form", "token._.oov_vector", "span._.oov_vector", "doc._.oov_vector"],
    default_config={"weighted": True},
)
def make_oov_context(nlp: Language, name: str, weighted: bool) -> "OOVContext":
    return OOVContext(name, weighted=weighted)


class OOVContext(Pipe):
    """Reads each document for its abbreviations, its phrases, and the contexts of its little-known words."""

    def __init__(self, name: str = "oov_context", *, weighted: bool = True) -> None:
        self.name, self.weighted = name, weighted

    def __call__(self, doc: Doc) -> Doc:
        self._read([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = MOST_DOCS) -> Iterator[Doc]:
        for docs in minibatch(stream, min(batch_size, MOST_DOCS)):
            try:
                self._read(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _read(self, docs: Sequence[Doc]) -> None:
        annotate(docs, weighted=self.weighted)
        for doc in docs:
            overlay.set_hooks(doc)


class _Text:
    """A document's tokens as plain values."""

    def __init__(self, doc: Doc, attr: int) -> None:
        columns, strings = doc.to_array([attr, "ORTH", "IDX", "SPACY"]).reshape(len(doc), 4), doc.vocab.strings
        self.doc, self.keys, self.spaced = doc, columns[:, 0].tolist(), columns[:, 3].astype(bool)
        self.words: list[str] = [strings[key] for key in columns[:, 1].tolist()]
        self.starts: list[int] = columns[:, 2].tolist()
        self.text = "".join(word + " " * space for word, space in zip(self.words, self.spaced.tolist(), strict=True))

    def end_of(self, token: int) -> int:
        return self.starts[token] + len(self.words[token])


def annotate(docs: Sequence[Doc], *, weighted: bool) -> None:
    """Write the documents' overlays."""
    docs = [doc for doc in docs if len(doc)]
    if not docs:
        return
    if not isinstance(table := docs[0].vocab.vectors, ExpandedVectors):
        raise OOVError("oov_context needs oov_vectors. Call nlp.add_pipe('oov_vectors') first.")
    texts = [_Text(doc, table.attr) for doc in docs]
    for doc in docs:
        overlay.clear(doc)
        overlay.put(doc, overlay.HEADER, 0, [overlay.VERSION, weighted])
    _mark_phrases(texts, table.embedder)
    _lean_on_contexts(texts, table.embedder)
    for text in texts:
        _mark_abbreviations(text, table.embedder)


def _mark_phrases(texts: Sequence[_Text], embedder: Embedder) -> None:
    forms = [fold(word) for text in texts for word in (*text.words, _BREAK)]
    spaced = np.concatenate([np.append(text.spaced, True) for text in texts])
    firsts = np.cumsum([0, *(len(text.words) + 1 for text in texts)]).tolist()
    places, phrases = [], []
    for first, end, underscored in known_phrases(forms, spaced, embedder.inducer.guesser):
        which = bisect_right(firsts, first) - 1
        text = texts[which]
        start, stop = text.starts[first - firsts[which]], text.end_of(end - 1 - firsts[which])
        places.append((text.doc, start, stop - start))
        phrases.append(re.sub("[ -]", "_", text.text[start:stop]) if underscored else text.text[start:stop])
    for (doc, start, size), vector in zip(places, embedder.batch(phrases), strict=True):
        if vector.any():
            overlay.put(doc, overlay.PHRASE, start, [size, vector])


def _lean_on_contexts(texts: Sequence[_Text], embedder: Embedder) -> None:
    guesser, rows = embedder.inducer.guesser, embedder.vectors.key2row
    missing = list({key for text in texts for key in text.keys if key not in rows})
    answers = dict(zip(missing, embedder.answers(missing), strict=True))
    doubtful = {key for key, answer in answers.items() if is_doubtful(answer, guesser.fit.tuning)}
    mentions: dict[tuple[int, int], list[int]] = {}
    for which, text in enumerate(texts):
        for i, key in enumerate(text.keys):
            if key in doubtful and any(map(str.isalpha, text.words[i])):
                mentions.setdefault((which, key), []).append(i)
    numbers: dict[int, int] = {}
    contexts = [
        [numbers.setdefault(key, len(numbers)) for key in neighbours(texts[which].keys, places, doubtful)]
        for (which, _), places in mentions.items()
    ]
    if not numbers:
        return
    own, around = [answers[key] for _, key in mentions], list(numbers)
    vectors = lean_on_contexts(own, contexts, embedder.batch(around), embedder.weights(around), guesser)
    for ((which, _), places), vector in zip(mentions.items(), vectors, strict=True):
        for i in places:
            overlay.put(texts[which].doc, overlay.WORD, texts[which].starts[i], [len(texts[which].words[i]), vector])


def _mark_abbreviations(text: _Text, embedder: Embedder) -> None:
    """An abbreviation that is defined twice has the latest meaning, and the first one before any definition."""
    defined: dict[str, list[tuple[int, int, Array]]] = {}
    for short, start, end in definitions(text.text):
        span = text.doc[bisect_right(text.starts, start) - 1 : bisect_left(text.starts, end)]
        vector = (
            unit(np.asarray(overlay.mean_vector(span).tolist(), np.float32)) * embedder.inducer.fit.table_index.length
        )
        if vector.any():
            singular = short.removesuffix("s") if len(short) > 2 and not short[:-1].islower() else short
            defined.setdefault(singular, []).append((span.start_char, span.end_char, vector))
    if not defined:
        return
    # The tokenizer may cut a short form such as "IL-2" in three, and leaves the full stop on a final "A.".
    initials = {short[0] for short in defined}
    for first in (i for i, word in enumerate(text.words) if word[0] in initials):
        for end in range(min(first + 5, len(text.words)), first, -1):
            written = text.text[text.starts[first] : text.end_of(end - 1)]
            meanings = (
                defined.get(written)
                or defined.get(written.removesuffix("."))
                or (not written[:-1].islower() and len(written) > 2 and defined.get(written.removesuffix("s")))
            )
            if meanings:
                latest = max(bisect_right(meanings, text.starts[first] + 15, key=lambda item: item[0]) - 1, 0)
                start, stop, vector = meanings[latest]
                for i in range(first, end) if not start <= text.starts[first] < stop else ():
                    at = text.starts[i]
                    overlay.put(text.doc, overlay.WORD, at, [len(text.words[i]), vector])
                    overlay.put(text.doc, overlay.LONG_FORM, at, [start - at, stop - at])
                break
