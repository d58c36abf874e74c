"""A language's words as libraries list them: wordfreq knows how common they are, and simplemma all their forms."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from spacy_oov.util.languages import code_among

_NON_COMMERCIAL = {"la", "grc"}  # by simplemma's notices. A fit would hold them


def frequencies(lang: str) -> Mapping[str, float]:
    """Folded words with their share of running text, the commonest first. Empty if the language is not covered."""
    import wordfreq  # slow to import, and only fitting needs it

    code = code_among(lang, wordfreq.available_languages())
    return wordfreq.get_frequency_dict(code) if code else {}


def languages() -> list[str]:
    """Those that have frequencies."""
    import wordfreq

    return sorted(wordfreq.available_languages("small"))


def commonest(lang: str, count: int) -> list[str]:
    import wordfreq

    return list(islice(wordfreq.iter_wordlist(lang, "small"), count))


@lru_cache(maxsize=1)
def lemmas(lang: str) -> Mapping[str, str]:
    """Every form, as it is spelt, with its lemma. Empty if the language is not covered. Clear its cache after use."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = code_among(lang, set(SUPPORTED_LANGUAGES) - _NON_COMMERCIAL)
    return DefaultDictionaryFactory().get_dictionary(code) if code else {}
