"""The token attributes that come with `oov_vectors`."""

from spacy.attrs import LEMMA, LOWER, NORM
from spacy.tokens import Token

from spacy_oov.induction.answers import NOTHING, TABLE, Answer
from spacy_oov.pipeline.vectors import ExpandedVectors

_KEYS = {LOWER: "lower", NORM: "norm", LEMMA: "lemma"}  # what a table may be keyed by, besides the text


def answer_of(token: Token) -> Answer:
    table = token.vocab.vectors
    key = getattr(token, _KEYS.get(getattr(table, "attr", None), "orth"))
    if isinstance(table, ExpandedVectors):
        return table.embedder.answer(key)
    return TABLE if key in table else NOTHING


def _source(token: Token) -> str | None:
    return answer_of(token).source


def _confidence(token: Token) -> float:
    return answer_of(token).confidence


def _correction(token: Token) -> str | None:
    return answer_of(token).correction


_GETTERS = {"oov_source": _source, "oov_confidence": _confidence, "oov_correction": _correction}
ATTRIBUTES = [f"token._.{name}" for name in _GETTERS]
for _name, _getter in _GETTERS.items():
    Token.set_extension(_name, getter=_getter, force=True)
