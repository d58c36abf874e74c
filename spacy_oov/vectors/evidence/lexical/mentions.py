"""The table words whose definitions use the word."""

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.vectors.evidence.base import Slot
from spacy_oov.vectors.evidence.lexical.word_lists import ListedEvidence


class Mentions(ListedEvidence):
    name = "mentions"
    slots = (Slot("mentions", ("spoke", "support"), prior=0.3, bonus=0.6, in_glossaries=0.0),)
    most = 24

    @staticmethod
    def relate(graph: Graph) -> sparse.csr_array:
        weights = sparse.diags_array(1 / np.sqrt(np.maximum(np.bincount(graph.gloss_synsets, minlength=graph.size), 1)))
        return graph.links({}, {Relation.GLOSS: 2.0}) @ weights @ graph.member_entries
