"""Some of an index's names, encoded. Terms that are added later make a segment of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from spacy_oov.search.clusters import Clusters
from spacy_oov.search.letters import word_columns
from spacy_oov.search.names import Name
from spacy_oov.search.top import top
from spacy_oov.util.arrays import Array, Quantised, Ragged, Strings, unit
from spacy_oov.util.hashing import HashIndex
from spacy_oov.util.text import MAX_LENGTH, fold
from spacy_oov.vectors.means import weighted_means
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.weights import word_weights

COMPARED = 1_500  # a query's vector is compared with at least this many names: those of the nearest clusters


@dataclass(frozen=True)
class Words:
    """Distinct words, each with its unit vector and its weight in this catalogue."""

    spellings: Strings
    vectors: Quantised
    weights: Array

    @classmethod
    def of(cls, words: Sequence[str], inducer: Inducer, rarity: Array) -> "Words":
        vectors = [Quantised.of(inducer.space.data[:0])]
        weights = [np.zeros(0)]
        for part in (words[start : start + 20_000] for start in range(0, len(words), 20_000)):
            found = inducer.vectors_of(part)
            forms = list(map(fold, part))
            meant = [correction or form for form, correction in zip(forms, found.corrections, strict=True)]
            vectors.append(Quantised.of(unit(found.vectors)))
            weights.append(
                np.sqrt(word_weights(meant, found.confidences, inducer.guesser)) * rarity[word_columns(meant)]
            )
        return cls(Strings.of(words), joined(vectors), np.concatenate(weights).astype(np.float32))

    def find(self, word: str) -> int:
        """Its place, or -1. A lower-case word is found capitalised too, as catalogues often have it."""
        return self._places.get(word, self._places.get(word.capitalize(), -1) if word.islower() else -1)

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {word: i for i, word in enumerate(self.spellings.tolist())}


@dataclass(frozen=True)
class Segment:
    names: Strings
    concepts: Array  # per name: the place of its id in the index
    exact: HashIndex  # a folded name -> its place
    words: Words
    vectors: Quantised  # per name
    clusters: Clusters
    members: Ragged  # cluster -> names
    features: Array  # sorted: the letter features that occur
    postings: Ragged  # per feature: the names that have it
    posting_weights: Array
    initials: HashIndex | None = None  # -> a name's place. Format 1 had none, and is rebuilt

    def candidates(
        self, vector: Array, letters: sparse.csr_array, count: int, also: Array
    ) -> tuple[Array, Array, Array]:
        """The `count` best names by letters and by meaning, and those in `also`, with their cosines of each kind."""
        at = np.minimum(self.features.searchsorted(letters.indices), len(self.features) - 1)
        known = self.features[at] == letters.indices if len(self.features) else []
        spelling = np.zeros(len(self.names))
        if np.any(known):
            starts, ends = self.postings.starts[at[known]].tolist(), self.postings.starts[at[known] + 1].tolist()
            spans = list(zip(starts, ends, letters.data[known].tolist(), strict=True))
            names = np.concatenate([self.postings.values[start:end] for start, end, _ in spans])
            shared = np.concatenate([self.posting_weights[start:end] * weight for start, end, weight in spans])
            spelling = np.asarray(np.bincount(names, shared, len(self.names)), dtype=np.float64)
        nearest = (-(self.clusters.centres @ vector)).argsort(kind="stable")
        enough = self.members.sizes[nearest].cumsum().searchsorted(max(COMPARED, count)) + 1
        (alike,) = (spelling > spelling.max() / 4).nonzero()
        near = self.members.values[self.members.locate(nearest[:enough])[1]]
        near = np.union1d(near, alike[top([spelling[None, alike]], 2 * count)[0][0]])
        near = np.union1d(near, also) if len(also) else near
        meaning = self.vectors.codes.take(near, axis=0).astype(np.float32) @ vector * self.vectors.scales[near]
        return near, meaning, spelling[near]


def joined(parts: Sequence[Quantised]) -> Quantised:
    return Quantised(np.concatenate([part.codes for part in parts]), np.concatenate([part.scales for part in parts]))


def name_means(texts: Sequence[str], names: Sequence[Name], vocabularies: Sequence[Words], inducer: Inducer) -> Array:
    """Unit vectors: of each name's words, and of the name itself if a source knows it whole."""
    numbers: dict[str, int] = {}
    picks = np.array([numbers.setdefault(word, len(numbers)) for name in names for word in name.words], dtype=np.int64)
    vectors, weights = _looked_up(list(numbers), vocabularies)
    means = unit(weighted_means([len(name.words) for name in names], picks, weights[picks], vectors))
    phrases = [i for i, text in enumerate(texts) if not text.isalpha() and 0 < len(text) <= MAX_LENGTH]
    if phrases:
        batch = inducer.guesser.batch([texts[i] for i in phrases])
        known = [phrases[i] for i in np.flatnonzero(batch.in_lexicon | (batch.masked >= 0)).tolist()]
        if known:
            share = inducer.fit.tuning.phrase_share
            whole = inducer.vectors_of([texts[i] for i in known]).vectors
            means[known] = unit((1 - share) * means[known] + share * unit(whole))
    return means


def _looked_up(words: Sequence[str], vocabularies: Sequence[Words]) -> tuple[Array, Array]:
    """The words' vectors and weights. Each is in one of `vocabularies`."""
    vectors = np.zeros((len(words), vocabularies[0].vectors.codes.shape[1]), dtype=np.float32)
    weights = np.zeros(len(words), dtype=np.float32)
    for vocabulary in vocabularies:
        places = np.array([vocabulary.find(word) for word in words], dtype=np.int64)
        vectors[places >= 0] = vocabulary.vectors.take(places[places >= 0])
        weights[places >= 0] = vocabulary.weights[places[places >= 0]]
    return vectors, weights
