"""Tokenize any text that a user may bring."""

import re

from spacy.language import Language
from spacy.tokens import Doc

_LONG_RUN = re.compile(r"(?<!\S)(\S{300,})")


def make_doc(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, for a text of any length, in linear time.

    spaCy's tokenizer takes quadratic time on a long run of marks, so such a run becomes one token as it stands.
    """
    pieces = _LONG_RUN.split(text)
    if len(pieces) == 1 or nlp.lang in ("ja", "ko", "th", "zh"):  # their tokenizers expect no spaces
        return nlp.tokenizer(text)
    docs = [Doc(nlp.vocab, [piece], [False]) if i % 2 else nlp.tokenizer(piece) for i, piece in enumerate(pieces)]
    return Doc.from_docs([doc for doc in docs if len(doc)], ensure_whitespace=False)
