"""A language's words, and how people misspell them. It needs no table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.spelling.candidates import Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.dictionary import Dictionary, keys_of
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.morphology import Morphology
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import HashIndex

_LAST_LATIN = "\u024f"


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    known: KnownWords
    language: Language
    candidates: Candidates
    letter_model: LetterModel
    dictionary: Dictionary
    foreign: Array  # sorted `short_hashes` of other languages' common words
    word_pairs: WordPairs
    chat: Chat
    accented: HashIndex | None = None  # a known word as it is typed without its special letters -> its place
    edit_model: EditModel | None = None
    morphology: Morphology | None = None
    name_letters: LetterModel | None = None  # as `letter_model`, of the names of people, places and products

    def keys_of(self, words: Sequence[str]) -> Array:
        """For looking them up in `dictionary`."""
        orthography = self.language.orthography
        if orthography.dotless_i:
            return keys_of(list(map(orthography.lower, words)))
        return keys_of([word if word.isascii() else orthography.lower(word) for word in words])

    def letter_cues(self, forms: Sequence[str]) -> dict[str, Array]:
        """Per form: how much it looks like a word, and how much more like a name."""
        sizes = np.array([len(form) + 1 for form in forms])
        total, least = self.letter_model.score(forms)
        cues = {"letters' likelihood": total / sizes, "least likely letter": least}
        if self.name_letters is not None:
            is_latin = np.array([form.isascii() or max(form) <= _LAST_LATIN for form in forms])
            total_as_name, least_as_name = self.name_letters.score(forms)
            cues["like a name"] = is_latin * (total_as_name - total) / sizes
            cues["least likely letter in a name"] = is_latin * (least_as_name - least)
        return cues
