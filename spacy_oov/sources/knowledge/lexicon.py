"""The one shape that every knowledge source takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, Quantised, Ragged, Strings


class Relation(IntEnum):
    """What the target of an edge is to its origin. The numbers are part of the pack format."""

    BROADER = 0
    SIMILAR = 1
    DERIVED = 2
    PART = 3
    OPPOSITE = 4
    OTHER = 5
    GLOSS = 6


class Role(StrEnum):
    """What a lexicon is to the user. The values are part of the pack and fit formats."""

    WORDNET = "wordnet"  # it takes the shipped WordNet's place, and its ids end in a part of speech
    DICTIONARY = "dictionary"  # general words, beside WordNet
    OWN = "own"  # the user's own terms


# How much a sense counts against another source's sense of the same word.
TRUST = {Role.WORDNET: 1.0, Role.DICTIONARY: 1.0, Role.OWN: 3.0}


@dataclass(frozen=True)
class Source:
    """Knowledge that depends on no vector table, and can be stored as a pack."""

    name: str  # the value of `oov_source`
    lang: str | None  # None: it applies to a pipeline of any language


@dataclass
class Synset:
    """One concept, as a reader finds it. `gloss` holds the content words of its definition."""

    id: str
    lemmas: list[str]
    gloss: list[str] = field(default_factory=list)
    links: list[tuple[Relation, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Lexicon(Source):
    """Synsets, their words and the graph between them."""

    role: str  # a `Role`
    trust: float
    ids: Strings  # one per synset
    words: Strings  # lemmas, gloss words and irregular forms; the other fields index into it
    members: Ragged  # synset -> its lemmas
    sense_ranks: Array  # beside `members.values`: 0 for that lemma's first sense, and so on
    sense_counts: Array  # beside `members.values`: occurrences in a sense-tagged corpus
    glosses: Ragged  # synset -> the content words of its definition, in order
    edges: Array  # (n, 3): origin, target, Relation
    exceptions: Array  # (n, 2): irregular form, lemma
    misspellings: Array  # (n, 2): wrong, right
    nodes: Quantised  # one vector per synset; of width 0 until the graph is embedded

    @classmethod
    def build(
        cls,
        name: str,
        lang: str | None,
        synsets: Sequence[Synset],
        *,
        role: Role = Role.OWN,
        senses: dict[tuple[str, str], tuple[int, int]] | None = None,
        exceptions: Iterable[tuple[str, str]] = (),
        misspellings: Iterable[tuple[str, str]] = (),
    ) -> Self:
        """Index `synsets`. Links to unknown ids are dropped.

        `senses` maps (lemma, synset id) to the sense's rank and count; unlisted senses come first.
        """
        irregular = sorted(set(exceptions))
        misspelt = sorted(set(misspellings))
        words = sorted(
            {word for synset in synsets for word in (*synset.lemmas, *synset.gloss)}
            | {word for pair in (*irregular, *misspelt) for word in pair}
        )
        word_at = {word: i for i, word in enumerate(words)}
        synset_at = {synset.id: i for i, synset in enumerate(synsets)}
        edges = {
            (i, synset_at[target], relation)
            for i, synset in enumerate(synsets)
            for relation, target in synset.links
            if synset_at.get(target, i) != i
        }
        usage = [(senses or {}).get((lemma, s.id), (0, 0)) for s in synsets for lemma in s.lemmas]
        ranks, counts = np.array(usage, dtype=np.int16).reshape(-1, 2).T.copy()
        return cls(
            name=name,
            lang=lang,
            role=role.value,
            trust=TRUST[role],
            ids=Strings.of(synset.id for synset in synsets),
            words=Strings.of(words),
            members=Ragged.of([[word_at[word] for word in s.lemmas] for s in synsets]),
            sense_ranks=ranks,
            sense_counts=counts,
            glosses=Ragged.of([[word_at[word] for word in s.gloss] for s in synsets]),
            edges=np.array(sorted(edges), dtype=np.int32).reshape(-1, 3),
            exceptions=np.array([[word_at[a], word_at[b]] for a, b in irregular], np.int32).reshape(-1, 2),
            misspellings=np.array([[word_at[a], word_at[b]] for a, b in misspelt], np.int32).reshape(-1, 2),
            nodes=Quantised.of(np.zeros((len(synsets), 0), dtype=np.float32)),
        )
