"""What scanning and copying from a PDF do to words."""

import unicodedata
from itertools import product

from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language

_SIZES = range(4, 25)
_SHORTEST_WITH_DIGIT = 5  # a shorter string is more likely a code
_MOST_FAULTS = 3
_RARE = -15.0  # a log probability; a rarer word counts only if a lexicon has it


def misreadings(form: str, language: Language) -> set[str]:
    """How a word may come out when letters merge or part, or a ligature is dropped.

    >>> from spacy_oov.spelling.language import language_of
    >>> sorted(misreadings("confirm", language_of("en")))
    ['confirrn', 'conrm']
    """
    changes = [*map(str.split, language.merged_letters), *([ligature, ""] for ligature in language.ligatures)]
    found = set()
    for right, wrong in (change for change in changes if change[0] in form):
        before, _, after = form.rpartition(right)
        found |= {form.replace(right, wrong), form.replace(right, wrong, 1), before + wrong + after}
    return found


def restored(word: str, known: KnownWords, language: Language) -> list[int]:
    """The places of the known words that `word` is, if its digits are letters and its stray marks are ligatures."""
    if len(word) not in _SIZES or word.isalpha() or not language.look_alikes:
        return []
    letters = "".join(filter(str.isalpha, word))
    faults = len(word) - len(letters)
    is_cased = letters.islower() or letters.istitle() or (letters.isupper() and len(word) > _SHORTEST_WITH_DIGIT + 1)
    if faults > _MOST_FAULTS or len(letters) <= faults or not is_cased:
        return []
    if word.isascii() and (len(word) < _SHORTEST_WITH_DIGIT or _is_numbered(word.lower(), known)):
        return []
    look_alikes = dict(map(str.split, language.look_alikes))
    options = [char if char.isalpha() else look_alikes.get(char, _as_ligature(char, language)) for char in word.lower()]
    places = [known.places[form] for form in map("".join, product(*options)) if form in known.places]
    return [place for place in places if known.in_lexicon[place] or known.log_probs[place] > _RARE]


def _is_numbered(form: str, known: KnownWords) -> bool:
    """Is it a word with a number beside it, as "mode1" may be?"""
    bare = form.strip("0123456789")
    return bare in known.places and bool(known.in_lexicon[known.places[bare]])


def _as_ligature(char: str, language: Language) -> list[str]:
    """A font's own code for a ligature shows as an accent, a private or control character, or the replacement mark."""
    is_stray = char == "\ufffd" or (char not in "^`´" and unicodedata.category(char) in ("Sk", "Co", "Cc"))
    return language.ligatures if is_stray and not char.isspace() else []
