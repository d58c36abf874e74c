"""The combiner's training set: table words with their own row masked, and synthetic words."""

import random
from dataclasses import dataclass

import numpy as np

from spacy_oov import synthetic
from spacy_oov.arrays import Array, unit
from spacy_oov.combiner import Examples
from spacy_oov.contexts import Contexts
from spacy_oov.evidence.base import Batch, Material
from spacy_oov.senses import Graph
from spacy_oov.sheet import Sheet
from spacy_oov.text import STRETCH
from spacy_oov.vocabulary import Vocabulary

_ANY_WORDS = 22_000
_TYPOS = 1.4
_CHUNK = 2_048
_TYPO_REALISM = 0.2  # typos are over-represented for the sake of the weights, which would inflate confidence
_PHRASE_CERTAINTY = 0.6  # a phrase means more than the sum of its words


def set_aside(
    vocabulary: Vocabulary, graph: Graph | None, contexts: Contexts | None, rng: np.random.Generator
) -> Array:
    """Entries to practise on. Each knowledge source and the corpus get a share, however small they are."""
    leads = np.sort(vocabulary.index.buckets.values)
    commonness = vocabulary.commonness.astype(np.float64)

    def some(pool: Array, size: int, bias: float = 0.0, most: float = 0.2) -> Array:
        pool = np.unique(pool[pool >= 0])
        keys = bias * np.minimum(commonness[pool], 3) + rng.gumbel(size=len(pool))
        return pool[np.argsort(-keys)[: min(size, int(most * len(pool)))]]

    chosen = [some(leads, _ANY_WORDS, bias=0.5)]
    if graph is not None:
        sources = np.searchsorted(graph.first_synsets, graph.synsets, side="right") - 1
        for source in range(len(graph.lexicons)):
            chosen.append(some(graph.entries[graph.lemmas[sources == source]], 6_000, bias=1.0))
    if contexts is not None:
        chosen.append(some(contexts.entries[contexts.counts > 1], 6_000, most=0.4))
    return np.unique(np.concatenate(chosen))


@dataclass(frozen=True)
class _Exercise:
    word: str
    answer: list[int]  # the entries whose mean is its true vector; none for a word that means nothing
    certainty: float = 1.0  # the likely cosine of that answer with the vector that real text would give
    realism: float = 1.0


def examples(entries: Array, material: Material) -> Examples:
    space = material.space
    exercises = _exercises(entries, material)
    grams, cues, truths = [], [], []
    for start in range(0, len(exercises), _CHUNK):
        chunk = exercises[start : start + _CHUNK]
        sheet = Sheet(material.fitted, Batch([item.word for item in chunk], space, material.senses))
        owners = np.repeat(np.arange(len(chunk)), [len(item.answer) for item in chunk])
        answers = np.array([entry for item in chunk for entry in item.answer], dtype=np.int64)
        meaningful, means, _ = space.means(owners, answers, np.ones(len(owners)))
        targets = np.zeros((len(chunk), space.data.shape[1]), dtype=np.float32)
        targets[meaningful] = unit(means + space.vocabulary.mean)
        grams.append(sheet.gram())
        cues.append(sheet.cues)
        truths.append(sheet.against(targets))
    return Examples(
        np.concatenate(grams),
        np.concatenate(cues),
        np.concatenate(truths),
        np.array([item.certainty for item in exercises]),
        np.array([item.realism for item in exercises]),
    )


def _exercises(entries: Array, material: Material) -> list[_Exercise]:
    rng = random.Random(int(material.rng.integers(2**32)))
    vocabulary, forms = material.space.vocabulary, material.forms
    # Only where casings share a vector is it right to teach that case changes nothing.
    caseless = len(vocabulary.casings.checks) < len(forms) // 50
    real = []
    for entry in entries.tolist():
        word = material.spellings[entry]
        if STRETCH.search(word):
            continue  # a table keeps "sooo" apart from "so", but users want the word that was meant
        if "-" in word[1:-1] and word.replace("-", "").isalpha() and rng.random() < 0.3:
            word = word.replace("-", rng.choice("_ "))
        if caseless and rng.random() < 0.25:
            word = synthetic.recased(word, rng)
        real.append(_Exercise(word, [entry]))

    by_use = np.argsort(-vocabulary.commonness.astype(np.float32), kind="stable")[: max(len(forms) // 8, 2_000)]
    common = [entry for entry in by_use.tolist() if len(forms[entry]) >= 4 and forms[entry].isalpha()]
    size = min(len(entries), 16_000)
    made = [_Exercise(synthetic.mash(rng), []) for _ in range(size // 25)]
    if common:
        for entry in rng.choices(common, [len(forms[entry]) - 3 for entry in common], k=int(size * _TYPOS)):
            word = synthetic.typo(forms[entry], rng)
            made.append(
                _Exercise(synthetic.recased(word, rng) if rng.random() < 0.15 else word, [entry], realism=_TYPO_REALISM)
            )
        for _ in range(int(size * 0.12)):
            parts = rng.choices(common, k=rng.choice([1, 2, 2, 2, 2, 3]))
            words = [forms[entry] for entry in parts]
            made.append(
                _Exercise(synthetic.phrase(words, rng) if len(parts) > 1 else "#" + words[0], parts, _PHRASE_CERTAINTY)
            )
    unknown = vocabulary.find([item.word for item in made]) < 0
    return real + [item for item, missing in zip(made, unknown.tolist(), strict=True) if missing]
