"""Earlier spellers: format 1 had none, and format 3's passed over some rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.spelling.batch import Hints, WordBatch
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

    def read(self, batch: WordBatch, hints: Hints, entries: Array | None = None) -> Chances:
        return Chances({}, {})

    def is_joined(self, batch: WordBatch, i: int) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class RowGatedSpeller(Speller):
    row_gate: float  # a word is not checked if its row scores below this on the probe
    inflected_gate: float = 0.0  # takes its place for an inflected form of a lexicon's word

    def _in_doubt(self, batch: WordBatch, hints: Hints, entries: Array | None) -> list[int]:
        doubted = super()._in_doubt(batch, hints, entries)
        if entries is None:
            return doubted
        gates = np.where(batch.in_lexicon, self.inflected_gate, self.row_gate)
        is_right = self.probe(batch.space.vectors(entries)) < gates
        return [i for i in doubted if not is_right[i]]
