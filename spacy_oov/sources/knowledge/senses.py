"""The index from a word to its senses in the lexicons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.inflection import ENGLISH_ENDINGS
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.util.arrays import Array, Strings, ranked
from spacy_oov.util.hashing import HashIndex, Letters, hashes

OBSOLETE = 0.1  # a sense with no more weight than this is not in use


@dataclass(frozen=True)
class SourceInfo:
    """What a fit remembers of a lexicon besides its senses."""

    name: str
    role: str
    trust: float
    terms: int = 0  # how many distinct ones it has
    listed: int = 0  # and how many of those the table has too


@dataclass(frozen=True)
class Senses:
    """The senses of a batch's words, likeliest first. A word's weights sum to 1."""

    owners: Array
    synsets: Array
    weights: Array
    inflected: Array  # per word: the share of its weight that came through an ending
    # Per word: has it a sense that is in use? And one as it is written, where an ending may be wrong ("refered")?
    current: Array
    listed: Array
    common: Array  # per word: has a sense been met in a tagged corpus?


@dataclass(frozen=True)
class SenseIndex:
    sources: list[SourceInfo]
    first_synsets: Array  # per source
    ids: Strings
    index: HashIndex  # plain form -> sense; the next four have one item per sense
    synsets: Array
    weights: Array
    capitalised: Array
    irregular: Array
    parts_of_speech: Array  # per synset: the letter that ends a WordNet id
    english: bool
    inflected_weight: float = 0.2  # of a sense reached through an ending, against one of the word as written
    other_case_weight: float = 0.25  # of "China" for "china"
    most_senses: int = 12

    @classmethod
    def fit(cls, graph: Graph, lang: str) -> Self:
        shape = (len(graph.words), len(graph.lemmas))
        senses_of = sparse.csr_array((np.ones(shape[1]), (graph.lemmas, np.arange(shape[1]))), shape=shape)
        pairs = senses_of[graph.exceptions[:, 1]].tocoo()
        words = np.concatenate([graph.lemmas, graph.exceptions[pairs.row, 0]])
        senses = np.concatenate([np.arange(shape[1]), pairs.col])
        sizes = np.diff(graph.first_synsets)
        from_wordnet = np.repeat([lexicon.role == Role.WORDNET for lexicon in graph.lexicons], sizes)
        trust = np.repeat([lexicon.trust for lexicon in graph.lexicons], sizes)
        ids = [synset for lexicon in graph.lexicons for synset in lexicon.ids.tolist()]
        synsets = graph.synsets[senses]
        return cls(
            sources=[_info(graph, source) for source in range(len(graph.lexicons))],
            first_synsets=graph.first_synsets[:-1],
            ids=Strings.of(ids),
            index=HashIndex.of(graph.keys[words]),
            synsets=synsets.astype(np.int32),
            weights=(graph.usage[senses] * trust[synsets]).astype(np.float16),
            capitalised=np.array([word[:1].isupper() for word in graph.words])[words],
            irregular=np.arange(len(words)) >= shape[1],
            parts_of_speech=(np.array([ord(i[-1]) % 128 for i in ids]) * from_wordnet).astype(np.uint8),
            english=lang == "en",
        )

    def counted_in(self, graph: Graph) -> Self:
        """The same index, for the same lexicons beside another table."""
        return replace(self, sources=[_info(graph, source) for source in range(len(graph.lexicons))])

    def find(self, words: Sequence[str], letters: Letters, allowed: Array | None = None) -> Senses:
        """`letters` holds the words' plain forms, and `allowed` says which sources to use."""
        owners, senses = self.index.find_all(letters.whole())
        inflected = self.irregular[senses]
        as_written = np.ones(len(senses), dtype=bool)
        if self.english:
            more_owners, more = self._through_endings(letters)
            owners = np.concatenate([owners, more_owners])
            senses = np.concatenate([senses, more])
            inflected = np.concatenate([inflected, np.ones(len(more), dtype=bool)])
            as_written = np.concatenate([as_written, np.zeros(len(more), dtype=bool)])
        if allowed is not None and not allowed.all():
            usable = allowed[self.source_of(self.synsets[senses])]
            owners = owners[usable]
            senses = senses[usable]
            inflected = inflected[usable]
            as_written = as_written[usable]
        if not len(owners):
            return Senses(owners, owners, np.zeros(0), np.zeros(len(words)), *np.zeros((3, len(words)), dtype=bool))
        in_use = self.weights[senses] > OBSOLETE
        current, listed = (np.bincount(owners, kept, len(words)) > 0 for kept in (in_use, in_use & as_written))
        common = np.bincount(owners, self.weights[senses] > 1.1, len(words)) > 0
        capitalised = np.array([words[owner][0].isupper() for owner in owners.tolist()])
        weights = self.weights[senses] * np.where(inflected, self.inflected_weight, 1.0)
        weights *= np.where(capitalised == self.capitalised[senses], 1.0, self.other_case_weight)
        order, ranks = ranked(owners, weights)
        kept = order[ranks < self.most_senses]
        owners = owners[kept]
        weights = weights[kept]
        weights /= np.bincount(owners, weights)[owners]
        through_endings = np.bincount(owners, weights * inflected[kept], minlength=len(words))
        return Senses(owners, self.synsets[senses[kept]], weights, through_endings, current, listed, common)

    def has(self, letters: Letters) -> tuple[Array, Array]:
        """`Senses.current` and `Senses.listed` alone, which is far quicker for many words."""
        found = [self.index.find_all(letters.whole()), *([self._through_endings(letters)] if self.english else [])]
        masks = [
            np.bincount(owners, self.weights[senses] > OBSOLETE, len(letters.lengths)) > 0 for owners, senses in found
        ]
        return masks[0] | masks[-1], masks[0]

    def source_of(self, synsets: Array) -> Array:
        return self.first_synsets.searchsorted(synsets, "right") - 1

    def shares(self, senses: Senses, size: int) -> Array:
        """(size, sources): how much of each word's weight each source has."""
        cells = senses.owners * len(self.sources) + self.source_of(senses.synsets)
        return np.bincount(cells, senses.weights, size * len(self.sources)).reshape(size, -1)

    def with_role(self, role: Role) -> Array:
        return np.array([source.role == role for source in self.sources])

    def _through_endings(self, letters: Letters) -> tuple[Array, Array]:
        cuts = letters.ends[:, None] - _ENDING_SIZES
        fits = cuts >= letters.starts[:, None] + 2
        owners, rules = (fits & (letters.span(cuts * fits, letters.ends[:, None]) == _ENDING_HASHES)).nonzero()
        if not len(owners):
            return owners, rules
        stems = letters.extended(letters.starts[owners], cuts[owners, rules], _RESTORED_HASHES[rules])
        asked, senses = self.index.find_all(stems)
        pos = self.parts_of_speech[self.synsets[senses]]
        wanted = _ENDING_POS[rules[asked]]
        agrees = ((pos == wanted) | ((pos == 0) & (wanted == ord("n")))) & ~self.irregular[senses]
        return owners[asked[agrees]], senses[agrees]


def _info(graph: Graph, source: int) -> SourceInfo:
    lexicon = graph.lexicons[source]
    lemmas = graph.lemmas_of(source)
    _, distinct = np.unique(graph.keys[lemmas], return_index=True)
    listed = int(np.count_nonzero(graph.entries[lemmas[distinct]] >= 0))
    return SourceInfo(lexicon.name, lexicon.role, lexicon.trust, len(distinct), listed)


_ENDING_POS = np.array([ord(pos) for pos, _, _ in ENGLISH_ENDINGS])
_ENDING_SIZES = np.array([len(ending) for _, ending, _ in ENGLISH_ENDINGS])
_ENDING_HASHES = hashes([ending for _, ending, _ in ENGLISH_ENDINGS])
_RESTORED_HASHES = hashes([restored for _, _, restored in ENGLISH_ENDINGS])
