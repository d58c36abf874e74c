"""A text with its corrections put in."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.attrs import LEMMA, LOWER, NORM
from spacy.tokens import Doc, Span, Token

from spacy_oov.pipeline.context import overlay
from spacy_oov.pipeline.context.edits import edits_of
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.vectors.answers import NOTHING, TABLE, Answer

_KEYS = {LOWER: "lower", NORM: "norm", LEMMA: "lemma"}  # what a table may be keyed by, besides the text


class Change(NamedTuple):
    start: int  # in the document's characters
    end: int
    text: str
    correction: str
    confidence: float


def answer_of(token: Token) -> Answer:
    """The word's own, with what was decided for it in this document."""
    table = token.vocab.vectors
    key = getattr(token, _KEYS.get(getattr(table, "attr", None), "orth"))
    edit = edits_of(token.doc).by_token.get(token.i)
    if isinstance(table, ExpandedVectors):
        table.fill()
        answer = table.embedder.answer(key)
        if answer.correction and not edit:
            answer = answer.uncorrected(table.embedder.inducer.fit.tuning.doubtful_correction)
    else:
        answer = TABLE if key in table else NOTHING
    if edit and (meant := edit.words[token.i - edit.first]):
        return answer._replace(correction=meant, confidence=edit.chance)
    return answer._replace(correction=None, confidence=overlay.entry_of(token).get("confidence", answer.confidence))


def changes(text: Span | Doc) -> Iterator[Change]:
    """In order. An edit of several tokens is made only if `text` holds them all."""
    doc, start, stop = (text, 0, len(text)) if isinstance(text, Doc) else (text.doc, text.start, text.end)
    edits = edits_of(doc).edits
    for edit in edits[bisect_left(edits, (start,)) : bisect_left(edits, (stop,))]:
        if edit.end <= stop and (span := doc[edit.first : edit.end]).text != edit.text:
            yield Change(span.start_char, span.end_char, span.text, edit.text, edit.chance)


def corrected(text: Token | Span | Doc) -> str:
    text = text.doc[text.i : text.i + 1] if isinstance(text, Token) else text
    return with_changes(text, changes(text))


def with_changes(text: Span | Doc, made: Iterable[Change]) -> str:
    written, origin = text.text, text[0].idx if len(text) else 0
    pieces, reached = [], 0
    for change in made:
        pieces += [written[reached : change.start - origin], change.correction]
        reached = change.end - origin
    return "".join([*pieces, written[reached:]])
