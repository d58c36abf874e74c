"""The WordNet methods of the ALIGN paper, in its own forms."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.build.node2vec import adjacency
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Lexicon
from spacy_oov.util.arrays import Array, ridge, unit
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.evidence.lexical.align import CCA, bridges
from spacy_oov.vectors.stages.inducer import Inducer

Senses = Callable[[str], Array]  # a word's vectors, one per sense


class WordNetMethods:
    """All see the same table, through `inducer`, and find a word's synsets in the same way."""

    def __init__(self, lexicon: Lexicon, inducer: Inducer) -> None:
        self.lexicon, self.space = lexicon, inducer.space
        self.graph = Graph([lexicon], inducer.fit.table_index)
        self.nodes = unit(lexicon.nodes.take(slice(None)))
        self._index = inducer.fit.senses

    def synsets(self, word: str) -> Array:
        """All senses of the word as written, or else those of its lemma."""
        assert self._index is not None
        _, senses = self._index.index.find_all(Batch([word], self.space, None).letters.whole())
        return self._index.synsets[senses] if len(senses) else Batch([word], self.space, self._index).senses.synsets

    def table_vectors(self, entries: Array) -> Array:
        return self.space.vectors(entries) + self.space.table_index.mean

    def definition(self, synset: int) -> Array:
        """The table entries of a gloss's content words, in order."""
        entries = self.graph.entries[self.lexicon.glosses[synset]]
        return entries[entries >= 0]

    def node2vec(self, word: str) -> Array:
        return self.nodes[self.synsets(word)]

    def align(
        self, *, most_bridges: int | None, least_squares: bool = False
    ) -> tuple[Senses, Callable[[Array], Array]]:
        """Sense vectors in the shared space, and the way for table vectors to get there.

        With `most_bridges`, the commonest monosemous words are the bridges.
        """
        synsets, entries = bridges(self.graph)
        chosen = np.argsort(-self.space.table_index.commonness[entries], kind="stable")[:most_bridges]
        nodes, vectors = self.nodes[synsets[chosen]], self.table_vectors(entries[chosen])
        if least_squares:
            matrix = ridge(nodes, vectors, penalty=1e-3)
            return lambda word: self.node2vec(word) @ matrix, unit
        cca = CCA.fit(nodes, vectors)
        return lambda word: cca.from_left(self.node2vec(word)), lambda rows: cca.from_right(unit(rows))

    def additive(self, word: str) -> Array:
        """Lazaridou, Marelli and Baroni (2017): the centroid of the definition's content words."""
        definitions = [entries for synset in self.synsets(word) if len(entries := self.definition(synset))]
        return self._rows([self.table_vectors(entries).mean(axis=0) for entries in definitions])

    def semland(self, words: Sequence[str], landmarks: int = 10) -> Senses:
        """Pilehvar and Collier (2017): the table words of highest personalised PageRank, with falling weights."""
        graph = adjacency(self.lexicon)
        walk = (0.85 * graph @ sparse.diags_array(1 / np.maximum(graph.sum(axis=0), 1))).astype(np.float32).tocsr()
        # Each synset is represented by the table word that most often means it.
        members = self.graph.member_entries
        answered = np.flatnonzero(np.diff(members.indptr))
        representatives = np.asarray(members[answered].argmax(axis=1)).ravel()
        known = [word for word in words if len(self.synsets(word))]
        found = {}
        for start in range(0, len(known), 128):
            chunk = known[start : start + 128]
            seeds = np.zeros((graph.shape[0], len(chunk)), dtype=np.float32)
            for column, word in enumerate(chunk):
                seeds[self.synsets(word), column] = 1
            ranks = seeds
            for _ in range(8):
                ranks = walk @ ranks + 0.15 * seeds
            for word, scores in zip(chunk, np.ascontiguousarray(ranks[answered].T), strict=True):
                best = np.argpartition(-scores, landmarks)[:landmarks]
                weights = 1 / np.arange(1, landmarks + 1)
                found[word] = weights @ self.table_vectors(representatives[best[np.argsort(-scores[best])]])
        return lambda word: self._rows([found[word]] if word in found else [])

    def _rows(self, vectors: list[Array]) -> Array:
        return np.array(vectors, dtype=np.float32).reshape(-1, self.space.data.shape[1])
