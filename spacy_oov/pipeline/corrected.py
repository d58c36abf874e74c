"""A text with its corrections put in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.attrs import LEMMA, LOWER, NORM
from spacy.tokens import Doc, Span, Token

from spacy_oov.induction.answers import NOTHING, TABLE, Answer
from spacy_oov.pipeline import overlay
from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.respacing import run_together
from spacy_oov.util.text import cased_like

_KEYS = {LOWER: "lower", NORM: "norm", LEMMA: "lemma"}  # what a table may be keyed by, besides the text


class Change(NamedTuple):
    start: int  # in the document's characters
    end: int
    text: str
    correction: str
    confidence: float


def answer_of(token: Token) -> Answer:
    """The word's own, with what `oov_context` chose for it in this document."""
    table = token.vocab.vectors
    key = getattr(token, _KEYS.get(getattr(table, "attr", None), "orth"))
    if not isinstance(table, ExpandedVectors):
        return TABLE if key in table else NOTHING
    table.fill()
    answer, entry = table.embedder.answer(key), overlay.entry_of(token)
    if "correction" in entry:
        return answer._replace(correction=entry["correction"], confidence=entry["confidence"], parts=())
    if answer.parts:
        return answer._replace(parts=run_together(token.text, answer, table.embedder.inducer.fit))
    return answer


def changes(text: Span | Doc) -> Iterator[Change]:
    """In order. A cut word is joined only if `text` holds all of it."""
    for token in text:
        answer, (size, words) = answer_of(token), overlay.entry_of(token).get("respaced", (len(token), None))
        meant, end = words or answer.correction or " ".join(answer.parts), token.idx + size
        if not meant or not size or _is_tag(token) or end > text[-1].idx + len(text[-1]):
            continue
        if (written := token.doc.char_span(token.idx, end)) is not None:
            confidence = answer.split if answer.parts else answer.confidence
            yield Change(token.idx, end, written.text, cased_like(meant, token.text), confidence)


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


def _is_tag(token: Token) -> bool:
    """The tokenizer cuts "#" off a hashtag."""
    return token.i > 0 and token.nbor(-1).text in ("#", "@") and not token.nbor(-1).whitespace_
