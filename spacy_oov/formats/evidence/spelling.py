"""The table words that the word may be a misspelling of: slips, stretched letters, spelling by ear."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from spacy_oov.util.arrays import Array, Strings, ranked, runs
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.util.keyboard import NEXT_TO
from spacy_oov.util.text import STRETCH
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot

_LONGEST = 30
_SHORTLIST = 8
_CUES = ("cost", "edits", "prior", "same letters", "same sounds", "swapped", "stretched", "at the end")
_TWO = np.array([[0], [1]])

_SOUNDS = np.arange(128, dtype=np.uint32)
for _letters, _sound in {"aeiouyhw-'": "\0", "ckqszx": "c", "mn": "n"}.items():
    _SOUNDS[list(_letters.encode())] = ord(_sound)
_CONFUSED = np.zeros((128, 128), dtype=bool)  # letters that are typed for each other, by finger or by ear
for _key, _others in [*NEXT_TO.items(), *((key, group) for group in ("aeiouy", "cks", "sz") for key in group)]:
    _CONFUSED[ord(_key), list(_others.encode())] = True


@dataclass(frozen=True)
class SpellingV1(Evidence):
    """Candidates share a key with the word: the same letters less one, or the same consonant sounds."""

    name = "spelling"
    slots = (Slot("spelling", _CUES, prior=1.0, verbatim=True), Slot("other spellings", ("odds", "share")))

    index: HashIndex  # key -> place in the dictionary, which lists the commonest word first
    words: Strings
    entries: Array
    priors: Array  # how likely the word is to be what someone meant
    letters: Array
    sounds: Array

    def estimate(self, batch: Batch) -> list[Estimate]:
        forms = _unstretched(batch)
        chosen = np.array([i for i, form in enumerate(forms) if _is_wordlike(form)], dtype=np.int64)
        if not len(chosen):
            return []
        forms = [forms[i] for i in chosen.tolist()]
        written = Letters.of(forms)
        words, places, same_letters, same_sounds = self._shortlist(written, batch.masked[chosen])
        if not len(words):
            return []
        typed = [forms[i] for i in words.tolist()]
        meant = self.words.take(places)
        edits, agreed = (cpdist(typed, meant, scorer=measure, dtype=np.int32) for measure in _MEASURES)
        # The first two letters of each word from where they part.
        intended = Letters.of(meant)
        own = written.codes.take(written.starts[words] + agreed + _TWO, mode="clip")
        other = intended.codes.take(intended.starts + agreed + _TWO, mode="clip")
        growth = written.lengths[words] - intended.lengths
        swapped = (own[0] == other[1]) & (own[1] == other[0]) & (agreed + 2 <= intended.lengths + np.minimum(growth, 0))
        unlikely = (growth == 0) & ~swapped & (edits > 0) & ~_CONFUSED[own[0] % 128, other[0] % 128]
        entries = self.entries[places]
        owners = chosen[words]
        priors = self.priors[places].astype(np.float64)
        # Roughly minus the log probability of this error; tuned on typos in codespell's dictionary.
        costs = (
            2.2 * np.where(same_letters, 0.4 * edits, edits)
            + 1.0 * unlikely
            - 1.0 * swapped
            + growth
            + 2.2 * (agreed == 0)
            + 0.7 * (written.codes[written.ends[words] - 1] != intended.codes[intended.ends - 1])
            - 0.4 * same_sounds
            - 0.75 * priors
        )
        order, ranks = ranked(owners, -costs)
        best = order[ranks == 0]
        rest = order[(ranks > 0) & (ranks < 5)]
        odds = np.exp(np.maximum(costs[best][owners[best].searchsorted(owners[rest])] - costs[rest], -20))
        unsure, others, totals = batch.space.means(owners[rest], entries[rest], odds)
        sizes = written.lengths[words[best]]
        stretched = batch.letters.lengths[owners[best]] > sizes
        at_end = sizes - agreed[best] <= 1
        cues = [cue[best] for cue in (costs, edits, priors, same_letters, same_sounds, swapped)]
        return [
            Estimate(
                owners[best],
                batch.space.vectors(entries[best]),
                dict(zip(_CUES, [*cues, stretched, at_end], strict=True)),
            ),
            Estimate(unsure, others, {"odds": np.log(totals), "share": totals / (1 + totals)}),
        ]

    def _shortlist(self, written: Letters, masked: Array) -> tuple[Array, Array, Array, Array]:
        """Pairs of a form and a dictionary word, and whether they differ only in doubling, or sound alike."""
        owners, keys, letters, sounds = _keys(written)
        asked, places = self.index.find_all(keys)
        found = owners[asked] * len(self.entries) + places
        found.sort()
        pairs, repeats = runs(found)
        shared = np.bincount(repeats)
        words, places = np.divmod(pairs, len(self.entries))
        usable = self.entries[places] != masked[words]
        words = words[usable]
        places = places[usable]
        alike = self.sounds[places] == sounds[words]
        # Many words share their sounds, so that key counts for half.
        order, ranks = ranked(words, 2 * shared[usable] - alike - 0.5 * np.log1p(places))
        kept = order[ranks < _SHORTLIST]
        words = words[kept]
        places = places[kept]
        return words, places, self.letters[places] == letters[words], alike[kept]


_MEASURES = (OSA.distance, Prefix.similarity)


def _is_wordlike(form: str) -> bool:
    return 3 <= len(form) <= _LONGEST and (form.isalpha() or form.replace("-", "").replace("'", "").isalpha())


def _unstretched(batch: Batch) -> list[str]:
    """The forms with no letter more than twice in a row. The pattern is slow, so only suspects meet it."""
    forms = list(batch.forms)
    codes = batch.letters.codes
    (triples,) = ((codes[:-2] == codes[1:-1]) & (codes[:-2] == codes[2:])).nonzero()
    for i in set(batch.letters.ends.searchsorted(triples, "right").tolist()):
        forms[i] = STRETCH.sub(r"\1\1", forms[i])
    return forms


def _keys(written: Letters) -> tuple[Array, Array, Array, Array]:
    """Every key with its word; then, per word, short hashes of its undoubled letters and of its sounds."""
    single = written.squeezed(written.codes)
    codes = np.where(single.codes < 128, _SOUNDS[single.codes % 128], single.codes)
    codes[single.starts] = np.maximum(codes[single.starts], 1)  # that a word opens with a vowel is heard
    sounds = single.squeezed(codes)
    owners, deletions = single.deletions()
    everyone = np.arange(len(written.lengths))
    telling = sounds.lengths >= 4
    letter_keys = single.whole()
    sound_keys = ~sounds.whole()
    return (
        np.concatenate([everyone, owners, everyone[telling]]),
        np.concatenate([letter_keys, deletions, sound_keys[telling]]),
        (letter_keys >> 32).astype(np.uint16),
        (sound_keys >> 32).astype(np.uint16),
    )
