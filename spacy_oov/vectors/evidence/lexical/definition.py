"""The table words of the word's definitions, weighted by their rarity in definitions."""

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.vectors.evidence.base import Slot
from spacy_oov.vectors.evidence.lexical.word_lists import ListedEvidence


class Definition(ListedEvidence):
    name = "definition"
    slots = (Slot("definition", ("spoke", "support"), prior=1.0, bonus=0.1, in_glossaries=0.5),)
    most = 10

    @staticmethod
    def relate(graph: Graph) -> sparse.csr_array:
        counts = np.bincount(graph.gloss_words, minlength=len(graph.words))
        weights = (1 + counts[graph.gloss_words] / 30) ** -0.3
        shape = graph.size, len(graph.words)
        words = sparse.csr_array((weights, (graph.gloss_synsets, graph.gloss_words)), shape=shape)
        # A wordnet in another language has no definitions of its own, but it has their senses.
        unworded = sparse.diags_array((np.diff(words.indptr) == 0).astype(float))
        senses = unworded @ graph.links({Relation.GLOSS: 1.0}, {})
        return words @ graph.word_entries + senses @ graph.member_entries
