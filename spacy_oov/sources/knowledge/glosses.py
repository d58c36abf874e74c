"""The content words of a definition."""

import re
import unicodedata
from collections.abc import Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_oov.util.languages import unmarked

# spaCy's list also holds words that carry a definition: "move to the side", "the top part".
_MEANINGFUL = (
    "amount back bottom call empty front full give go keep made make move name part put say see serious show "
    "side take third top whole two three four five six eight nine ten eleven twelve fifteen twenty forty fifty "
    "sixty hundred first last become alone"
)
_FORMULAIC = "especially usually e.g etc having relating used sometimes typically resembling characterized"
FUNCTION_WORDS = frozenset(STOP_WORDS - set(_MEANINGFUL.split()) | set(_FORMULAIC.split()))

_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_LATIN = re.compile(r"[A-Za-z0-9]+")
_LONGEST_WORD = 6  # characters
_FUNCTION_WORD = 2e-3  # a frequency


def words_of(definition: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", unmarked(definition)))


def is_content(word: str) -> bool:
    return len(word) > 1 and word.lower() not in FUNCTION_WORDS


def content_words(definition: str, lang: str = "en") -> list[str]:
    """
    >>> content_words("a small marsupial of Australia, usually striped")
    ['small', 'marsupial', 'Australia', 'striped']
    """
    if lang in ("ja", "zh"):
        return [word for run in words_of(definition) for word in _segmented(run, lang)]
    return [word for word in words_of(definition) if is_content(word)]


def _segmented(run: str, lang: str) -> Iterator[str]:
    """The content words of a language that is written without spaces: at each place, the longest listed word."""
    import wordfreq  # slow to import

    listed = wordfreq.get_frequency_dict(lang)
    start = 0
    while start < len(run):
        latin = _LATIN.match(run, start)
        if latin:
            word = latin[0]
        else:
            options = (run[start : start + size] for size in range(_LONGEST_WORD, 0, -1))
            word = next((option for option in options if option in listed), run[start])
        if listed.get(word, 0) < _FUNCTION_WORD and (is_content(word) or word >= "\u4e00"):
            yield word
        start += len(word)
