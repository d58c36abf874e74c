"""The attributes that come with `oov_vectors` and `oov_context`."""

from spacy.attrs import LEMMA, LOWER, NORM
from spacy.tokens import Doc, Span, Token

from spacy_oov.pipeline.analysis.documents import entry_of, with_edits
from spacy_oov.pipeline.context.annotation import expanded
from spacy_oov.pipeline.context.corrected import corrected
from spacy_oov.pipeline.context.hooks import mean_vector, token_vector
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.vectors.answers import NOTHING, TABLE, Answer
from spacy_oov.vectors.confidence import overruled

_KEYS = {LOWER: "lower", NORM: "norm", LEMMA: "lemma"}  # what a table may be keyed by, besides the text


def _answer(token: Token) -> Answer:
    table = token.vocab.vectors
    key = getattr(token, _KEYS.get(getattr(table, "attr", None), "orth"))
    if isinstance(table, ExpandedVectors):
        table.fill()
        return table.embedder.answer(key)
    return TABLE if key in table else NOTHING


def _source(token: Token) -> str | None:
    return _answer(token).source


def _confidence(token: Token) -> float:
    own: float | None = entry_of(token).get("confidence")
    if own is not None:
        return own
    answer = _answer(token)
    if answer.correction and len(token.doc) > 1 and not _correction(token):
        return overruled(answer, expanded(token.vocab.vectors).embedder.fit.tuning)
    return answer.confidence


def _correction(token: Token) -> str | None:
    edit = with_edits(token).edit_at(token.i)
    return edit.words[token.i - edit.first] if edit else None


def _correction_chance(token: Token) -> float:
    edit = with_edits(token).edit_at(token.i)
    return edit.chance if edit and edit.words[token.i - edit.first] else 0.0


def _long_form(token: Token) -> Span | None:
    place = entry_of(token).get("long_form")
    if place is None:
        return None
    start, end = token.idx + place[0], token.idx + place[1]
    inside = start >= 0 and end <= token.doc[-1].idx + len(token.doc[-1])
    span = token.doc.char_span(start, end, alignment_mode="expand") if inside else None
    return span if span is not None and (place[2] or "") in span.text else None


_GETTERS = {
    "oov_source": _source,
    "oov_confidence": _confidence,
    "oov_correction": _correction,
    "oov_correction_chance": _correction_chance,
    "oov_long_form": _long_form,
}
for _name, _getter in _GETTERS.items():
    Token.set_extension(_name, getter=_getter, force=True)
for _kind in (Token, Span, Doc):
    _kind.set_extension("oov_corrected", getter=corrected, force=True)
Token.set_extension("oov_vector", getter=token_vector, force=True)
Span.set_extension("oov_vector", getter=mean_vector, force=True)
Doc.set_extension("oov_vector", getter=mean_vector, force=True)
