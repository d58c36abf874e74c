"""Find the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from functools import cache

_BRACKETS = re.compile(r"[(\[]\s?([^()\[\]]{1,150}(?:\([^()]{1,12}\)[^()\[\]]{0,60})?)[)\]]")
_CLAUSE_END = re.compile(
    r"[.;:!?]\s|\s[(\[](?![^\s]*[)\]])|\n\n|[(\[][^\s()]*[A-Z][^()]{0,9}[)\]],?\s"
)  # or an earlier definition
_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = frozenset("a an and as at by for from in is of on or the to was were with".split())
_REACH = 200  # characters before a bracket
_LEAST_SCORE = 0.35


def definitions(text: str) -> Iterator[tuple[str, int, int]]:
    """Each short form, with where its long form starts and ends.

    >>> text = "We used timed artificial insemination (TAI) and MRI (magnetic resonance imaging)."
    >>> [(short, text[start:end]) for short, start, end in definitions(text)]
    [('TAI', 'timed artificial insemination'), ('MRI', 'magnetic resonance imaging')]
    """
    for match in _BRACKETS.finditer(text):
        inside = re.split(r"[;,]\s", match[1])[0].strip(" \"'“”")
        origin = max(match.start() - _REACH, 0)
        before = text[origin : match.start()].rstrip()
        skipped = max((end.end() for end in _CLAUSE_END.finditer(before)), default=0)
        before, origin = before[skipped:], origin + skipped
        if not before:
            continue
        if _is_short_form(inside) and (start := _long_form(inside, before)) is not None:
            yield inside, origin + start, origin + len(before.rstrip("\"'”"))
        elif (
            _is_short_form(short := before.split()[-1])
            and not short.islower()
            and _long_form(short, inside) is not None
        ):
            start = match.start(1) + match[1].index(inside)
            yield short, start, start + len(inside)


def _is_short_form(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    plausible = not text.islower() or (len(text) <= 6 and text not in _FUNCTION_WORDS)
    return 0 < len(text) <= 12 and letters > 0 and text.count(" ") < 2 and plausible and not set(text) & set("=<>%")


def _long_form(short: str, text: str) -> int | None:
    """Where the long form starts, if `text` ends in one."""
    letters = [char for char in short.removesuffix("s" if short[:-1].isupper() else "").lower() if char.isalnum()]
    words = list(_WORD.finditer(text.lower()))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    best, found = 1.0 if short.islower() and len(letters) < 3 else _LEAST_SCORE, None
    best = max(best, 0.8) if short.islower() or short.istitle() else best
    for first in reversed(range(len(words))):
        chosen = tuple(word[0] for word in words[first:])
        if (
            (chosen[0] in _FUNCTION_WORDS and len(chosen[0]) > 1)
            or "".join(letters) in chosen
            or len("".join(chosen)) <= len(letters)
        ):
            continue
        if (score := _match("".join(letters), chosen) / len(letters)) > best - 1e-9 * (found is None):
            best, found = score, words[first].start()
            if best >= 1:  # every letter is an initial, which no longer form can beat
                break
    # A long form starts with a whole word, "5-hydroxy" or "anti-".
    return None if found is None else max(text.rfind(" ", 0, found), text.rfind("/", 0, found)) + 1


def _match(letters: str, words: tuple[str, ...]) -> float:
    """How well `letters` abbreviate `words`. A word's first letter scores 1, and a word without any is a fault."""

    @cache
    def in_order(i: int, j: int, at: int) -> float:
        """Letters from `i` on, against words from `j` on, of which `at` letters are used up."""
        if j == len(words):
            return sum(-0.1 if letter.isdigit() else -1.0 for letter in letters[i:])
        unused = 0.0 if at else -0.05 if words[j] in _FUNCTION_WORDS or words[j].isdigit() else -0.6
        options = [in_order(i, j + 1, 0) + (unused if at or j else -9)]
        if i < len(letters):
            if (place := words[j].find(letters[i], at)) >= 0:
                gain = 1.0 if place == 0 else 0.85 if place == at else 0.6 if at else 0.3 if j else -0.6
                options.append(in_order(i + 1, j, place + 1) + gain)
            options.append(in_order(i + 1, j, at) + (-0.1 if letters[i].isdigit() else -1.0))
        return max(options)

    initials = [word[0] for word in words if word not in _FUNCTION_WORDS]
    shuffled = 0.7 * len(letters) if sorted(initials) == sorted(letters) else -9.0
    return max(in_order(0, 0, 0), shuffled) if words[0][0] in letters or letters[0] in words[0] else -9.0
