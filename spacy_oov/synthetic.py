"""Typos, phrases, casings and keyboard mash, made from table words for the combiner to practise on."""

import random
import re

from spacy_oov.keyboard import NEXT_TO, ROWS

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
    """One error, sometimes two, of the fingers or of the ear."""
    for _ in range(1 + (rng.random() < 0.15)):
        word = _error(word, rng)
    return word


def _error(word: str, rng: random.Random) -> str:
    at = 0 if rng.random() < 0.03 else rng.randrange(1, len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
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


def recased(word: str, rng: random.Random) -> str:
    return rng.choice([word.capitalize(), word.capitalize(), word.upper()])


def mash(rng: random.Random) -> str:
    keys = rng.choice([ROWS[1], ROWS[1] + ROWS[2], "".join(ROWS)])
    return "".join(rng.choices(keys, k=rng.randint(7, 16)))
