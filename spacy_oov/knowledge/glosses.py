"""The content words of a definition."""

import re
import unicodedata

from spacy.lang.en.stop_words import STOP_WORDS

# spaCy's list also holds words that carry a definition: "move to the side", "the top part".
_MEANINGFUL = (
    "amount back bottom call empty front full give go keep made make move name part put say see serious show "
    "side take third top whole two three four five six eight nine ten eleven twelve fifteen twenty forty fifty "
    "sixty hundred first last become alone"
)
_FORMULAIC = "especially usually e.g etc having relating used sometimes typically resembling characterized"
FUNCTION_WORDS = frozenset(STOP_WORDS - set(_MEANINGFUL.split()) | set(_FORMULAIC.split()))

_WORD = re.compile(r"\w+(?:[-.]\w+)*")


def words_of(definition: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", definition))


def is_content(word: str) -> bool:
    return len(word) > 1 and word.lower() not in FUNCTION_WORDS


def content_words(definition: str) -> list[str]:
    """
    >>> content_words("a small marsupial of Australia, usually striped")
    ['small', 'marsupial', 'Australia', 'striped']
    """
    return [word for word in words_of(definition) if is_content(word)]
