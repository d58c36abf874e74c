"""The attributes that come with `oov_vectors` and `oov_context`."""

from spacy.tokens import Doc, Span, Token

from spacy_oov.pipeline.context import overlay
from spacy_oov.pipeline.context.corrected import answer_of, corrected
from spacy_oov.pipeline.context.hooks import mean_vector, token_vector


def _source(token: Token) -> str | None:
    return answer_of(token).source


def _confidence(token: Token) -> float:
    return answer_of(token).confidence


def _correction(token: Token) -> str | None:
    return answer_of(token).correction


def _long_form(token: Token) -> Span | None:
    if (place := overlay.entry_of(token).get("long_form")) is None:
        return None
    start, end = token.idx + place[0], token.idx + place[1]
    inside = start >= 0 and end <= token.doc[-1].idx + len(token.doc[-1])
    span = token.doc.char_span(start, end, alignment_mode="expand") if inside else None
    return span if span is not None and (place[2] or "") in span.text else None


_GETTERS = {
    "oov_source": _source,
    "oov_confidence": _confidence,
    "oov_correction": _correction,
    "oov_long_form": _long_form,
}
for _name, _getter in _GETTERS.items():
    Token.set_extension(_name, getter=_getter, force=True)
for _kind in (Token, Span, Doc):
    _kind.set_extension("oov_corrected", getter=corrected, force=True)
Token.set_extension("oov_vector", getter=token_vector, force=True)
Span.set_extension("oov_vector", getter=mean_vector, force=True)
Doc.set_extension("oov_vector", getter=mean_vector, force=True)
