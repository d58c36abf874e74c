"""The one search for the known words that a string may misspell, with the cues to each error."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from spacy_oov.spelling.cues import error_cues
from spacy_oov.spelling.derivation import derivation, may_correct
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import STRETCH

Pair = tuple[int, int]  # a form's position, and a known word's place


def unstretched(form: str) -> str:
    """
    >>> unstretched("sooooo")
    'soo'
    """
    return STRETCH.sub(r"\1\1", form)


class Searched(NamedTuple):
    """What the speller found for a word, whether or not it took any of it up. None stands for no search."""

    shortlist: list[int] | None  # places among the known words
    cut: list[str] | None  # the likeliest known words in it


def search(
    forms: list[str], vocabulary: Vocabulary, floors: Array, least_score: float | None = None
) -> tuple[list[Pair], list[Pair]]:
    """The shortlist, and the one that it would be without `least_score`. Both are sorted by form.

    `floors` has, per form, the least log probability of a word that it may be meant as.
    """
    if not forms:
        return [], []
    squeezed = list(map(unstretched, forms))
    found = vocabulary.candidates.find(squeezed, vocabulary.known, vocabulary.language, floors, least_score)
    narrow, wide = (list(zip(asked.tolist(), places.tolist(), strict=True)) for asked, places in found)
    return narrow, wide


def respellings(forms: list[str], pairs: Iterable[Pair], vocabulary: Vocabulary) -> dict[Pair, dict[str, float]]:
    """The cues of those `pairs` that neither change a word's stem nor reverse its meaning. They are sorted by form."""
    known = vocabulary.known
    language = vocabulary.language
    found = {}
    for at, group in groupby(pairs, key=itemgetter(0)):
        typed = unstretched(forms[at])
        parts = derivation(typed, known.places, language)
        shared = {
            "stretched": len(forms[at]) > len(typed),
            "after a prefix": min(len(parts.after_prefix), 8),
            "before an ending": min(len(parts.before_ending), 8),
        }
        for _, place in group:
            meant = known.forms[place]
            if meant != forms[at] and may_correct(typed, meant, parts, language):
                found[at, place] = edit_cues(typed, meant, vocabulary) | shared
    return found


def edit_cues(typed: str, meant: str, vocabulary: Vocabulary) -> dict[str, float]:
    costs = vocabulary.edit_model.cues(typed, meant) if vocabulary.edit_model else {}
    return error_cues(typed, meant, vocabulary.language) | costs
