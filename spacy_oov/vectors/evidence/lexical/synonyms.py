"""The table words that share a synset with the word."""

from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.vectors.evidence.base import Slot
from spacy_oov.vectors.evidence.lexical.word_lists import ListedEvidence


class Synonyms(ListedEvidence):
    name = "synonyms"
    slots = (Slot("synonyms", ("spoke", "support"), prior=2.0, bonus=0.2, in_glossaries=0.5),)
    most = 8

    @staticmethod
    def relate(graph: Graph) -> sparse.csr_array:
        return graph.member_entries
