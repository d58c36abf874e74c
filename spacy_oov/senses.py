"""The knowledge sources, joined into one graph, and the index from a word to its senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.arrays import Array, Strings, ranked
from spacy_oov.hashing import HashIndex, Letters, hashes
from spacy_oov.knowledge.glosses import is_content
from spacy_oov.knowledge.inflection import ENGLISH_ENDINGS
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.text import pieces, plain
from spacy_oov.vocabulary import Vocabulary

_INFLECTED = 0.2  # a sense reached through an ending, against one of the word as written
_OTHER_CASE = 0.25  # "China" for "china"
_OWN_SOURCE = 3.0  # a user's source, against WordNet
_PHRASE = 0.3  # a phrase's words together, against a word that the table has
_MOST_SENSES = 12


class Graph:
    """Lexicons side by side, with synsets and words numbered across them all. Used only in fitting."""

    def __init__(self, lexicons: Sequence[Lexicon], vocabulary: Vocabulary) -> None:
        self.lexicons = lexicons
        self.vocabulary = vocabulary
        self.first_synsets = np.cumsum([0, *(len(lexicon.ids) for lexicon in lexicons)])
        self.size = int(self.first_synsets[-1])
        self.words = [word for lexicon in lexicons for word in lexicon.words.tolist()]
        self.forms = [plain(word) for word in self.words]
        self.entries = vocabulary.index.find(hashes(self.forms))
        first_words = np.cumsum([0, *(len(lexicon.words) for lexicon in lexicons)])
        placed = list(zip(lexicons, self.first_synsets, first_words, strict=False))

        # One item per sense, that is, per lemma of a synset.
        self.synsets = np.repeat(np.arange(self.size), np.concatenate([x.members.sizes for x in lexicons]))
        self.lemmas = np.concatenate([x.members.values + word for x, _, word in placed])
        ranks = np.concatenate([x.sense_ranks for x in lexicons])
        counts = np.concatenate([x.sense_counts for x in lexicons])
        # How often a sense is meant, from its count in a tagged corpus and its rank; and its share of its word.
        self.usage = (1.0 + counts) ** 0.7 / (1.0 + ranks) ** 0.5
        _, spelling = np.unique(hashes(self.forms)[self.lemmas], return_inverse=True)
        self.shares = self.usage / np.bincount(spelling, self.usage)[spelling]

        self.edges = np.concatenate([x.edges + np.array([synset, synset, 0]) for x, synset, _ in placed])
        self.exceptions = np.concatenate([x.exceptions + word for x, _, word in placed])
        self.gloss_synsets = np.repeat(np.arange(self.size), np.concatenate([x.glosses.sizes for x in lexicons]))
        self.gloss_words = np.concatenate([x.glosses.values + word for x, _, word in placed])

    @cached_property
    def word_entries(self) -> sparse.csr_array:
        """(words, entries): a word's own entry or, for a phrase that the table lacks, those of its parts."""
        known = np.flatnonzero(self.entries >= 0)
        phrases = [i for i in np.flatnonzero(self.entries < 0).tolist() if not self.forms[i].isalpha()]
        parts = [(i, part) for i in phrases for part in pieces(self.forms[i]) if is_content(part)]
        owners = np.array([i for i, _ in parts], dtype=np.int64)
        entries = self.vocabulary.index.find(hashes([part for _, part in parts]))
        owners, entries = owners[entries >= 0], entries[entries >= 0]
        weights = np.concatenate([np.ones(len(known)), _PHRASE / np.bincount(owners)[owners]])
        places = np.concatenate([known, owners]), np.concatenate([self.entries[known], entries])
        return sparse.csr_array((weights, places), shape=(len(self.words), len(self.vocabulary.rows)))

    @cached_property
    def member_entries(self) -> sparse.csr_array:
        """(synsets, entries): a synset's lemmas, each weighted by the share of its use that this sense has."""
        weights = self.shares**0.7
        members = sparse.csr_array((weights, (self.synsets, self.lemmas)), shape=(self.size, len(self.words)))
        return members @ self.word_entries

    def links(self, forwards: dict[int, float], backwards: dict[int, float]) -> sparse.csr_array:
        """(synsets, synsets): edges weighted by relation, read from the origin and from the target."""
        origins, targets, relations = self.edges.T
        total = sparse.csr_array((self.size, self.size))
        for weights, places in ((forwards, (origins, targets)), (backwards, (targets, origins))):
            strengths = np.array([weights.get(relation, 0.0) for relation in range(relations.max(initial=0) + 1)])
            total += sparse.csr_array((strengths[relations], places), shape=total.shape)
        total.eliminate_zeros()
        return total


@dataclass(frozen=True)
class Senses:
    """The senses of a batch's words, likeliest first. A word's weights sum to 1."""

    owners: Array
    synsets: Array
    weights: Array
    inflected: Array  # per word: the share of its weight that came through an ending


@dataclass(frozen=True)
class SenseIndex:
    sources: list[str]
    first_synsets: Array  # per source
    ids: Strings
    index: HashIndex  # plain form -> sense; the next four have one item per sense
    synsets: Array
    weights: Array
    capitalised: Array
    irregular: Array
    parts_of_speech: Array  # per synset: the letter that ends a WordNet id
    english: bool

    @classmethod
    def fit(cls, graph: Graph, lang: str) -> Self:
        shape = (len(graph.words), len(graph.lemmas))
        senses_of = sparse.csr_array((np.ones(shape[1]), (graph.lemmas, np.arange(shape[1]))), shape=shape)
        pairs = senses_of[graph.exceptions[:, 1]].tocoo()
        words = np.concatenate([graph.lemmas, graph.exceptions[pairs.row, 0]])
        senses = np.concatenate([np.arange(shape[1]), pairs.col])
        sizes = np.diff(graph.first_synsets)
        from_wordnet = np.repeat([lexicon.name == "wordnet" for lexicon in graph.lexicons], sizes)
        ids = [synset for lexicon in graph.lexicons for synset in lexicon.ids.tolist()]
        synsets = graph.synsets[senses]
        return cls(
            sources=[lexicon.name for lexicon in graph.lexicons],
            first_synsets=graph.first_synsets[:-1],
            ids=Strings.of(ids),
            index=HashIndex.of(hashes(graph.forms)[words]),
            synsets=synsets.astype(np.int32),
            weights=(graph.usage[senses] * np.where(from_wordnet[synsets], 1, _OWN_SOURCE)).astype(np.float16),
            capitalised=np.array([word[:1].isupper() for word in graph.words])[words],
            irregular=np.arange(len(words)) >= shape[1],
            parts_of_speech=(np.array([ord(i[-1]) % 128 for i in ids]) * from_wordnet).astype(np.uint8),
            english=lang == "en",
        )

    def find(self, words: Sequence[str], letters: Letters, allowed: Array | None = None) -> Senses:
        """`letters` holds the words' plain forms, and `allowed` says which sources to use."""
        owners, senses = self.index.find_all(letters.whole())
        inflected = self.irregular[senses]
        if self.english:
            more_owners, more = self._through_endings(letters)
            owners, senses = np.concatenate([owners, more_owners]), np.concatenate([senses, more])
            inflected = np.concatenate([inflected, np.ones(len(more), dtype=bool)])
        if allowed is not None and not allowed.all():
            usable = allowed[self.source_of(self.synsets[senses])]
            owners, senses, inflected = owners[usable], senses[usable], inflected[usable]
        if not len(owners):
            return Senses(owners, owners, np.zeros(0), np.zeros(len(words)))
        capitalised = np.array([words[owner][0].isupper() for owner in owners.tolist()])
        weights = self.weights[senses] * np.where(inflected, _INFLECTED, 1.0)
        weights *= np.where(capitalised == self.capitalised[senses], 1.0, _OTHER_CASE)
        order, ranks = ranked(owners, weights)
        kept = order[ranks < _MOST_SENSES]
        owners, weights = owners[kept], weights[kept]
        weights /= np.bincount(owners, weights)[owners]
        through_endings = np.bincount(owners, weights * inflected[kept], minlength=len(words))
        return Senses(owners, self.synsets[senses[kept]], weights, through_endings)

    def source_of(self, synsets: Array) -> Array:
        return self.first_synsets.searchsorted(synsets, "right") - 1

    def _through_endings(self, letters: Letters) -> tuple[Array, Array]:
        cuts = letters.ends[:, None] - _ENDING_SIZES
        fits = cuts >= letters.starts[:, None] + 2
        owners, rules = (fits & (letters.span(cuts * fits, letters.ends[:, None]) == _ENDING_HASHES)).nonzero()
        if not len(owners):
            return owners, rules
        stems = letters.extended(letters.starts[owners], cuts[owners, rules], _RESTORED_HASHES[rules])
        asked, senses = self.index.find_all(stems)
        pos, wanted = self.parts_of_speech[self.synsets[senses]], _ENDING_POS[rules[asked]]
        agrees = ((pos == wanted) | ((pos == 0) & (wanted == ord("n")))) & ~self.irregular[senses]
        return owners[asked[agrees]], senses[agrees]


_ENDING_POS = np.array([ord(pos) for pos, _, _ in ENGLISH_ENDINGS])
_ENDING_SIZES = np.array([len(ending) for _, ending, _ in ENGLISH_ENDINGS])
_ENDING_HASHES = hashes([ending for _, ending, _ in ENGLISH_ENDINGS])
_RESTORED_HASHES = hashes([restored for _, _, restored in ENGLISH_ENDINGS])
