"""The named numbers that the speller's networks read. A fit lists those that its networks were trained with."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul

import numpy as np
from rapidfuzz.distance import OSA, Indel, Levenshtein, Postfix, Prefix

from spacy_oov.spelling.batch import Hints, WordBatch
from spacy_oov.spelling.known_words import KnownWords, Split
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.arrays import Array, lengths_of, unit

Cues = dict[str, Array]  # each is (n,)

_DOUBLED = re.compile(r"(.)(?=\1)")
_UNKNOWN_PART = -17.0  # a log probability


@dataclass(frozen=True)
class Probe:
    """A direction in the table's space, along which its misspelt rows score about 1 and the others about 0."""

    direction: Array
    offset: float
    likeness: float  # the usual cosine of a misspelling's row with that of the word that was meant

    def __call__(self, vectors: Array) -> Array:
        return np.einsum("nd,d->n", vectors, self.direction) + self.offset


@dataclass(frozen=True)
class Gate:
    """A linear test, on cues that cost nothing more, of whether a word is worth a search for corrections and splits."""

    cues: list[str]
    weights: list[float]
    least: float

    def passes(self, cues: Cues, size: int) -> list[bool]:
        return [sum(map(mul, row, self.weights)) >= self.least for row in matrix(cues, self.cues, size).tolist()]


def columns(records: Sequence[Mapping[str, float]]) -> Cues:
    """Records with the same keys, as an array for each key."""
    values = np.array([list(record.values()) for record in records], dtype=np.float32)
    return dict(zip(records[0], values.T, strict=True))


def matrix(cues: Cues, names: Sequence[str], size: int) -> Array:
    """(size, names). The cues of evidence that has nothing to say are 0."""
    silent = np.zeros(size)
    return np.array([cues.get(name, silent) for name in names], dtype=np.float32).T


def error_cues(typed: str, meant: str, language: Language) -> dict[str, float]:
    """How likely the error is: by finger, by ear, in doubled letters, or at the ending."""
    edits = OSA.distance(typed, meant)
    head = Prefix.similarity(typed, meant)
    growth = len(typed) - len(meant)
    undoubled, heard, consonants = _simplified(typed, language)
    meant_undoubled, meant_heard, meant_consonants = _simplified(meant, language)
    # The letters where the two words part.
    before = _letter(typed, head - 1, language)
    own = _letter(typed, head, language)
    after = _letter(typed, head + 1, language)
    other = _letter(meant, head, language)
    near = language.next_to.get(own, "")
    own_vowel = own in language.vowels
    other_vowel = other in language.vowels
    return {
        "edits": edits,
        "one edit": edits == 1,
        "swaps": Levenshtein.distance(typed, meant) - edits,
        "indels": Indel.distance(typed, meant),
        "edits, undoubled": OSA.distance(undoubled, meant_undoubled),
        "edits by ear": OSA.distance(heard, meant_heard),
        "edits in consonants": OSA.distance(consonants, meant_consonants),
        "growth": growth,
        "change in length": abs(growth),
        "same start": min(head, 4),
        "first letter differs": head == 0,
        "same end": min(Postfix.similarity(typed, meant), 3),
        "one starts the other": head in (len(typed), len(meant)),
        "neighbouring key": growth == 0 and other in near,
        "other vowel": growth == 0 and own_vowel and other_vowel,
        "stray key": growth > 0 and (after in near or before in near),
        "added vowel": growth > 0 and own_vowel,
        "dropped vowel": growth < 0 and other_vowel,
        "same letters": not growth and sorted(typed) == sorted(meant),
        "last letter only": head >= max(len(typed), len(meant)) - 1,
    }


def _simplified(form: str, language: Language) -> tuple[str, str, str]:
    """Without doubled letters; that as it is heard, where every vowel is "a"; and its consonants alone."""
    undoubled = _undoubled(form)
    heard = _undoubled(language.heard(undoubled))
    return undoubled, heard, heard.replace("a", "")


@lru_cache(maxsize=4_096)  # a typed word is compared with several, and the same words are often meant
def _undoubled(form: str) -> str:
    return _DOUBLED.sub("", form)


def _letter(form: str, at: int, language: Language) -> str:
    return chr(ord(form[at]) % language.alphabet) if 0 <= at < len(form) else "\0"


def split_cues(word: str, length: int, split: Split, known: KnownWords) -> dict[str, float]:
    logs = [known.log_probs.item(place) if place >= 0 else _UNKNOWN_PART for place in split.places]
    sizes = [min(len(part), 6) for part in split.parts]
    return {
        "parts": math.log(len(sizes)),
        "frequency per part": sum(logs) / len(logs),
        "frequency per letter": sum(logs) / (length + 1),
        "rarest part": min(logs),
        "commonest part": max(logs),
        "shortest part": min(sizes),
        "letters per part": math.log(length / len(sizes)),
        "first size": sizes[0],
        "last size": sizes[-1],
        "first frequency": logs[0],
        "last frequency": logs[-1],
        "marked": split.pieces > 1,
        "all marked": split.pieces == len(sizes),
        "skipped": min(split.skipped, 3),
        "all letters": word.isalpha(),
        "letters and digits": word.isalnum(),
    }


class WordCues:
    """What a batch's evidence says of each string itself. `donated` and `guessed` are (words, d) unit vectors."""

    def __init__(self, batch: WordBatch, hints: Hints, probe: Probe, *, by_form: bool) -> None:
        size = len(batch.words)
        self._batch = batch
        self.donated, self.guessed = np.zeros((2, size, batch.space.data.shape[1]), dtype=np.float32)
        self.cues = {"in a lexicon": batch.in_lexicon, "length": np.log(batch.letters.lengths)}
        self._put("has lexicons", slice(None), batch.sense_index is not None)
        self._put("has donors", slice(None), hints.has_donors)
        for owners, vectors, cues in hints.estimates("donor"):
            self.donated[owners] = unit(vectors)
            self._put_all("donor", owners, {"present": 1, "misspelt": probe(vectors), **cues})
        if by_form:  # a derived word's letters say much; a typo's, little
            for _, vectors, cues in hints.estimates("form"):
                self.guessed = unit(vectors)
                found = {"strength": lengths_of(vectors), "misspelt": probe(vectors), **cues}
                self.cues |= {f"form: {name}": values for name, values in found.items()}
            for owners, _, cues in hints.estimates("lemma"):
                self._put_all("lemma", owners, {"present": 1, **cues})

    def __getitem__(self, name: str) -> Array:
        return self.cues[name] if name in self.cues else np.zeros(len(self._batch.words))

    def add_letters(self, chosen: Array, vocabulary: Vocabulary) -> None:
        """These cost more, and are worked out only for the `chosen` words."""
        batch = self._batch
        places = chosen.tolist()
        for name, values in vocabulary.letter_cues([batch.forms[i] for i in places]).items():
            self._put(name, chosen, values)
        for name, test in (("lower case", str.islower), ("title case", str.istitle), ("upper case", str.isupper)):
            self._put(name, chosen, [test(batch.words[i]) for i in places])

    def of(self, words: Array) -> Cues:
        return {name: values.take(words) for name, values in self.cues.items()}

    def _put_all(self, kind: str, owners: Array, cues: Mapping[str, Array | int]) -> None:
        for name, values in cues.items():
            self._put(f"{kind}: {name}", owners, values)

    def _put(self, name: str, owners: Array | slice, values: object) -> None:
        if name not in self.cues:
            self.cues[name] = np.zeros(len(self._batch.words), dtype=np.float32)
        self.cues[name][owners] = values
