"""How a language writes its letters: the form under which its dictionary compares words, and the way back."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from spacy_oov.util.languages import unmarked
from spacy_oov.util.text import cased_like, regular

_FINAL_SIGMA = re.compile(r"σ\b")
_TONOS = "\u0301"
_SECOND_TONOS = re.compile(f"({_TONOS}.*){_TONOS}")  # an enclitic puts it on the word before: "ικανοποίησή μας"
_DOTS_IN_LOWER_CASE = str.maketrans("Iİ", "ıi")
_DOTS_IN_CAPITALS = str.maketrans("i", "İ")


@dataclass(frozen=True)
class Orthography:
    """These are facts, as wordfreq applies them to its keys."""

    normalizes: bool = True  # composes accents, and drops invisible characters and vowel points
    dotless_i: bool = False
    variants: str = ""  # a pair: letters as some fonts and keyboards have them, and as the dictionary has them
    has_tonos: bool = False  # Greek's accent, which words in capitals do without

    def lower(self, word: str) -> str:
        """As the dictionary lists it. Unlike `fold`, this keeps "ß" and "ς".

        >>> Orthography(dotless_i=True).lower("Işık"), Orthography(variants="ş ș").lower("Peşte")
        ('ışık', 'pește')
        """
        if not self.normalizes or (word.isascii() and not self.dotless_i):
            return word.lower()
        word = unmarked(regular(word))
        word = (word.translate(_DOTS_IN_LOWER_CASE) if self.dotless_i else word).lower()
        if self.variants:
            word = word.translate(str.maketrans(*self.variants.split()))
        if self.has_tonos:
            word = unicodedata.normalize("NFC", _SECOND_TONOS.sub(r"\1", unicodedata.normalize("NFD", word)))
        return word

    def spelling(self, form: str) -> str:
        """Of a folded word that the dictionary lacks.

        >>> Orthography().spelling("προδιαγραφέσ")
        'προδιαγραφές'
        """
        return form if form.isascii() else _FINAL_SIGMA.sub("ς", unicodedata.normalize("NFC", form))

    def can_check(self, word: str) -> bool:
        """Not if it has vowel points, which a correction would lose, or is in capitals that hide its accents."""
        return word.isascii() or (unmarked(word) == word and not (self.has_tonos and word.isupper()))

    def cased_like(self, word: str, model: str) -> str:
        """
        >>> Orthography(dotless_i=True).cased_like("istanbul", "İstanbol")
        'İstanbul'
        """
        if self.dotless_i and model[:1].isupper():
            capitals = len(word) if model.isupper() else 1
            word = word[:capitals].translate(_DOTS_IN_CAPITALS) + word[capitals:]
        return cased_like(word, model)

    def habits_of(self, text: str) -> Callable[[str], str]:
        """What gives a word its accents and variant letters as `text` has them.

        >>> Orthography(variants="şţ șț").habits_of("Am prins şi un peşet")("pește")
        'peşte'
        """
        composed = unicodedata.normalize("NFC", text)
        variants, listed = (letters + letters.upper() for letters in self.variants.partition(" ")[::2])
        letters = {} if set(variants).isdisjoint(composed) else str.maketrans(listed, variants)
        return lambda word: unicodedata.normalize("NFC" if composed == text else "NFD", word.translate(letters))
