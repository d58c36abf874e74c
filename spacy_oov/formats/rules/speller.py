"""Format 1 had no speller."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from spacy_oov.spelling.candidates import Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.cues import Probe
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.speller import Chances, Speller
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array, Network, Strings
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.vectors.evidence.base import Batch, Evidence


class SilentSpeller(Speller):
    """It knows no word, and takes every string as it is written."""

    @classmethod
    def of(cls, language: Language) -> Self:
        none, index = np.zeros(0, dtype=np.int32), HashIndex.of(hashes([]))
        return cls(
            known=KnownWords(none.view(np.uint8), Strings.of([]), none, none, none, none),
            language=language,
            candidates=Candidates(index, none, none),
            letter_model=LetterModel(none),
            dictionary=Dictionary.empty(),
            foreign=none,
            word_pairs=WordPairs.empty(),
            chat=Chat([], []),
            probe=Probe(none, 0.0, 0.0),
            listed=index,
            typo_network=Network(none, none, [], []),
            typo_cues=[],
            split_network=Network(none, none, [], []),
            split_cues=[],
        )

    def read(self, batch: Batch, evidence: Sequence[Evidence], entries: Array | None = None) -> Chances:
        return Chances({}, {})

    def is_joined(self, batch: Batch, i: int) -> bool:
        return False
