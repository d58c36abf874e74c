"""The table words of the synsets that are linked to the word's own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.evidence.base import Batch, Estimate, Evidence, Material, Slot
from spacy_oov.evidence.word_lists import WordLists
from spacy_oov.knowledge.lexicon import Relation

_EITHER_WAY = {
    Relation.DERIVED: 1.5,
    Relation.SIMILAR: 1.0,
    Relation.OPPOSITE: 1.0,
    Relation.PART: 0.7,
    Relation.OTHER: 0.5,
}
_MOST_SISTERS = 60


@dataclass(frozen=True)
class Neighbours(Evidence):
    name = "neighbours"
    slots = (Slot("neighbours", cues=2, prior=0.8, bonus=0.3),)

    lists: WordLists

    @classmethod
    def fit(cls, material: Material) -> Self | None:
        if (graph := material.graph) is None:
            return None
        links = graph.links(_EITHER_WAY | {Relation.BROADER: 1.0}, _EITHER_WAY | {Relation.BROADER: 0.7})
        near = links @ graph.member_entries
        # Sisters, the fewer the closer.
        up = graph.links({Relation.BROADER: 1.0}, {})
        sizes = up.sum(axis=0)
        down = sparse.diags_array((sizes <= _MOST_SISTERS) / np.maximum(sizes, 1)) @ up.T
        return cls(WordLists.strongest(near + up @ (down @ graph.member_entries), most=12))

    def estimate(self, batch: Batch) -> list[Estimate]:
        return self.lists.estimate(batch)
