"""A text with its corrections put in."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_oov.pipeline.analysis.documents import with_edits


class Change(NamedTuple):
    start: int  # in the document's characters
    end: int
    text: str
    correction: str
    confidence: float


def changes(text: Span | Doc) -> Iterator[Change]:
    """In order. An edit of several tokens is made only if `text` holds them all."""
    doc, start, stop = (text, 0, len(text)) if isinstance(text, Doc) else (text.doc, text.start, text.end)
    edits = with_edits(text).edits or []
    for edit in edits[bisect_left(edits, (start,)) : bisect_left(edits, (stop,))]:
        if edit.end <= stop:
            span = doc[edit.first : edit.end]
            if span.text != edit.text:
                yield Change(span.start_char, span.end_char, span.text, edit.text, edit.chance)


def corrected(text: Token | Span | Doc) -> str:
    text = text.doc[text.i : text.i + 1] if isinstance(text, Token) else text
    return with_changes(text, changes(text))


def with_changes(text: Span | Doc, made: Iterable[Change]) -> str:
    written = text.text
    origin = text[0].idx if len(text) else 0
    pieces = []
    reached = 0
    for change in made:
        pieces += [written[reached : change.start - origin], change.correction]
        reached = change.end - origin
    return "".join([*pieces, written[reached:]])
