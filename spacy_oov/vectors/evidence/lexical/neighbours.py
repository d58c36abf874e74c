"""The table words of the synsets that are linked to the word's own."""

from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Relation, Role
from spacy_oov.vectors.evidence.base import Slot, TrainingData
from spacy_oov.vectors.evidence.lexical.word_lists import ListedEvidence

_EITHER_WAY = {
    Relation.DERIVED: 1.5,
    Relation.SIMILAR: 1.0,
    Relation.OPPOSITE: 1.0,
    Relation.PART: 0.7,
    Relation.OTHER: 0.5,
}
_MOST_SISTERS = 60


class Neighbours(ListedEvidence):
    name = "neighbours"
    slots = (Slot("neighbours", ("spoke", "support"), prior=0.8, bonus=0.3, in_glossaries=0.5),)
    most = 9

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        """Beside a rich table, English WordNet's glosses say all that its links do."""
        lexicons = training.graph.lexicons if training.graph else []
        if training.is_rich_english and all(lexicon.role == Role.WORDNET for lexicon in lexicons):
            return None
        return super().fit(training)

    @staticmethod
    def relate(graph: Graph) -> sparse.csr_array:
        links = graph.links(_EITHER_WAY | {Relation.BROADER: 1.0}, _EITHER_WAY | {Relation.BROADER: 0.7})
        near = links @ graph.member_entries
        # Sisters, the fewer the closer.
        up = graph.links({Relation.BROADER: 1.0}, {})
        sizes = up.sum(axis=0)
        down = sparse.diags_array((sizes <= _MOST_SISTERS) / np.maximum(sizes, 1)) @ up.T
        return near + up @ (down @ graph.member_entries)
