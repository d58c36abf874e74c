"""A document's tokens as the corrector reads them, and its edits."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from spacy_oov.answering import Answerer, Known
from spacy_oov.spelling.correction import scorer
from spacy_oov.spelling.correction.edits import Decisions, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.words import Glance
from spacy_oov.text.abbreviations import definitions


def tokens_of(doc: Doc) -> Tokens:
    columns: Any = doc.to_array(["ORTH", "SPACY"])
    orths, spaced = columns.reshape(-1, 2).T.tolist()
    strings = doc.vocab.strings
    return Tokens([strings[key] for key in orths], spaced)


def decide(texts: Sequence[Tokens], corrector: Answerer | Lookups, known: Known | None = None) -> list[Decisions]:
    """By an embedder, or by a language's words alone. An abbreviation that a text defines is no typo there."""
    if isinstance(corrector, Lookups):
        decided = scorer.decide(texts, Glance(texts, corrector).words(), corrector)
    else:
        decided = corrector.decide(texts, known)
    for text, (edits, _) in zip(texts, decided, strict=True):
        if edits:
            defined = {short for short, _, _ in definitions(text.text)}
            edits[:] = [edit for edit in edits if text.words[edit.first] not in defined]
    return decided
