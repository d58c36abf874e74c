"""Language tags and lemmas as wordnets write them."""

import re
from collections.abc import Container

# The Arabic and Hebrew vowel points, which dictionaries print and running text leaves out.
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670]")
_STRESS = re.compile("(?<=[аеёиоуыэюяіїєъАЕЁИОУЫЭЮЯІЇЄ])[\u0300\u0301]")  # likewise
_SERBO_CROATIAN = ("bs", "hr", "sr")  # Wiktionary files them as one
_GAPS = {"GAP!", "PSEUDOGAP!"}  # a concept for which the language has no word
_PARTICLE = re.compile(r"\+[的地]$")  # it makes a Chinese word an adjective or adverb, and is a token of its own
_SPACY = {"no": "nb", "fil": "tl", "als": "sq", "qcn": "zh"}  # the last two are Open Multilingual Wordnet's


def is_language(tag: str, lang: str) -> bool:
    """Is `tag` a name for the spaCy language `lang`? The multilingual "xx" takes any.

    >>> [is_language(*pair) for pair in [("eng", "en"), ("en_US", "en"), ("cmn-Hans", "zh"), ("fra", "en")]]
    [True, True, True, False]
    """
    import langcodes  # slow to import, and a start from the cache does not need it

    if tag.strip() in ("sh", "hbs") and lang in _SERBO_CROATIAN:
        return True
    if tag.strip() == lang:
        return True
    try:
        code = langcodes.Language.get(tag.strip()).prefer_macrolanguage().language or ""
    except ValueError:
        return False
    return lang in ("xx", code, _SPACY.get(code), _SPACY.get(tag))


def code_among(lang: str, codes: Container[str]) -> str | None:
    """What a library whose languages are `codes` calls the spaCy language `lang`.

    >>> code_among("hr", ["sh", "fil"]), code_among("tl", ["sh", "fil"]), code_among("xx", ["sh"])
    ('sh', 'fil', None)
    """
    others = ("sh", "hbs") if lang in _SERBO_CROATIAN else [code for code, own in _SPACY.items() if own == lang]
    return next((code for code in (lang, *others) if code in codes), None)


def unmarked(text: str) -> str:
    """Without the marks that only dictionaries print."""
    return text if text.isascii() else _STRESS.sub("", _POINTS.sub("", text))


def clean_lemma(lemma: str) -> str:
    """As it would stand in a text, or "" for a gap. OMW marks a word's joints with "+".

    >>> clean_lemma("ice_cream"), clean_lemma("koira+eläin"), clean_lemma("C++"), clean_lemma("GAP!")
    ('ice cream', 'koiraeläin', 'C++', '')
    >>> clean_lemma("国际+的")
    '国际'
    """
    lemma = lemma.strip()
    if lemma in _GAPS:
        return ""
    return re.sub(r"(?<=[^\W\d])\+(?=[^\W\d])", "", _PARTICLE.sub("", unmarked(lemma))).replace("_", " ")
