"""The table words that share a synset with the word."""

from dataclasses import dataclass
from typing import Self

from spacy_oov.evidence.base import Batch, Estimate, Evidence, Material, Slot
from spacy_oov.evidence.word_lists import WordLists


@dataclass(frozen=True)
class Synonyms(Evidence):
    name = "synonyms"
    slots = (Slot("synonyms", cues=2, prior=2.0, bonus=0.2),)

    lists: WordLists

    @classmethod
    def fit(cls, material: Material) -> Self | None:
        if (graph := material.graph) is None:
            return None
        return cls(WordLists.strongest(graph.member_entries, most=8))

    def estimate(self, batch: Batch) -> list[Estimate]:
        return self.lists.estimate(batch)
