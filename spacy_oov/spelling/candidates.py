"""The known words that a string may be a misspelling of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.util.arrays import Array, ranked
from spacy_oov.util.hashing import HashIndex, Letters

SIZES = range(3, 31)  # of a word that can be corrected

_COMMON = 25_000  # these many words are indexed more richly: they are what people mostly misspell
_PER_KEY = 12
SHORTLIST = 7
_LONG_SKELETON = 5  # consonants; from here on, a skeleton less one still picks out few words
_STEM = 5  # letters; a word with a wrong ending is found by these


Pairs = tuple[Array, Array]  # forms' positions, sorted, and known words' places


@dataclass(frozen=True)
class Candidates:
    """A word and its misspelling share a key: their stem, or their letters or consonants, whole or less one."""

    index: HashIndex  # key -> place among the known words
    letters: Array  # per known word: a short hash of its letters, undoubled
    sounds: Array  # and of its consonants

    @classmethod
    def fit(cls, forms: Sequence[str], language: Language) -> Self:
        written = Letters.of(forms)
        owners, keys, letters, sounds = _keys(written, language, rich=_COMMON)
        order = np.lexsort((owners, keys))
        owners = owners[order]
        keys = keys[order]
        kept = np.arange(len(keys)) - keys.searchsorted(keys) < _PER_KEY
        return cls(HashIndex.of(keys[kept], owners[kept], rough=True), letters, sounds)

    def find(
        self, forms: list[str], known: KnownWords, language: Language, floors: Array, least_score: float | None = None
    ) -> tuple[Pairs, Pairs]:
        """The shortlist, and the one that it would be without `least_score`.

        `floors` is each form's least log probability.
        """
        written = Letters.of(forms)
        owners, keys, letters, sounds = _keys(written, language, rich=len(forms))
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
            return (likely, likely), (likely, likely)
        words, places, log_probs, doubling, alike, allowed = (
            column.take(likely) for column in (words, places, log_probs, doubling, alike, allowed)
        )
        typed = np.array(forms, dtype=object).take(words).tolist()
        edits = cpdist(typed, known.forms.take(places).tolist(), scorer=OSA.distance, score_cutoff=4, dtype=np.int32)
        scores = 0.55 * log_probs - 2.0 * edits + 1.5 * doubling + 0.8 * alike

        def best(is_eligible: Array) -> Pairs:
            (near,) = is_eligible.nonzero()
            order, ranks = ranked(words.take(near), scores.take(near))
            kept = near.take(order[ranks < SHORTLIST])
            return words.take(kept), places.take(kept)

        is_near = edits <= allowed
        wide = best(is_near)
        return wide if least_score is None else best(is_near & (alike | (scores > least_score))), wide


def _keys(written: Letters, language: Language, rich: int) -> tuple[Array, Array, Array, Array]:
    """Every key with its word; then, per word, short hashes of its undoubled letters and of its sounds.

    Past the first `rich` words, one with a long skeleton is found by that alone.
    """
    single = written.squeezed(written.codes)
    consonants = language.consonants
    codes = np.where(single.codes < len(consonants), consonants.take(single.codes, mode="clip"), single.codes)
    codes[single.starts] = np.maximum(codes[single.starts], 1)  # that a word opens with a vowel is heard
    sounds = single.squeezed(codes)
    everyone = np.arange(len(written.lengths))
    long = sounds.lengths >= _LONG_SKELETON
    (owners, deletions) = single.deletions()
    (hearers, mishearings) = sounds.deletions()
    spelt = (owners < rich) | ~long.take(owners)
    heard = long.take(hearers)
    letter_keys = single.whole()
    sound_keys = ~sounds.whole()
    (stemmed,) = (single.lengths >= _STEM).nonzero()
    stems = single.span(single.starts.take(stemmed), single.starts.take(stemmed) + _STEM) * np.uint64(3)
    return (
        np.concatenate([everyone, owners[spelt], everyone, hearers[heard], stemmed]),
        np.concatenate([letter_keys, deletions[spelt], sound_keys, ~mishearings[heard], stems]),
        (letter_keys >> 32).astype(np.uint16),
        (sound_keys >> 32).astype(np.uint16),
    )
