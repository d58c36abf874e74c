"""Why a word has the vector that it has."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from spacy_oov.search.nearest import Nearest
from spacy_oov.sources.knowledge.lexicon import Lexicon, Role
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import can_have_vector
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.stages.inducer import Inducer


@dataclass(frozen=True)
class Sense:
    source: str
    id: str
    weight: float
    lemmas: list[str]  # for WordNet's senses; a fit does not keep the spellings of its sources


@dataclass(frozen=True)
class Piece:
    name: str
    weight: float
    nearest: list[str]


@dataclass(frozen=True)
class Explanation:
    word: str
    source: str | None
    confidence: float
    nearest: list[tuple[str, float]]
    senses: list[Sense]
    evidence: list[Piece]
    correction: str | None


def explain_word(
    word: str, answer: Answer, vector: Array, row: int | None, inducer: Inducer, nearest: Nearest
) -> Explanation:
    """`row` is the word's own in the table, if it has one."""
    has_trace = answer.source not in (None, "table")
    contributions = inducer.contributions(word, -1 if row is None else row) if has_trace else []
    near, *others = nearest.words(np.array([vector, *(item.vector for item in contributions)]), 6)
    evidence = [
        Piece(item.evidence, item.weight, [name for name, _ in found[:3]])
        for item, found in zip(contributions, others, strict=True)
    ]
    return Explanation(
        word, answer.source, answer.confidence, near, _senses(word, inducer), evidence, answer.correction
    )


def _senses(word: str, inducer: Inducer) -> list[Sense]:
    index = inducer.fit.senses
    if index is None or not can_have_vector(word):
        return []
    senses = Batch([word], inducer.space, index).senses
    sources = [index.sources[i] for i in index.source_of(senses.synsets)]
    return [
        Sense(source.name, synset, weight, _lemmas(synset) if source.role == Role.WORDNET else [])
        for source, synset, weight in zip(sources, index.ids.take(senses.synsets), senses.weights.tolist(), strict=True)
    ]


def _lemmas(synset: str) -> list[str]:
    lexicon, places = _wordnet()
    return lexicon.words.take(lexicon.members[places[synset]]) if synset in places else []


@cache
def _wordnet() -> tuple[Lexicon, dict[str, int]]:
    lexicon = read_pack(WORDNET_PACK)
    return lexicon, {synset: i for i, synset in enumerate(lexicon.ids.tolist())}
