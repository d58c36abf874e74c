"""Cut long labelled documents at their sentences, so that a network's step stays small."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from spacy.tokens import Doc, Span

from spacy_oov.text.sentences import pieces_of
from spacy_oov.training.reading.records import SPANS_KEY, Labelled, Mark

_LONG = 1_500  # characters
_PIECE = 600


def pieces(example: Labelled) -> Iterator[Labelled]:
    """No entity is cut. A parsed document is cut only where its own sentences end."""
    if len(example.text) <= _LONG:
        yield example
        return
    marks = sorted(example.marks or ())
    tokens = _tokens(example)
    unbroken = [*(mark[:2] for mark in marks), *tokens]
    if example.doc is not None and example.doc.has_annotation("DEP"):
        unbroken += [(sentence.start_char, sentence.end_char) for sentence in example.doc.sents]
    edges = list(pieces_of(example.text, _PIECE, unbroken))
    mark_places = _places([mark.start for mark in marks], edges)
    token_places = _places([start for start, _ in tokens], edges)
    unknown = sorted(example.unknown)
    docs = _docs(example, token_places)
    for (start, end), own, words, doc in zip(edges, mark_places, token_places, docs, strict=True):
        piece = replace(example, text=example.text[start:end], whole=example.text, doc=doc)
        piece.unknown = [(max(a - start, 0), b - start) for a, b in unknown if a < end and start < b]
        if example.marks is not None:
            piece.marks = [Mark(a - start, b - start, label) for a, b, label in marks[own]]
        if example.words is not None:
            piece.words = example.words[words]
            piece.tags = example.tags and example.tags[words]
            piece.text = " ".join(piece.words)
        if piece.text.strip():
            yield piece


def _tokens(example: Labelled) -> list[tuple[int, int]]:
    """Their characters, if the example brings its own."""
    if example.doc is not None:
        return [(token.idx, token.idx + len(token) + len(token.whitespace_)) for token in example.doc]
    starts = accumulate((len(word) + 1 for word in example.words or ()), initial=0)
    return list(pairwise(starts))


def _places(starts: list[int], edges: list[tuple[int, int]]) -> list[slice]:
    """Per piece: which of the sorted `starts` lie in it. The last takes any that lie beyond the text."""
    firsts = [bisect_left(starts, start) for start, _ in edges[1:]]
    return [slice(first, end) for first, end in pairwise([0, *firsts, len(starts)])]


def _docs(example: Labelled, places: list[slice]) -> Iterator[Doc | None]:
    doc = example.doc
    if doc is None:
        yield from (None for _ in places)
        return
    columns: list[Any] = ["TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]
    columns += ["HEAD", "DEP"] if doc.has_annotation("DEP") else []
    array = doc.to_array(columns)
    for place in places:
        span = doc[place]
        piece = Doc(doc.vocab, [token.text for token in span], [bool(token.whitespace_) for token in span])
        piece.from_array(columns, array[place])  # type: ignore[arg-type]
        if SPANS_KEY in doc.spans:
            inside = (own for own in doc.spans[SPANS_KEY] if span.start <= own.start < span.end)
            piece.spans[SPANS_KEY] = [Span(piece, a.start - span.start, a.end - span.start, a.label) for a in inside]
        yield piece
