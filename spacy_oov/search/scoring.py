"""The score of a name for a query: meaning and spelling, and then the details."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.search.names import Name
from spacy_oov.search.opposites import with_prefixes
from spacy_oov.util.arrays import Array


@dataclass(frozen=True)
class Scoring:
    """Tuned on catalogues' own synonyms. Each index stores its own."""

    spelling: float = 0.3  # the letters' share of the score, against the meaning's
    code_spelling: float = 0.75  # the same, for a query with a model number
    # The score is multiplied by 1 less each of these that applies.
    other_detail: float = 0.15  # each has a number, a sign or a letter that the other lacks
    other_number: float = 0.3  # in its place, if those are numbers
    missing_detail: float = 0.05  # only one has
    missing_code: float = 0.15  # they share no model number, though the query has one
    opposite: float = 0.15
    initials: float = 0.6  # how far a score moves towards 1 if one is the other's initials
    cut_word: float = 0.95  # the least score, if they are the same but for words that are cut short
    slip: float = 0.8  # the least, if they are the same but for a typo
    of_documents: bool = False  # whole words take the letters' place, and no detail counts

    def letters_share(self, query: Name) -> float:
        return self.code_spelling if query.codes else self.spelling

    def details(self, query: Name, names: Sequence[Name], antonyms: Mapping[str, frozenset[str]]) -> Array:
        """What each name's score is multiplied by."""
        said = with_prefixes(query.forms)
        factors = []
        opposed = [(word, antonyms[word] - said) for word in said if word in antonyms]
        for name in names:
            lacks = query.details - name.details
            adds = name.details - query.details
            factor = 1 - (self.other_detail if lacks and adds else self.missing_detail if lacks or adds else 0)
            if not query.codes and _has_number(lacks) and _has_number(adds):
                factor = 1 - self.other_number
            if query.codes:
                factor = 1.0 if _shares_code(query, name) and not _signs(lacks | adds) else factor - self.missing_code
                factor -= 0.01 * bool(lacks or adds)
            if opposed:
                own = with_prefixes(name.forms)
                if own:
                    factor *= 1 - self.opposite * any(word not in own and others & own for word, others in opposed)
            factors.append(factor)
        return np.array(factors)


def _has_number(details: frozenset[str]) -> bool:
    return any(detail[0].isdigit() for detail in details)


def _signs(details: frozenset[str]) -> bool:
    return not all(detail[0].isalnum() for detail in details)


def _shares_code(query: Name, name: Name) -> bool:
    """However it is hyphenated or spaced. One may go on where the other ends, as with a letter for the colour."""
    code = max(query.codes, key=len)
    written = "".join(name.forms)
    return code in written or any(
        code in other or (other in code and len(other) + 3 > len(code)) for other in name.codes
    )


# Once an encoder has learned from synonyms, its vectors hold much of the spelling too.
LEARNED = Scoring(spelling=0.15, code_spelling=0.35, missing_code=0.05)
# Between long texts, shared rare words say most. Meaning decides among those that share few.
DOCUMENTS = Scoring(spelling=0.8, code_spelling=0.8, of_documents=True)
_DOCUMENT_WORDS = 30


def are_documents(texts: Sequence[str]) -> bool:
    """Is most of their text in ones that are too long to be names?"""
    long = sum(len(text) for text in texts if len(text) > _DOCUMENT_WORDS and len(text.split()) > _DOCUMENT_WORDS)
    return 2 * long > sum(map(len, texts))
