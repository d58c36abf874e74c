"""The one search for the known words that a string may misspell, with the cues to each error."""

from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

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


def respellings(
    forms: list[str],
    vocabulary: Vocabulary,
    floors: Array,
    *,
    least_score: float | None = None,
    suggested: Collection[Pair] = (),
) -> dict[Pair, dict[str, float]]:
    """Sorted by form. `floors` has, per form, the least log probability of a word that it may be meant as.

    `suggested` pairs are added to those that the search finds. None may change a word's stem or reverse its meaning.
    """
    if not forms:
        return {}
    known, language = vocabulary.known, vocabulary.language
    squeezed = list(map(unstretched, forms))
    asked, places = vocabulary.candidates.find(squeezed, known, language, floors, least_score)
    pairs = list(zip(asked.tolist(), places.tolist(), strict=True))
    if suggested:
        pairs = sorted({*pairs, *suggested})
    found = {}
    for at, group in groupby(pairs, key=itemgetter(0)):
        typed = squeezed[at]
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
