"""The known words that a string may be a misspelling of, and how each differs from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA, Indel, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.util.arrays import Array, ranked
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.util.keyboard import NEXT_TO

SIZES = range(3, 31)  # of a word that can be corrected

_COMMON = 25_000  # these many words are indexed more richly: they are what people mostly misspell
_PER_KEY = 12
SHORTLIST = 7
_LONG_SKELETON = 5  # consonants; from here on, a skeleton less one still picks out few words
_STEM = 5  # letters; a word with a wrong ending is found by these
_TWO = np.array([[0], [1]])

_CONSONANTS = np.arange(128, dtype=np.uint32)
for _letters, _sound in {"aeiouyhw-'": "\0", "ckqszx": "c", "mn": "n", "gj": "g"}.items():
    _CONSONANTS[list(_letters.encode())] = ord(_sound)
_NEXT_TO, _VOWELS = np.zeros((128, 128), dtype=bool), np.isin(np.arange(128), list(b"aeiouy"))
for _key, _others in NEXT_TO.items():
    _NEXT_TO[ord(_key), list(_others.encode())] = True
_DOUBLED = re.compile(r"(.)(?=\1)")
_BY_EAR = str.maketrans("eiouykqzsxj", "aaaaacccccg", "h-'")


@dataclass(frozen=True)
class Candidates:
    """A word and its misspelling share a key: their stem, or their letters or consonants, whole or less one."""

    index: HashIndex  # key -> place among the known words
    letters: Array  # per known word: a short hash of its letters, undoubled
    sounds: Array  # and of its consonants

    @classmethod
    def fit(cls, forms: Sequence[str]) -> Self:
        written = Letters.of(forms)
        owners, keys, letters, sounds = _keys(written, rich=_COMMON)
        order = np.lexsort((owners, keys))
        owners, keys = owners[order], keys[order]
        kept = np.arange(len(keys)) - keys.searchsorted(keys) < _PER_KEY
        return cls(HashIndex.of(keys[kept], owners[kept], rough=True), letters, sounds)

    def find(self, forms: list[str], known: KnownWords, floors: Array) -> tuple[Array, Array]:
        """Pairs of a form and a known word's place, sorted by form. `floors` is each form's least log probability."""
        written = Letters.of(forms)
        owners, keys, letters, sounds = _keys(written, rich=len(forms))
        asked, places = self.index.find_all(keys)
        pairs = owners.take(asked) * len(self.letters) + places
        pairs.sort()
        words, places = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(self.letters))
        log_probs = known.log_probs.take(places).astype(np.float32)
        doubling = self.letters.take(places) == letters.take(words)
        alike = self.sounds.take(places) == sounds.take(words)
        allowed = np.minimum((written.lengths - 1) // 2, 3).take(words) + (doubling | alike)
        # An edit adds or drops one letter at most, and two if it replaces one. That rules out most pairs cheaply.
        lengths, bags = known.letter_bags
        growth = np.abs(lengths.take(places) - written.lengths.take(words))
        unshared = np.bitwise_count(bags.take(places) ^ written.bags().take(words))
        (likely,) = (
            (log_probs > floors.take(words)) & (np.maximum(growth, unshared) + growth <= 2 * allowed)
        ).nonzero()
        if not len(likely):
            return likely, likely
        words, places, log_probs, doubling, alike, allowed = (
            column.take(likely) for column in (words, places, log_probs, doubling, alike, allowed)
        )
        typed = np.array(forms, dtype=object).take(words).tolist()
        edits = cpdist(typed, known.forms.take(places).tolist(), scorer=OSA.distance, score_cutoff=4, dtype=np.int32)
        (near,) = (edits <= allowed).nonzero()
        scores = (0.55 * log_probs - 2.0 * edits + 1.5 * doubling + 0.8 * alike).take(near)
        order, ranks = ranked(words.take(near), scores)
        kept = near.take(order[ranks < SHORTLIST])
        return words.take(kept), places.take(kept)


def differences(typed: list[str], meant: list[str]) -> list[Array]:
    """Cues to how likely each error is: by finger, by ear, in doubled letters, or at the ending."""
    size = len(typed)
    edits, plain_edits, indels, head, tail = (
        cpdist(typed, meant, scorer=measure, dtype=np.int32) for measure in _MEASURES
    )
    undoubled = _DOUBLED.sub("", "\n".join(typed + meant))
    heard = _DOUBLED.sub("", undoubled.replace("ph", "f").translate(_BY_EAR).replace("\n", " \n"))
    coarser = [
        cpdist(lines[:size], lines[size:], scorer=OSA.distance, dtype=np.int32)
        for lines in (text.split("\n") for text in (undoubled, heard + " ", heard.replace("a", "") + " "))
    ]
    left, right = Letters.of(typed), Letters.of(meant)
    growth = left.lengths - right.lengths
    # The first two letters of each word from where they part, and the letter before those.
    own = left.codes.take(left.starts + head + _TWO, mode="clip") % 128 * (head + _TWO < left.lengths)
    other = right.codes.take(right.starts + head + _TWO, mode="clip") % 128 * (head + _TWO < right.lengths)
    before = left.codes.take(left.starts + head - 1, mode="clip") % 128 * (head > 0)
    own_vowel, other_vowel = _VOWELS.take(own[0]), _VOWELS.take(other[0])
    return [
        edits,
        edits == 1,
        plain_edits - edits,
        indels,
        *coarser,
        growth,
        np.abs(growth),
        np.minimum(head, 4),
        head == 0,
        np.minimum(tail, 3),
        (head == left.lengths) | (head == right.lengths),
        (growth == 0) & _NEXT_TO[own[0], other[0]],
        (growth == 0) & own_vowel & other_vowel,
        (growth > 0) & (_NEXT_TO[own[0], own[1]] | _NEXT_TO[own[0], before]),
        (growth > 0) & own_vowel,
        (growth < 0) & other_vowel,
    ]


_MEASURES = (OSA.distance, Levenshtein.distance, Indel.distance, Prefix.similarity, Postfix.similarity)


def _keys(written: Letters, rich: int) -> tuple[Array, Array, Array, Array]:
    """Every key with its word; then, per word, short hashes of its undoubled letters and of its sounds.

    Past the first `rich` words, one with a long skeleton is found by that alone.
    """
    single = written.squeezed(written.codes)
    codes = np.where(single.codes < 128, _CONSONANTS.take(single.codes % 128), single.codes)
    codes[single.starts] = np.maximum(codes[single.starts], 1)  # that a word opens with a vowel is heard
    sounds = single.squeezed(codes)
    everyone, long = np.arange(len(written.lengths)), sounds.lengths >= _LONG_SKELETON
    (owners, deletions), (hearers, mishearings) = single.deletions(), sounds.deletions()
    spelt, heard = (owners < rich) | ~long.take(owners), long.take(hearers)
    letter_keys, sound_keys = single.whole(), ~sounds.whole()
    (stemmed,) = (single.lengths >= _STEM).nonzero()
    stems = single.span(single.starts.take(stemmed), single.starts.take(stemmed) + _STEM) * np.uint64(3)
    return (
        np.concatenate([everyone, owners[spelt], everyone, hearers[heard], stemmed]),
        np.concatenate([letter_keys, deletions[spelt], sound_keys, ~mishearings[heard], stems]),
        (letter_keys >> 32).astype(np.uint16),
        (sound_keys >> 32).astype(np.uint16),
    )
