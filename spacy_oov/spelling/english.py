"""The shipped English words. `experiments/english_words.py` and `word_pairs.py` make them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from spacy_oov.knowledge.pack import DATA
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array
from spacy_oov.util.storage import Format

WORDS_FILE, WORD_PAIRS_FILE = DATA / "english.words", DATA / "word_pairs.npz"


@dataclass(frozen=True)
class EnglishWords:
    dictionary: Dictionary
    foreign: Array


FORMAT = Format("word list", EnglishWords, "Reinstall spacy-oov.")


@cache
def english_words() -> EnglishWords:
    return FORMAT.loads(WORDS_FILE.read_bytes(), WORDS_FILE)


@cache
def english_pairs() -> WordPairs:
    with np.load(WORD_PAIRS_FILE, allow_pickle=False) as stored:
        return WordPairs(stored["keys"], stored["information"])
