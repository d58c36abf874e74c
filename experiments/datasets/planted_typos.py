"""Texts with their mistakes marked: those that they came with, and others planted in them."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from spacy_oov.spelling.building import synthetic
from spacy_oov.spelling.language import language_of
from spacy_oov.spelling.scans import misreadings
from spacy_oov.util.text import cased_like, transliterations

Mistake = Callable[[str, str, random.Random], tuple[int, str] | None]  # word, what follows -> characters used, typed
WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?:['’][a-z]{1,2})?(?!\w)")
_NEXT_WORD = re.compile(r" ([^\W\d_]+)\b(?!['’])")


class Marked(NamedTuple):
    text: str
    right: dict[tuple[int, int], str]  # a span of characters -> what should stand there


def plant(text: str, rate: float, mistakes: Mapping[Mistake, float], rng: random.Random, least: int = 0) -> Marked:
    """Each word goes wrong with the chance `rate`, and about `least` others do too."""
    matches, pieces, right, reached, size = list(WORD.finditer(text)), [], {}, 0, 0
    long = [i for i, match in enumerate(matches) if len(match[0]) > 2]
    forced = set(rng.choices(long, [len(matches[i][0]) for i in long], k=least)) if long else ()
    for i, match in enumerate(matches):
        chance = rate * min(len(match[0]) / 5, 2) if rate < 1 else 1
        if match.start() < reached or not (i in forced or rng.random() < chance):
            continue
        (mistake,) = rng.choices(list(mistakes), list(mistakes.values()))
        if found := mistake(match[0], text[match.end() : match.end() + 30], rng):
            used, typed = found
            if typed != (meant := text[match.start() : match.start() + used]):
                size += match.start() - reached
                pieces += [text[reached : match.start()], typed]
                right[size, size + len(typed)] = meant
                reached, size = match.start() + used, size + len(typed)
    return Marked("".join([*pieces, text[reached:]]), right)


def from_list(pairs: Sequence[tuple[str, str]], otherwise: Mistake | None = None) -> Mistake:
    """`pairs` holds what is typed and what is meant."""
    typed = defaultdict(list)
    for wrong, right in pairs:
        typed[right.lower()].append(wrong)

    def mistake(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
        if options := typed.get(word.lower()):
            return len(word), cased_like(rng.choice(options), word)
        return otherwise(word, rest, rng) if otherwise else None

    return mistake


def slip(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    return (len(word), cased_like(synthetic.typo(word.lower(), rng), word)) if len(word) > 2 else None


def slip_among(letters: str) -> Mistake:
    """In any script: a letter is dropped, doubled or swapped with the next, or one of `letters` strays in."""

    def mistake(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
        if len(word) < 4:
            return None
        if word.isascii() and rng.random() < 0.5:
            return slip(word, rest, rng)
        at, stray = rng.randrange(1, len(word)), rng.choice(letters)
        before, own, after = word[:at], word[at], word[at + 1 :]
        typed = [before + after, before + own + own + after, before + after[:1] + own + after[1:]]
        typed += [before + stray + after, before + stray + own + after]
        return len(word), rng.choices(typed, [4, 2, 3, 1.5, 1])[0]

    return mistake


def scanned(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    language = language_of("en")
    digits = [word.replace(x, pair[0], 1) for pair in language.look_alikes[:4] for x in pair[2:] if x in word]
    marks = [word.replace(ligature, "˙") for ligature in language.ligatures if ligature in word]
    options = [*sorted(misreadings(word, language)) * 2, *digits, *marks]
    return (len(word), rng.choice(options)) if options and len(word) > 4 else None


def run_together(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    match = _NEXT_WORD.match(rest)
    return (len(word) + match.end(), word + match[1]) if match and match[1].islower() and word.isalpha() else None


def cut(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    if len(word) < 5 or not word.isalpha() or not word[1:].islower():
        return None
    at = rng.randrange(2, len(word) - 1)
    return len(word), word[:at] + rng.choice([" ", " ", " ", "-\n"]) + word[at:]


def moved_space(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    """By one letter, or to anywhere, as when one space is lost and another strays in."""
    if not (found := run_together(word, rest, rng)):
        return None
    used, joined = found
    at = rng.choice([len(word) - 1, len(word) + 1, *rng.choices(range(len(joined)), k=2)])
    return (used, f"{joined[:at]} {joined[at:]}") if 0 < at < len(joined) else None


def apostrophe(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
    if word.lower() not in (pair.replace(" ", "") for pair in language_of("en").contractions):
        return None
    options = [word.replace("'", "")] * 4 + [word.replace("'", " ")]
    if word.endswith("n't"):
        options += [word[:-3] + "'nt", synthetic.typo(word[:-3], rng) + "n't"]
    return len(word), rng.choice(options)


def without_accents(lang: str) -> Mistake:
    def mistake(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
        options = transliterations(word.lower(), lang)
        return None if word.isascii() else (len(word), cased_like(rng.choice([options[0], *options]), word))

    return mistake


def wrong_accent(words: Sequence[str]) -> Mistake:
    """One letter loses its accent, or gets one that is usual in the language's `words`."""
    counts = Counter("".join(words).lower())
    marked = [char for char, count in counts.items() if not char.isascii() and count > counts.total() / 1_000]
    marked = [char for char in marked if transliterations(char, "")[0] != char]

    def mistake(word: str, rest: str, rng: random.Random) -> tuple[int, str] | None:
        bare = [transliterations(char, "")[0] for char in word]
        swaps = [(i, bare[i]) for i, char in enumerate(word) if not char.isascii()] * 3
        swaps += [(i, char) for char in marked for i, own in enumerate(bare) if transliterations(char, "")[0] == own]
        if not swaps or len(word) < 4:
            return None
        at, char = rng.choice(swaps)
        return len(word), word[:at] + char + word[at + 1 :]

    return mistake
