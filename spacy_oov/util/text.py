"""The normal forms under which words are compared."""

import re
import unicodedata

from anyascii import anyascii
from rapidfuzz.distance import Levenshtein

MAX_LENGTH = 256  # characters; a longer token gets no vector
SYMBOL = "[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"  # a pattern: emoji and dingbats

_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | {ord("æ"): "ae", ord("œ"): "oe"}
_LATIN = re.compile("[\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1eff]+")
_SPELT_OUT = {
    **dict.fromkeys(["de", "lb"], str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})),
    **dict.fromkeys(["da", "nb", "nn"], str.maketrans({"å": "aa", "ø": "oe"})),
}
_INVISIBLE = [0xAD, *range(0x200B, 0x2010), 0x2060, *range(0xFE00, 0xFE10), 0xFEFF]
_FOLDED: dict[int, str | None] = {
    **dict.fromkeys(_INVISIBLE),
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
}
_SEPARATORS = re.compile(r"[\s_]+")
_SHAPES = "".join(
    "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in map(chr, range(0x600))
)
_LETTER_RUNS = re.compile(r"([xX])\1+")
STRETCH = re.compile(r"([^\W\d])\1\1+")  # a letter three times or more: "sooo"
_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_INNER_CAPITAL = re.compile(r"(?<=[a-zà-ÿ]{2})(?=[A-ZÀ-Þ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])#?[A-Za-z\d][A-Za-z\d_/-]{3,}")
_NUMBERED = re.compile(r"\d{1,4}-?[a-z]{1,8}|#?[A-Za-z][a-z]{3,}[_-]?\d{1,2}|\d{4}-\d\d-\d\dT.*")


def fold(word: str) -> str:
    """The form that a word's case and Unicode variants share.

    >>> fold("NAÏVE"), fold("ﬁancé")
    ('naïve', 'fiancé')
    """
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).casefold().translate(_FOLDED)


def regular(word: str) -> str:
    """As `fold`, but in its own case."""
    return unicodedata.normalize("NFKC", word).translate(_FOLDED)


def is_letters(word: str) -> bool:
    """As `str.isalpha`, but with the marks that Hindi and other scripts write their vowels with.

    >>> "हिंदी".isalpha(), is_letters("हिंदी")
    (False, True)
    """
    if word.isalpha():
        return True
    return not word.isascii() and word[0].isalpha() and all(unicodedata.category(char)[0] in "LM" for char in word)


def unaccented(form: str) -> str:
    """
    >>> unaccented("naïve")
    'naive'
    """
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).translate(_ACCENTS))


def transliterations(form: str, lang: str) -> list[str]:
    """How people type a folded word on a keyboard without its letters, the likeliest first. Scripts stay apart.

    >>> transliterations("tromsø", "en"), transliterations("müll", "de")
    (['tromso'], ['muell', 'mull'])
    """
    spelt_out = [form.translate(_SPELT_OUT[lang])] if lang in _SPELT_OUT else []
    options = (_LATIN.sub(lambda run: anyascii(run[0]).lower(), unaccented(option)) for option in (*spelt_out, form))
    return list(dict.fromkeys(options))


def is_wordlike(form: str) -> bool:
    """Letters, with any hyphens and apostrophes among them."""
    return form.isalpha() or (form[:1].isalpha() and form.replace("-", "").replace("'", "").isalpha())


def plain(word: str) -> str:
    """The folded word, with a hyphen wherever a phrase's words meet.

    >>> plain("Black_Hole"), plain("black hole")
    ('black-hole', 'black-hole')
    """
    folded = fold(word)
    return folded if folded.isalnum() else _SEPARATORS.sub("-", folded)


def pieces(word: str) -> list[str]:
    """The folded words and numbers that punctuation, digits or capitals mark off.

    >>> pieces("#DeepSpeech_v2")
    ['deep', 'speech', 'v', '2']
    """
    if word.islower():
        return [word] if word.isalpha() and word.isascii() else _PIECE.findall(fold(word))
    return _PIECE.findall(fold(_INNER_CAPITAL.sub(" ", word)))


def shape(word: str) -> str:
    """Capitalisation and digit shape. Runs of letters shrink; runs of digits keep their length.

    >>> shape("DeepSpeech"), shape("2026-12-25"), shape("p53")
    ('XxXx', 'dddd-dd-dd', 'xdd')
    """
    if word.isalpha() and word.islower():
        return "x"
    return _LETTER_RUNS.sub(_first_letter, word.translate(_SHAPES))


def _first_letter(run: re.Match[str]) -> str:
    return run[1]


def can_have_vector(word: str) -> bool:
    if len(word) > MAX_LENGTH:
        return False
    # One character can fold into eighteen.
    return (word.isascii() and word.isalnum()) or 0 < len(fold(word).strip()) <= MAX_LENGTH


def is_code(word: str) -> bool:
    """Letters and digits that name one thing, such as an order or a model. An amount or a numbered word is none.

    >>> [is_code(word) for word in ("B07XJ8C8F5", "AB-1234", "250mg", "iphone15", "2026")]
    [True, True, False, False, False]
    """
    return not word.isalpha() and bool(_CODE.fullmatch(word)) and not _NUMBERED.fullmatch(word)


def has_inner_capital(word: str) -> bool:
    return word[1:] != word[1:].lower() and not word.isupper()


def cased_like(word: str, model: str) -> str:
    """
    >>> cased_like("the", "Teh"), cased_like("payment", "PAYMNET"), cased_like("Haus", "huas")
    ('The', 'PAYMENT', 'Haus')
    >>> cased_like("iphone", "iPhoen"), cased_like("mcdonald", "McDonlad")
    ('iPhone', 'McDonald')
    """
    if model.isupper() and len(model) > 1:
        return word.upper()
    if has_inner_capital(model) and word.islower():
        blocks = Levenshtein.opcodes([char.lower() for char in model], list(word))
        pieces = (
            model[b.src_start : b.src_end] if b.tag == "equal" else word[b.dest_start : b.dest_end] for b in blocks
        )
        word = "".join(pieces)
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
