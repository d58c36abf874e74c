"""A name as the term index compares it: its words, and the details that tell near-twins apart."""

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from rapidfuzz.distance import OSA

from spacy_oov.search.numbers import NUMBER, in_digits, values_of
from spacy_oov.util.text import SYMBOL, fold, unaccented

LONGEST = 1_000  # characters; a longer name or query is compared by its words, and not in detail

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma
    tau upsilon phi chi psi omega""".split()
_GREEK = re.compile("(?<![α-ωά-ώΑ-Ω])[α-ωΑ-Ω]{1,2}(?![α-ωά-ώΑ-Ω])")  # not the letters of a Greek word
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 40)}
_SUBTYPE = re.compile(r"([IVX]+)([a-dA-D])|(i{2,3})([a-d])")  # "IIb"
_LINE_BREAK = re.compile(r"(?<=[^\W\d])[-\u2010\xad][^\S\n]*\n\s*(?=[a-zà-ÿ])|\xad")
_SIGN = r"(?<=[^\W_])(?:\++|#|[-−–](?![\w-]))(?!\w)|(?<=\()[-−+](?=\))|(?<!\S)[-−](?=\d)|[<>≤≥]=?"
_TOKEN = re.compile(rf"([^\W\d_]+)(?:['’]s\b)?|({NUMBER})|({_SIGN}|{SYMBOL})")
_SIGNS = {"−": "-", "–": "-", "≤": "<=", "≥": ">="}
_CODE = re.compile(r"[^\W_]+(?:[-/.][^\W_]+)*")
_AMOUNT = re.compile(r"\d+\.\d{1,3}[a-z]{0,3}|\d+(?:st|nd|rd|th)|\d*00(?:[a-z]{1,3})?")  # no model number
_SHORTEST_CODE = 4
_SHORTEST_MISSPELT = 6
_GREEK_SET = frozenset(_GREEK_NAMES)


class Name(NamedTuple):
    words: list[str]  # as they are written; an emoji is one too
    forms: list[str]  # folded: the words, numbers and signs in order
    details: frozenset[str]  # numbers, signs, single letters and Greek ones
    codes: list[str]  # model numbers, without their hyphens


def read_name(text: str) -> Name:
    """
    >>> name = read_name("Stage IV HER2+ IFNγ")
    >>> name.forms, sorted(name.details)
    (['stage', '4', 'her', '2', '+', 'ifn', 'gamma'], ['+', '2', '4', 'gamma'])
    """
    text = _LINE_BREAK.sub("", text) if "\n" in text or "\xad" in text else text
    if not text.isascii():
        text = _GREEK.sub(_spelt_out, unicodedata.normalize("NFKC", text))
    words: list[str] = []
    forms: list[str] = []
    details: list[str] = []
    for word, number, sign in _TOKEN.findall(in_digits(text)):
        form = word.lower() if word.isascii() else unaccented(fold(word))
        if not word:
            found = values_of(number) if number else [_SIGNS.get(sign, sign)]
            words += [sign] if sign >= "\u2300" else []
        elif form in _ROMAN and (forms or len(form) > 1):
            found = [_ROMAN[form]]
        elif len(form) < 6 and forms and (match := _SUBTYPE.fullmatch(word)) and form[:-1] in _ROMAN:
            found = [_ROMAN[match[0][:-1].lower()], form[-1]]
        else:
            words.append(word)
            forms.append(form)
            if form in _GREEK_SET or (len(form) == 1 and form.isascii() and word != "a"):
                details.append(form)
            continue
        forms += found
        details += found
    codes = [
        re.sub("[-/.]", "", code)
        for code in (_CODE.findall(fold(text)) if details else ())
        if not _AMOUNT.fullmatch(code)
    ]
    codes = [code for code in codes if len(code) >= _SHORTEST_CODE and not code.isalpha()]
    return Name(words, forms, frozenset(details), codes)


def has_one_slip(query: Name, name: Name, unknown: Container[str]) -> bool:
    """Is it the name, with one slip in a long word that is `unknown`? Such a word's vector may be far off.

    >>> has_one_slip(read_name("lopermide 2 mg"), read_name("Loperamide 2 mg"), {"lopermide"})
    True
    """
    if len(query.forms) != len(name.forms):
        return False
    differing = [(typed, own) for typed, own in zip(query.forms, name.forms, strict=True) if typed != own]
    if len(differing) != 1:
        return False
    ((typed, own),) = differing
    is_slip = len(own) >= _SHORTEST_MISSPELT and typed[0] == own[0] and OSA.distance(typed, own) == 1
    return is_slip and typed.isalpha() and typed in unknown


def _spelt_out(letters: re.Match[str]) -> str:
    is_followed = letters.string[letters.end() : letters.end() + 1].isalnum()
    return "".join(f" {_GREEK_NAMES[ord(letter) - ord('α')]}" for letter in letters[0].lower()) + (
        " " if is_followed else ""
    )
