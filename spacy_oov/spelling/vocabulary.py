"""A language's words, and how people misspell them. It needs no table."""

from dataclasses import dataclass

from spacy_oov.spelling.candidates import Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import HashIndex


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
