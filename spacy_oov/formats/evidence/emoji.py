"""The words of an emoji's Unicode name."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import SYMBOL, pieces
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot

_SYMBOLS = re.compile(SYMBOL)
# Words that describe the glyph and not what it shows.
_TYPOGRAPHIC = frozenset(
    "and black emoji face fitzpatrick for heavy in indicator letter modifier of on regional sign symbol the type "
    "white with".split()
)


@dataclass(frozen=True)
class EmojiV1(Evidence):
    name = "emoji"
    slots = (Slot("emoji name", prior=1.1, learned=False),)

    def estimate(self, batch: Batch) -> list[Estimate]:
        named = [
            (owner, word)
            for owner, form in enumerate(batch.forms)
            if not form.isascii()
            for symbol in _SYMBOLS.findall(form)[:4]
            for word in pieces(unicodedata.name(symbol, "").lower())
            if word not in _TYPOGRAPHIC and word.isalpha() and len(word) > 1
        ]
        if not named:
            return []
        owners = np.array([owner for owner, _ in named])
        asked, entries = batch.table_words(owners, hashes([word for _, word in named]))
        answered, vectors, _ = batch.space.means(owners[asked], entries, np.ones(len(asked)))
        return [Estimate(answered, vectors, {})]
