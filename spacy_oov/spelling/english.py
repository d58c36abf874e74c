"""The shipped English words. `experiments/building/english_words.py` and `word_pairs.py` make them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

import numpy as np

from spacy_oov.files.storage import Format
from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.morphology import Morphology
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array

WORDS_FILE = DATA / "english.words"
WORD_PAIRS_FILE = DATA / "word_pairs.npz"

V = TypeVar("V", bound=Vocabulary)


@dataclass(frozen=True)
class EnglishWords:
    dictionary: Dictionary
    foreign: Array
    morphology: Morphology
    name_letters: LetterModel


FORMAT = Format("word list", EnglishWords, "Reinstall spacy-oov.")


@cache
def english_words() -> EnglishWords:
    return _recoded(FORMAT.loads(WORDS_FILE.read_bytes(), WORDS_FILE), _from_gaps)


def words_file_content(words: EnglishWords) -> bytes:
    return FORMAT.dumps(_recoded(words, as_gaps))


@cache
def english_pairs() -> WordPairs:
    with np.load(WORD_PAIRS_FILE, allow_pickle=False) as stored:
        return WordPairs(_from_gaps(stored["gaps"]), stored["information"])


def with_english_words(vocabulary: V) -> V:
    """With the release's lists in the place of its own."""
    return replace(vocabulary, **vars(english_words()), word_pairs=english_pairs())


def as_gaps(keys: Array) -> Array:
    """(4, keys): the bytes of the gaps between sorted 32-bit keys, which take half the room in a wheel."""
    return np.diff(keys, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()


def _from_gaps(gaps: Array) -> Array:
    return gaps.T.copy().view("<u4").cumsum(dtype=np.uint32)


def _recoded(words: EnglishWords, code: Callable[[Array], Array]) -> EnglishWords:
    old = words.dictionary
    dictionary = replace(old, words=code(old.words), usage=replace(old.usage, keys=code(old.usage.keys)))
    return replace(words, dictionary=dictionary, foreign=code(words.foreign))
