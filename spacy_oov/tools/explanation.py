"""Why a word has the vector that it has."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from spacy_oov.evidence.base import Batch
from spacy_oov.inducer import Inducer
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.text import can_have_vector
from spacy_oov.tools.nearest import Nearest
from spacy_oov.vectors import ExpandedVectors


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


def explain_word(word: str, vectors: ExpandedVectors, nearest: Nearest) -> Explanation:
    answer, inducer = vectors.answer(word), vectors.inducer
    combined = answer.source not in (None, "table", "variant")
    contributions = inducer.contributions(word, restoring=answer.source == "restored") if combined else []
    near, *others = nearest.words(np.array([*vectors.get_batch([word]), *(c.vector for c in contributions)]), 6)
    evidence = [
        Piece(item.evidence, item.weight, [name for name, _ in found[:3]])
        for item, found in zip(contributions, others, strict=True)
    ]
    return Explanation(word, answer.source, answer.confidence, near, _senses(word, inducer), evidence)


def _senses(word: str, inducer: Inducer) -> list[Sense]:
    if (index := inducer.fit.senses) is None or not can_have_vector(word):
        return []
    senses = Batch([word], inducer.space, index).senses
    sources = [index.sources[i] for i in index.source_of(senses.synsets)]
    return [
        Sense(source, synset, weight, _lemmas(synset) if source == "wordnet" else [])
        for source, synset, weight in zip(sources, index.ids.take(senses.synsets), senses.weights.tolist(), strict=True)
    ]


def _lemmas(synset: str) -> list[str]:
    lexicon, places = _wordnet()
    return lexicon.words.take(lexicon.members[places[synset]]) if synset in places else []


@cache
def _wordnet() -> tuple[Lexicon, dict[str, int]]:
    lexicon = read_pack(WORDNET_PACK)
    return lexicon, {synset: i for i, synset in enumerate(lexicon.ids.tolist())}
