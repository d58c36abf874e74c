"""The options that reach over several tokens: a join, a space in the wrong place, a contraction."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence

from rapidfuzz.distance import OSA

from spacy_oov.spelling.correction.edits import Kind, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.words import LISTED, Cues, Option, Word
from spacy_oov.spelling.dictionary import keys_of
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.text import is_letters

APOSTROPHES = "'’"
_TOO_COMMON_TO_JOIN = -9.0  # a log probability. Two such words side by side are never one
_SURE = 0.98
_BARE = str.maketrans("", "", APOSTROPHES)


def spanning_options(text: Tokens, words: Sequence[Word], lookups: Lookups) -> Iterator[tuple[int, Option]]:
    """Each with a token that it is an option for."""
    vocabulary = lookups.vocabulary
    places = lookups.vocabulary.known.places
    contractions = vocabulary.language.contracted
    clitics = vocabulary.language.clitics
    for i, (left, right) in enumerate(zip(words, [*words[1:], *words[-1:]], strict=True)):
        if left.is_plain and right.is_plain and not _may_join(left, right, places):
            continue
        following = text.words[i + 1] if i + 1 < len(words) else " "
        if following in clitics or (not left.is_word and text.words[i][0].isalpha()):
            yield from _contracted(text, i, contractions, lookups)
        if following[0] in "-\r\n":
            yield from _across_lines(text, i, vocabulary)
        elif not text.spaced[i] or (left.is_word and right.is_word and not _may_join(left, right, places)):
            continue
        elif following == following.lower() and is_letters(following) and is_letters(text.words[i]):
            if _may_join(left, right, places):
                yield from _for_either(i, left, right, Kind.JOIN, (left.form + right.form,), vocabulary, {})
            if not (left.is_word and right.is_word):
                yield from _moved_space(i, left, right, vocabulary)


def _may_join(left: Word, right: Word, places: Container[str]) -> bool:
    return min(left.log_prob, right.log_prob) < _TOO_COMMON_TO_JOIN and left.form + right.form in places


def _moved_space(i: int, left: Word, right: Word, vocabulary: Vocabulary) -> Iterator[tuple[int, Option]]:
    """By one letter, or to where it makes the likeliest two words."""
    joined = left.form + right.form
    size = len(left.form)
    places = vocabulary.known.places
    cuts = [at for at in range(1, len(joined)) if joined[:at] in places and joined[at:] in places]
    if not set(cuts) - {size}:
        return
    (likeliest,) = vocabulary.known.cuts([joined])
    for at in sorted({size - 1, size + 1, *map(len, likeliest[:1])} - {size}):
        if at in cuts:
            cues = {"space: moved far": abs(at - size) > 1}
            yield from _for_either(i, left, right, Kind.RESPACING, (joined[:at], joined[at:]), vocabulary, cues)


def _for_either(
    i: int,
    left: Word,
    right: Word,
    kind: Kind,
    forms: tuple[str, ...],
    vocabulary: Vocabulary,
    cues: Mapping[str, float],
) -> Iterator[tuple[int, Option]]:
    """It competes with the other options of each token that is no word."""
    meant = _listed(forms, vocabulary)
    if meant:
        if not left.is_word or right.is_word:
            yield i, Option(kind, meant, {**cues, **_other_cues(right)}, after=1)
        if not right.is_word:
            yield i + 1, Option(kind, meant, {**cues, **_other_cues(left)}, before=1)


def _other_cues(other: Word) -> dict[str, float]:
    return {
        "other token: is a word": other.is_word,
        "other token: frequency": other.log_prob,
        "other token: one letter": len(other.form) == 1,
        "other token: length": math.log(max(len(other.form), 1)),
        "other token: usage": other.cues.get("typed: usage", 0.0),
        "other token: jargon": other.cues.get("typed: jargon", 0.0),
    }


def _listed(forms: tuple[str, ...], vocabulary: Vocabulary) -> tuple[str, ...]:
    """The known words as they are spelt, if the dictionary or the user has them all."""
    known = vocabulary.known
    dictionary = vocabulary.dictionary
    spelt = tuple(known.spelt(known.places[form]) for form in forms)
    if not len(dictionary.words) or known.own_forms.issuperset(forms):
        return spelt
    return spelt if dictionary.has(vocabulary.keys_of(spelt)).all() else ()


def _across_lines(text: Tokens, i: int, vocabulary: Vocabulary) -> Iterator[tuple[int, Option]]:
    """A word that a hyphen and a line break have cut. The hyphen may be a token or not."""
    words = text.words
    gap = i + 1 if words[i].endswith("-") else i + 2
    if gap + 1 < len(words) and words[gap - 1].endswith("-") and words[gap].isspace() and words[gap].count("\n") == 1:
        form = words[i].removesuffix("-").lower()
        rest = words[gap + 1]
        if form.isalpha() and rest.islower() and form + rest in vocabulary.known.places:
            meant = _listed((form + rest,), vocabulary)
            yield from [(i, Option(Kind.JOIN, meant, {"across lines": True}, after=gap + 1 - i))] if meant else ()


def _contracted(
    text: Tokens, i: int, contractions: dict[str, tuple[str, ...]], lookups: Lookups
) -> Iterator[tuple[int, Option]]:
    """As in "does'nt", "do|nt", "hav|n't", "doesn t"."""
    if not contractions or not text.words[i][0].isalpha():
        return
    for size in range(1, min(2, len(text.words) - i) + 1):
        typed = "".join(text.words[i : i + size]).lower().replace("’", "'")
        letters = typed.translate(_BARE)
        is_spaced = size > 1 and text.spaced[i]
        if typed == "".join(contractions.get(letters, ())):
            continue
        if letters in contractions:
            found = [contractions[letters]]
        elif letters.endswith("nt") and letters != typed:
            found = [pair for key, pair in contractions.items() if key[-1] == "t" and OSA.distance(letters, key) == 1]
        else:
            continue
        if size > 1 and text.words[i + 1][0].isupper():
            continue
        if not is_spaced and lookups.vocabulary.dictionary.has(keys_of([typed])).item():
            continue
        if not all(map(lookups.keeps_row, text.words[i : i + size])):
            for pair in found:
                cues: Cues = {
                    "edits": letters not in contractions,
                    "spaced": is_spaced,
                    "same start": typed[0] == pair[0][0],
                }
                # Only its apostrophe is out of place.
                if letters in contractions and letters != typed and not is_spaced:
                    cues |= {LISTED: True, "speller: chance": _SURE}
                yield i, Option(Kind.CONTRACTION, pair, cues, after=size - 1)
