"""Names that are written short: as initials, or with a word cut off."""

import re
from collections.abc import Container, Mapping

from spacy_oov.search.names import Name
from spacy_oov.util.text import fold

_WORD = re.compile(r"[^\W\d_]+(?:['’]s\b)?")
_SMALL = frozenset("of the and for in on at to de la du des der und et".split())
_DOTTED = re.compile(r"\b[^\W\d_]+(?=\.(?!\w\w\w\b))")
_VOWELLESS = re.compile(r"\b[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}\b")
_BY_CONSONANTS = 0.85  # of a word. Many words have the consonants of "stp", and it may be a name in its own right


def initials_of(text: str) -> list[str]:
    """With its small words and without them.

    >>> initials_of("United States of America"), initials_of("Oman")
    (['usoa', 'usa'], [])
    """
    words = _WORD.findall(fold(text[:200]))
    found = ("".join(word[0] for word in words if word not in skipped) for skipped in ((), _SMALL))
    return [initials for initials in dict.fromkeys(found) if 1 < len(initials) < 8]


def as_initials(text: str) -> str:
    """
    >>> as_initials("U.A.E."), as_initials("DoD"), as_initials("Cat")
    ('uae', 'dod', '')
    """
    letters = re.sub(r"\. ?|&", "", text)
    is_marked = sum(map(str.isupper, letters)) > max(len(letters) / 2, 1) or bool(re.fullmatch(r"(\w\.){2,}", text))
    return fold(letters) if letters.isalpha() and len(letters) < 8 and is_marked else ""


def cut_words(text: str) -> dict[str, float]:
    """Short ones without a vowel, and those before a full stop. Each with how far it counts as a word that it fits."""
    vowelless, dotted = (map(fold, pattern.findall(text[:200])) for pattern in (_VOWELLESS, _DOTTED))
    return dict.fromkeys(vowelless, _BY_CONSONANTS) | dict.fromkeys(dotted, 1.0)


def agreement(one: Name, other: Name, cut: Mapping[str, float]) -> float:
    """The share of their words that both have once the `cut` ones are written out, or 0 if none can be."""
    left, right = ([form for form in a.forms if form not in b.forms] for a, b in ((one, other), (other, one)))
    shared = len(one.forms) - len(left)
    matched: list[float] = []
    for form in left:
        found = next((f for f in right if _shortens(form, f, cut) or _shortens(f, form, cut)), None)
        if found:
            right.remove(found)
            matched.append(cut[min(form, found, key=len)])
    is_telling = matched and (shared or min(map(len, (*one.forms, *other.forms))) > 2 or len(matched) > 1)
    return (shared + sum(matched)) / (len(one.forms) + len(right)) if is_telling else 0.0


def _shortens(short: str, full: str, cut: Container[str]) -> bool:
    """By its end, as in "prof", or by its middle, as in "mgr" and "blvd"."""
    if short not in cut or short[0] != full[0] or len(short) >= len(full):
        return False
    letters = iter(full)
    return full.startswith(short) or (all(c in letters for c in short) and (short[-1] == full[-1] or len(short) > 2))
