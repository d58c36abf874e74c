"""What the corrector is told about words: a language's vocabulary, and whatever a fit adds to that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy_oov.spelling.protected import Protected
from spacy_oov.spelling.respellings import Searched
from spacy_oov.spelling.vocabulary import Vocabulary


class Verdict(NamedTuple):
    """What a fit's speller and lexicons say of a word on its own."""

    options: Sequence[tuple[str, float]] = ()  # the words that it may be meant as, with their chances
    split: float = 0.0  # the chance that it is several words
    in_lexicon: bool = False  # in any form
    is_listed: bool = False  # just as it is written
    is_listed_typo: bool = False  # one of the user's dictionaries says so
    searched: Searched = Searched(None, None)


@dataclass
class Lookups:
    vocabulary: Vocabulary
    protected: Protected
    own_forms: frozenset[str] = frozenset()  # the words of the user's own terms, folded
    heeds_speller: bool = False  # do the verdicts come with a speller's chances?
    keeps_row: Callable[[str], bool] = lambda word: False  # has the word a row that the user has not opened to change?
    is_on: bool = True  # the `sources` setting can turn corrections off
    cache: dict[str, Any] = field(default_factory=dict)  # the corrector's own, by word
