"""Earlier spellers: format 1 had none, and those of formats 2 and 3 had rules that were dropped since."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.spelling.batch import Hints, WordBatch
from spacy_oov.spelling.candidates import Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.cues import Probe, matrix
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.speller import Chances, Proposals, Speller
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array, Network, Strings
from spacy_oov.util.hashing import HashIndex, hashes


class SilentSpeller(Speller):
    """It knows no word, and takes every string as it is written."""

    @classmethod
    def of(cls, language: Language) -> Self:
        none = np.zeros(0, dtype=np.int32)
        index = HashIndex.of(hashes([]))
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
        return Chances({}, {}, {})

    def is_joined(self, batch: WordBatch, i: int, *, may_be_typo: bool) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class EarlySpeller(Speller):
    joined_first: bool  # are words with a gap between them never a typo of one word?
    unrelated_bonus: float  # added to a split's log odds if neither a donor nor a relative is there to go by
    row_gate: float | None = None  # a word is not checked if its row scores below this on the probe
    inflected_gate: float = 0.0  # takes its place for an inflected form of a lexicon's word

    def _in_doubt(self, batch: WordBatch, hints: Hints, entries: Array | None) -> list[int]:
        doubted = super()._in_doubt(batch, hints, entries)
        if entries is None or self.row_gate is None:
            return doubted
        gates = np.where(batch.in_lexicon, self.inflected_gate, self.row_gate)
        is_right = self.probe(batch.space.vectors(entries)) < gates
        return [i for i in doubted if not is_right[i]]

    def is_joined(self, batch: WordBatch, i: int, *, may_be_typo: bool) -> bool:
        return super().is_joined(batch, i, may_be_typo=may_be_typo and not self.joined_first)

    def _against_written(self, split_odds: dict[int, float], options: Proposals) -> dict[int, float]:
        if not split_odds:
            return {}
        known = matrix(options.split_cues, ["donor: present", "lemma: present"], len(options.splittable)).any(axis=1)
        factors = dict(zip(options.splittable.tolist(), np.exp(self.unrelated_bonus * ~known).tolist(), strict=True))
        return {word: odds * factors[word] for word, odds in split_odds.items()}
