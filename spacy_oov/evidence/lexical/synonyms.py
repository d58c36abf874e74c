"""The table words that share a synset with the word."""

from scipy import sparse

from spacy_oov.evidence.base import Slot
from spacy_oov.evidence.lexical.word_lists import ListedEvidence
from spacy_oov.knowledge.graph import Graph


class Synonyms(ListedEvidence):
    name = "synonyms"
    slots = (Slot("synonyms", ("spoke", "support"), prior=2.0, bonus=0.2, in_glossaries=0.5),)
    most = 8

    @staticmethod
    def relate(graph: Graph) -> sparse.csr_array:
        return graph.member_entries
