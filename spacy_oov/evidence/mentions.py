"""The table words whose definitions use the word."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.evidence.base import Batch, Estimate, Evidence, Material, Slot
from spacy_oov.evidence.word_lists import WordLists
from spacy_oov.knowledge.lexicon import Relation


@dataclass(frozen=True)
class Mentions(Evidence):
    name = "mentions"
    slots = (Slot("mentions", cues=2, prior=0.3, bonus=0.3),)

    lists: WordLists

    @classmethod
    def fit(cls, material: Material) -> Self | None:
        if (graph := material.graph) is None:
            return None
        weights = sparse.diags_array(1 / np.sqrt(np.maximum(np.bincount(graph.gloss_synsets, minlength=graph.size), 1)))
        return cls(
            WordLists.strongest(graph.links({}, {Relation.GLOSS: 2.0}) @ weights @ graph.member_entries, most=24)
        )

    def estimate(self, batch: Batch) -> list[Estimate]:
        return self.lists.estimate(batch)
