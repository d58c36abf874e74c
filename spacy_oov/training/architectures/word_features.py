"""What a tagger or recogniser is told of a word. Trained models depend on every number here."""

from typing import Any

import numpy as np

from spacy_oov.embedder import Embedder
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.knowledge.word_classes import CLASSES, word_classes
from spacy_oov.util.arrays import Array, unit, unpack_triples
from spacy_oov.util.hashing import Letters
from spacy_oov.util.text import plain
from spacy_oov.vectors.evidence.donor import Donor

_LENGTH = 6.5  # of a usual vector, of either kind
_CLASS_WEIGHT = 4.0
_FLAG_WEIGHT = 2.0


def word_features(embedder: Embedder, keys: list[int]) -> Array:
    """(keys, width): the word's vector, its own vector in the first donor, its WordNet classes, and how rare it is."""
    fit = embedder.fit
    answers = embedder.answers(keys)
    written = [embedder.word(key) or "" for key in keys]
    words = [answer.correction or word for word, answer in zip(written, answers, strict=True)]
    letters = Letters.of([plain(word) for word in words])
    is_capital = np.array([word[:1].isupper() for word in words])
    entries = fit.table_index.find(words)
    flags: list[Any] = [
        [answer.source != "table" for answer in answers],
        [answer.correction is not None for answer in answers],
        [1 - answer.confidence for answer in answers],
        np.where(entries >= 0, fit.table_index.log_ranks[entries] / 4 - 2, 1.5),
    ]
    blocks = [embedder.batch(keys) * table_scale(embedder), _FLAG_WEIGHT * np.transpose(flags)]
    donor = next((donor for donor in fit.donors if donor.label == fit.recent), next(iter(fit.donors), None))
    if donor:
        blocks += _donor_blocks(donor, letters, is_capital)
    if fit.senses:
        blocks.append(_classes(fit.senses, words, letters))
    return np.concatenate(blocks, axis=1, dtype=np.float32)


def table_scale(embedder: Embedder) -> float:
    """Tables differ in the length of their vectors, and the other features should weigh the same beside each."""
    return _LENGTH / embedder.length


def _donor_blocks(donor: Donor, letters: Letters, is_capital: Array) -> list[Array]:
    """Unaligned, since a map into the table's space would lose what the donor knows of syntax."""
    owners, rows = donor.index.find_all(letters.whole())
    vectors = np.zeros((len(is_capital), 3 * donor.codes.shape[1]))
    flags = np.zeros((len(is_capital), 5))
    # A donor is whitened. Its main axes come first, and get back some of their spread.
    spreads = np.arange(2, vectors.shape[1] + 2) ** -0.25
    vectors[owners] = _LENGTH * unit(unpack_triples(donor.codes.take(rows, axis=0)) * spreads)
    flags[owners, 2 * is_capital[owners] + donor.capitalised[rows]] = 1
    flags[owners, 4] = donor.ordered * (np.log1p(rows) / 4 - 2)
    return [vectors, _FLAG_WEIGHT * flags]


def _classes(index: SenseIndex, words: list[str], letters: Letters) -> Array:
    """Each class's share of the word's senses, and then each source's."""
    senses = index.find(words, letters)
    shares = np.zeros((len(words), CLASSES))
    np.add.at(shares, (senses.owners, word_classes(index, senses.synsets)), senses.weights)
    return _CLASS_WEIGHT * np.concatenate([np.sqrt(shares), index.shares(senses, len(words)) / 2], axis=1)
