"""Typos, phrases, casings and keyboard mash, for the combiner and the speller to train on."""

import random
import re

from spacy_oov.util.keyboard import NEXT_TO, QWERTY

_VOWELS = "aeiou"
_BY_EAR = [
    ("c", "s"),
    ("c", "k"),
    ("s", "z"),
    ("ph", "f"),
    ("y", "i"),
    ("ck", "k"),
    ("sc", "s"),
    ("ti", "si"),
    ("m", "n"),
    ("ee", "ea"),
]


def typo(word: str, rng: random.Random) -> str:
    """One error, sometimes more, of the fingers or of the ear."""
    for _ in range(1 + (rng.random() < 0.2) + (len(word) > 8 and rng.random() < 0.1)):
        word = _error(word, rng) if len(word) > 1 else word
    return word


def _error(word: str, rng: random.Random) -> str:
    at = 0 if rng.random() < 0.03 else rng.randrange(1, len(word))
    before = word[:at]
    letter = word[at]
    after = word[at + 1 :]
    near = rng.choice(NEXT_TO.get(letter, letter))
    vowels = [i for i, char in enumerate(word) if char in _VOWELS] or [at]
    vowel = rng.choice(vowels)
    sound, heard = rng.sample(
        rng.choice([pair for pair in _BY_EAR if pair[0] in word or pair[1] in word] or _BY_EAR), 2
    )
    errors = [
        (4, before + after),
        (3, before + after[:1] + letter + after[1:]),
        (2, before + letter * 2 + after),
        (2, re.sub(r"(.)\1", r"\1", word, count=1)),
        (1, before + near + after),
        (1, before + near + letter + after),
        (3, word[:vowel] + rng.choice(_VOWELS) + word[vowel + 1 :]),
        (2, before + rng.choice(_VOWELS) + letter + after),
        (2, heard.join(word.rsplit(sound, 1))),
        (1, word[:vowel] + word[vowel] * rng.randint(3, 6) + word[vowel + 1 :] + word[-1] * rng.randrange(4)),
    ]
    return rng.choices([text for _, text in errors], [weight for weight, _ in errors])[0]


def phrase(words: list[str], rng: random.Random) -> str:
    """The words joined as people join them."""
    titled = [word.capitalize() for word in words]
    return rng.choice(
        [
            *(gap.join(words) for gap in "__ -"),
            "_".join(titled),
            "".join(titled),
            "#" + "".join(titled),
            "#" + "".join(words),
        ]
    )


def coined_name(words: list[str], rng: random.Random) -> str:
    """A name as brands are made: of the start of one word and the end of another, or of two words."""
    first, second = rng.choice(words).lower(), rng.choice(words).lower()
    head = first[: rng.randint(2, 5)]
    tail = second[-rng.randint(3, 5) :]
    return rng.choice([head + tail, head + tail, head + second, head + second, first + second])


def recased(word: str, rng: random.Random) -> str:
    return rng.choice([word.capitalize(), word.capitalize(), word.upper()])


def mash(rng: random.Random) -> str:
    """Keys at random, or a few neighbouring ones drummed over and over."""
    size = rng.randint(7, 16)
    row = rng.choice([QWERTY[0], QWERTY[1], QWERTY[1], QWERTY[2]])
    if rng.random() < 0.5:
        return "".join(rng.choices(rng.choice([QWERTY[1], QWERTY[1] + QWERTY[2], "".join(QWERTY)]), k=size))
    start = rng.choice([0, rng.randrange(len(row) - 3)])
    keys = row[start : start + rng.randint(3, 5)]
    drummed = (keys * size)[rng.randrange(3) :][:size] if rng.random() < 0.5 else rng.choices(keys, k=size)
    return "".join(rng.choice(NEXT_TO[key]) if rng.random() < 0.15 else key for key in drummed)
