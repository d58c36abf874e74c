"""Find the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase, ascii_uppercase

_BRACKETS = re.compile(r"[(\[]\s?([^()\[\]]{1,150}(?:\([^()]{1,12}\)[^()\[\]]{0,60})?)[)\]]")
_CLAUSE_END = re.compile(
    r"[;:!?]\s|\t|\s[(\[](?![^\s]*[)\]])"
    r"|(?<!\b[A-Z])(?<!\b(?:St|Mt|Ft|Dr|Mr|Ms|Jr|Co|sp|vs))\.\s"  # a full stop, but not that of "E. coli"
    r"|[(\[][^\s()]*[A-Z][^()]{0,9}[)\]],?\s"  # an earlier definition
)
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")
_QUOTES = "\"'“”„‘’‚«»"
# What contracts and papers put before the short form in a bracket.
_LEAD_IN = re.compile(
    r"(?:(?:the|an?|or|also|here(?:in)?(?:after)?|henceforth|referred|to|as|called|known|termed|abbreviated|aka|each"
    r"|collectively|together|short|der|die|das|im|folgenden|nachfolgend|kurz|ci-après|l[ae]|el|en|adelante)[,:]?\s+)+",
    re.IGNORECASE,
)
_CITATION = re.compile(r"[A-Z][a-z]+,?\s+(?:(?:1[6-9]|20)\d\d[a-z]?\b|et al|(?:&|and) [A-Z][a-z]+,? \d)")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_LIST_MARKS = [_ROMAN, [mark.upper() for mark in _ROMAN], list(ascii_lowercase), list(ascii_uppercase)]
_WORD_START = re.compile(r"(?:[^\s/–—\"“”„«»‘‚'’]|(?<=\w)['’])*\Z")
_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = frozenset("a an and as at by for from in is of on or the to was were with".split())
_REACH = 200  # characters before a bracket
_LEAST_SCORE = 0.35  # per letter
# What a short form's letter scores, by where the long form has it.
_INITIAL = 1.0
_SHUFFLED_INITIAL = 0.7
# After another letter of the same word:
_NEXT_LETTER = 0.85
_LATER_LETTER = 0.6
# Of a word whose initial is not used:
_INSIDE_WORD = 0.3
_INSIDE_FIRST_WORD = -0.6
_UNMATCHED_LETTER = -1.0
_UNMATCHED_DIGIT = -0.1
_SKIPPED_WORD = -0.6
_SKIPPED_SMALL_WORD = -0.05
_IMPOSSIBLE = -9.0


def definitions(text: str) -> Iterator[tuple[str, int, int]]:
    """Each short form, with where its long form starts and ends.

    >>> text = "We used timed artificial insemination (TAI) and MRI (magnetic resonance imaging)."
    >>> [(short, text[start:end]) for short, start, end in definitions(text)]
    [('TAI', 'timed artificial insemination'), ('MRI', 'magnetic resonance imaging')]
    """
    if "(" not in text and "[" not in text:
        return
    # A line break or a no-break space is a space, and a paragraph ends as a cell does. Offsets stay.
    text = re.sub(r"[^\S\t ]", " ", _PARAGRAPH.sub(lambda gap: "\t" * len(gap[0]), text))
    found = {match[1].strip() for match in _BRACKETS.finditer(text)}
    defined = [item for match in _BRACKETS.finditer(text) if (item := _definition(text, match))]
    marks = found - {short for short, _, _ in defined if short not in _ROMAN}
    yield from (item for item in defined if not _is_list_mark(item[0], marks))


def _definition(text: str, bracket: re.Match[str]) -> tuple[str, int, int] | None:
    origin = max(bracket.start() - _REACH, 0)
    whole = bracket[1].strip()
    before = text[origin : bracket.start()].rstrip()
    skipped = max((end.end() for end in _CLAUSE_END.finditer(before)), default=0)
    before = before[skipped:]
    origin = origin + skipped
    if not before.strip() or _CITATION.match(whole):
        return None
    inside = _first_item(whole)
    bare = _first_item(_LEAD_IN.sub("", whole, 1) if _LEAD_IN.match(whole) else whole)
    short = " ".join((inside if bare.islower() or not bare or whole[:2].isupper() else bare).split())
    if _is_short_form(short):
        start = _long_form(short, before)
        if start is not None:
            return short, origin + start, origin + len(before.rstrip(_QUOTES))
    short = before.split()[-1]
    if _is_short_form(short) and not short.islower() and _long_form(short, inside) is not None:
        start = bracket.start(1) + bracket[1].index(inside)
        return short, start, start + len(inside)
    return None


def _first_item(text: str) -> str:
    return re.split(r"[;,]\s", text)[0].strip(" " + _QUOTES)


def _is_list_mark(short: str, marks: set[str]) -> bool:
    """Does the text have the mark before or after it too, in a bracket that defines nothing?"""
    places = ((series, series.index(short)) for series in _LIST_MARKS if short in series)
    return any(marks.intersection(series[max(at - 1, 0) : at + 2]) - {short} for series, at in places)


def _is_short_form(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    plausible = not text.islower() or (len(text) <= 6 and text not in _FUNCTION_WORDS)
    return 0 < len(text) <= 12 and letters > 0 and text.count(" ") < 2 and plausible and not set(text) & set("=<>%")


def _long_form(short: str, text: str) -> int | None:
    """Where the long form starts, if `text` ends in one."""
    letters = [char for char in short.removesuffix("s" if short[:-1].isupper() else "").lower() if char.isalnum()]
    if not letters:
        return None
    words = list(_WORD.finditer(text))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    best = 1.0 if short.islower() and len(letters) < 3 else _LEAST_SCORE
    found = None
    best = max(best, 0.8) if short.islower() or short.istitle() else best
    for first in reversed(range(len(words))):
        chosen = tuple(word[0].lower() for word in words[first:])
        if (
            (chosen[0] in _FUNCTION_WORDS and len(chosen[0]) > 1)
            or "".join(letters) in chosen
            or len("".join(chosen)) <= len(letters)
        ):
            continue
        score = _match("".join(letters), chosen) / len(letters)
        if score > best - 1e-9 * (found is None):
            best = score
            found = words[first].start()
            if best >= 1:  # every letter is an initial, which no longer form can beat
                break
    # A long form starts with a whole word, "5-hydroxy" or "anti-".
    return None if found is None else found - len(_WORD_START.findall(text[:found])[0])


def _match(letters: str, words: tuple[str, ...]) -> float:
    """How well `letters` abbreviate `words`. A word's first letter scores 1, and a word without any is a fault."""

    @cache
    def in_order(i: int, j: int, at: int) -> float:
        """Letters from `i` on, against words from `j` on, of which `at` letters are used up."""
        if j == len(words):
            return sum(map(_unmatched, letters[i:]))
        options = [in_order(i, j + 1, 0) + (0.0 if at else _skipped(words[j], is_first=j == 0))]
        if i < len(letters):
            place = words[j].find(letters[i], at)
            if place >= 0:
                options.append(in_order(i + 1, j, place + 1) + _matched(place, at, is_first=j == 0))
            options.append(in_order(i + 1, j, at) + _unmatched(letters[i]))
        return max(options)

    if words[0][0] not in letters and letters[0] not in words[0]:
        return _IMPOSSIBLE
    initials = [word[0] for word in words if word not in _FUNCTION_WORDS]
    shuffled = _SHUFFLED_INITIAL * len(letters) if sorted(initials) == sorted(letters) else _IMPOSSIBLE
    return max(in_order(0, 0, 0), shuffled)


def _matched(place: int, used: int, *, is_first: bool) -> float:
    """The score of a letter at `place` in a word, of which `used` letters have been passed."""
    if place == 0:
        return _INITIAL
    if place == used:
        return _NEXT_LETTER
    if used:
        return _LATER_LETTER
    return _INSIDE_FIRST_WORD if is_first else _INSIDE_WORD


def _skipped(word: str, *, is_first: bool) -> float:
    if is_first:
        return _IMPOSSIBLE
    return _SKIPPED_SMALL_WORD if word in _FUNCTION_WORDS or word.isdigit() else _SKIPPED_WORD


def _unmatched(letter: str) -> float:
    return _UNMATCHED_DIGIT if letter.isdigit() else _UNMATCHED_LETTER
