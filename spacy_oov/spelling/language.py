"""What spelling needs to know of a language. A fit stores its own copy, so a change here reaches only new fits."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from spacy_oov.spelling.orthography import Orthography
from spacy_oov.util.arrays import Array
from spacy_oov.util.keyboard import QWERTY, neighbours

_SOUND_CODES = 0x250  # the Latin letters
_AS_TYPED = Orthography(normalizes=False)


@dataclass(frozen=True)
class Language:
    """A pair is written with a space between its two sides."""

    keyboard: list[str]  # its rows
    vowels: str
    unheard: str  # letters that a word's skeleton of consonants leaves out
    same_sounds: list[str]  # groups of consonants that it does not tell apart
    digraphs: list[str]  # pairs: two letters, and the one that they sound like
    by_ear: str  # a pair: letters, and what each is heard as. Every vowel is heard as "a"
    silent: str  # letters that are not heard
    plural: str  # the ending that makes a term or an abbreviation plural
    alphabet: int = 0x110000  # code points are compared modulo this
    prefixes: list[str] = field(default_factory=list)  # one of these and a known word make a word
    endings: list[str] = field(default_factory=list)  # as do a known word and one of these
    negations: list[str] = field(default_factory=list)  # prefixes that a correction may not add or drop
    opposites: list[str] = field(default_factory=list)  # pairs of prefixes that it may not swap
    gender_form: str = ""  # a pattern, whose first group is the noun's stem
    feminine: str = ""  # the ending that such a form stands for
    merged_letters: list[str] = field(default_factory=list)  # pairs: letters, and what a scan makes of them
    look_alikes: list[str] = field(default_factory=list)  # pairs: a digit, and the letters that a scan takes for it
    ligatures: list[str] = field(default_factory=list)  # a PDF may drop one, or put a mark in its place
    contractions: list[str] = field(default_factory=list)  # pairs: the two tokens that each is cut into
    orthography: Orthography = _AS_TYPED
    shortest_negated: int = 6  # letters of a word that `negations` hold for
    any_opening_negates: bool = False  # where we know too few of its negations, any short prefix may be one

    @cached_property
    def next_to(self) -> dict[str, str]:
        return neighbours(self.keyboard)

    @cached_property
    def contracted(self) -> dict[str, tuple[str, ...]]:
        """Each contraction by its letters alone."""
        return {re.sub(r"\W", "", pair): tuple(pair.split()) for pair in self.contractions}

    @cached_property
    def clitics(self) -> frozenset[str]:
        """The tokens that may end a contraction which is wrongly written."""
        endings = {ending.replace("'", "") for _, ending in self.contracted.values()}
        return frozenset([*endings, "t", "n't", "n’t"] if endings else [])

    @cached_property
    def affixes(self) -> tuple[frozenset[str], frozenset[str]]:
        return frozenset(self.prefixes), frozenset(self.endings)

    @cached_property
    def opposed_prefixes(self) -> tuple[str, ...]:
        """The first of each pair."""
        return tuple(pair.split()[0] for pair in self.opposites)

    @cached_property
    def consonants(self) -> Array:
        """Code point -> that of its sound, or 0 if it is unheard."""
        codes = np.arange(_SOUND_CODES, dtype=np.uint32)
        codes[list(map(ord, self.unheard))] = 0
        for group in self.same_sounds:
            codes[list(map(ord, group))] = ord(group[0])
        return codes

    def heard(self, form: str) -> str:
        for pair in self.digraphs:
            form = form.replace(pair[:2], pair[3:])
        return form.translate(self._by_ear)

    def gender_words(self, word: str) -> list[str]:
        """The nouns that a gender form stands for.

        >>> language_of("de").gender_words("Winzer*innen")
        ['Winzer', 'Winzerinnen']
        """
        match = re.fullmatch(self.gender_form, word) if self.gender_form else None
        return [match[1], match[1] + self.feminine] if match else []

    @cached_property
    def _by_ear(self) -> dict[int, int | None]:
        written, _, heard = self.by_ear.partition(" ")
        return str.maketrans(written, heard, self.silent)


def language_of(lang: str) -> Language:
    return _LANGUAGES.get(lang, _OTHER)


_OTHER = Language(
    keyboard=list(QWERTY),
    vowels="aeiouyàáâãäåæèéêëìíîïòóôõöøùúûü",
    unheard="aeiouyhàáâãäåæèéêëìíîïòóôõöøùúûü-'",
    same_sounds=["ckqszxç", "nmñ"],
    digraphs=["ph f"],
    by_ear="eiouyàáâãäåæèéêëìíîïòóôõöøùúûükqzsxç " + "a" * 30 + "c" * 6,
    silent="h-'",
    plural="",
    # Technical terms take these in most languages that are written in Latin letters.
    opposites="hypo hyper,hipo hiper,micro macro,mikro makro,inter intra,intra extra,endo exo,homo hetero".split(","),
    merged_letters=["m rn", "rn m", "d cl", "w vv"],
    look_alikes=["0 o", "1 li", "5 s", "8 b", "| li"],
    ligatures=["ffi", "ffl", "ff", "fi", "fl", "ft"],
    orthography=Orthography(),
    shortest_negated=3,
    any_opening_negates=True,
)
_ENGLISH = replace(
    _OTHER,
    vowels="aeiouy",
    unheard="aeiouyhw-'",
    same_sounds=["ckqszx", "nm", "gj"],
    by_ear="eiouykqzsxj aaaaacccccg",
    plural="s",
    prefixes="""anti auto bio co counter de dis dys endo epi extra hemi hetero homo hyper hypo infra inter intra iso
        macro mega meta micro mid mini mis mono multi nano neo neuro non out over pan para peri poly post pre pro pseudo
        re retro semi sub super supra trans tri ultra un under""".split(),
    endings="""able al ally an ase ate ation dom ed emia er ers esque ful hood ial ian ic ical ify ine ing ish ism ist
        ists itis ity ive ization ize ized less like ly ness oid oma ory osis ous ship wise""".split(),
    negations="a an anti de dis il im in ir non un".split(),
    any_opening_negates=False,
    opposites=[*_OTHER.opposites, "pre post", "sub supra", "over under"],
    contractions=[
        *(
            f"{verb} n't"
            for verb in "ai are ca could did do does had has have is must need should was were wo would".split()
        ),
        *(f"{word} 's" for word in "he here it let she that there what where who".split()),
        *(f"{word} {clitic}" for word in ("you", "we", "they") for clitic in ("'re", "'ve", "'ll", "'d")),
        *("i 'm", "i 've", "i 'll", "i 'd", "he 'll", "she 'll", "it 'll"),
    ],
)
_LANGUAGES = {
    "en": _ENGLISH,
    "de": replace(
        _OTHER,
        keyboard=["qwertzuiopü", "asdfghjklöä", "yxcvbnm"],
        same_sounds=["ckqszx", "nm", "fv", "dt"],
        plural="s",
        prefixes="anti gegen haupt hyper hypo inter intra nicht ober pseudo über un unter".split(),
        negations=["anti", "nicht", "un"],
        gender_form=r"(\w{2,}[^\W_])(?:[_*:·/]-?[iI]|(?<=[a-zäöü])I)n(?:nen)?",
        feminine="innen",
    ),
    "fr": replace(_OTHER, keyboard=["azertyuiop", "qsdfghjklm", "wxcvbn"], plural="s", negations=["anti", "in", "non"]),
    "el": replace(_OTHER, orthography=Orthography(has_tonos=True)),
    "ro": replace(_OTHER, orthography=Orthography(variants="şţ șț")),
    "tr": replace(_OTHER, orthography=Orthography(dotless_i=True, variants="șț şţ")),
    **{lang: replace(_OTHER, plural="s") for lang in ("ca", "es", "nl", "pt")},
}
