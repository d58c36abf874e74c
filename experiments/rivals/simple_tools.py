"""The ten-line tools that a user would pick for each job instead of spacy-oov."""

from functools import cache
from importlib.resources import files

from spacy.tokens import Span, Token
from symspellpy import SymSpell, Verbosity


@cache
def _dictionary() -> SymSpell:
    dictionary = SymSpell(max_dictionary_edit_distance=2)
    with files("symspellpy").joinpath("frequency_dictionary_en_82_765.txt").open(encoding="utf-8-sig") as lines:
        for word, count in map(str.split, lines):
            dictionary.create_dictionary_entry(word, int(count))
    return dictionary


@cache
def spell_checked(word: str) -> str:
    """SymSpell's first suggestion for a word that its dictionary lacks."""
    if not word.isalpha() or word.lower() in _dictionary().words:
        return word
    return next((item.term for item in _dictionary().lookup(word.lower(), Verbosity.TOP)), word)


def split_by_frequency(tag: str) -> str:
    return str(_dictionary().word_segmentation(tag.lower(), max_edit_distance=0).corrected_string)


def words_before_bracket(mention: Token) -> Span | Token:
    """As many words as the abbreviation has letters, before the first bracket that it opens."""
    doc, size = mention.doc, sum(char.isalpha() for char in mention.text)
    brackets = [token.i for token in doc[:-1] if token.text == "(" and token.nbor().text == mention.text]
    return doc[max(brackets[0] - size, 0) : brackets[0]] if brackets and brackets[0] and size else mention
