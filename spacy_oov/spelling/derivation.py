"""A known word with a prefix or an ending is a word, and no correction may turn a word into its opposite."""

from collections.abc import Container
from typing import NamedTuple

from spacy_oov.spelling.language import Language

_SHORTEST_STEM = 4
_SURE_STEM = 6  # letters; a shorter one is often there by chance, as in "inter-sting"
_SURE_SIZE = 9  # of a prefix and its stem
_NEGATED_BY_A_LETTER = 6  # letters; before a shorter word, "a" is a slip more often than a negation
_OPENING = 3  # letters


class Derivation(NamedTuple):
    """The longest known word that a form holds after a prefix, and before an ending. "" if there is none."""

    after_prefix: str
    before_ending: str


def derivation(form: str, known: Container[str], language: Language) -> Derivation:
    """
    >>> from spacy_oov.spelling.language import language_of
    >>> derivation("nonmutating", {"mutating", "nonmutate"}, language_of("en"))
    Derivation(after_prefix='mutating', before_ending='nonmutate')
    """
    prefixes, endings = language.affixes
    after = before = ""
    for size in range(min(len(form) - _SHORTEST_STEM, 7), 1, -1):
        if form[:size] in prefixes:
            stem = form[size:].lstrip("-")
            if stem in known:
                after = stem
        if form[-size:] in endings:
            before = next((stem for stem in (form[:-size], form[:-size] + "e") if stem in known), before)
    return Derivation(after, before)


def may_correct(typed: str, meant: str, parts: Derivation, language: Language) -> bool:
    """The joint of a derived word may still be misspelt: "accidently"."""
    if len(parts.after_prefix) >= _SURE_STEM and len(typed) >= _SURE_SIZE:
        prefix = typed.removesuffix(parts.after_prefix)
        if not (meant.startswith(prefix[:-1]) and meant.endswith(parts.after_prefix[1:])):
            return False
    stem = parts.before_ending
    if len(stem) > _SURE_STEM and (meant == stem or not meant.startswith(stem[:-1])):
        return False
    return not _reverses(typed, meant, language) and not _reverses(meant, typed, language)


def _reverses(one: str, other: str, language: Language) -> bool:
    """Is `other` the word `one` with a negation before it, or with the opposite of its prefix?"""
    if other.endswith(one):
        prefix = other.removesuffix(one).rstrip("-")
        if prefix in language.negations:
            shortest = language.shortest_negated if len(prefix) > 1 else _NEGATED_BY_A_LETTER
            if len(one) >= shortest:
                return True
    if language.any_opening_negates and _gains_an_opening(one, other):
        return True
    if not one.startswith(language.opposed_prefixes):
        return False
    return any(one.startswith(left) and other.startswith(right) for left, right in map(str.split, language.opposites))


def _gains_an_opening(one: str, other: str) -> bool:
    """A doubled first letter is none.

    >>> _gains_an_opening("legal", "ilegais"), _gains_an_opening("legal", "llegal")
    (True, False)
    """
    start = one[:_OPENING]
    if other.startswith((start, one[0] + start)):
        return False
    return any(other.startswith(start, size) for size in range(1, _OPENING + 1))
