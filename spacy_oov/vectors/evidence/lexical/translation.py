"""What the English words of a word's synsets mean in the builtin table, turned into this table's space.

This is ALIGN's idea with English vectors in the place of node vectors. The map is a rotation (Procrustes): least
squares would keep only what the table knows already.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, pack_triples, project, runs, unit, unpack_triples, weighted_sums
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData
from spacy_oov.vectors.evidence.lexical.align import MIN_BRIDGES

_MOST_BRIDGES = 12_000  # the commonest words


@dataclass(frozen=True)
class Translation(Evidence):
    name = "translation"
    slots = (Slot("translation", ("agreement", "senses", "inflected"), prior=1.0, in_glossaries=0.0),)

    places: Array  # per synset: its row of `codes`, or -1
    codes: Array  # English unit vectors, at three numbers a byte
    rotation: Array  # (300, d)

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        graph = training.graph
        if graph is None or training.english is None:
            return None
        synsets = np.unique(graph.synsets[graph.synsets < len(graph.lexicons[0].ids)])
        english = training.english(synsets)
        synsets = synsets[english.any(axis=1)]
        english = english[english.any(axis=1)]
        places = np.full(graph.size, -1, dtype=np.int32)
        places[synsets] = np.arange(len(synsets))
        english = unit(english - english.mean(axis=0))
        entries = graph.entries[graph.lemmas]
        senses = np.flatnonzero(np.isin(entries, training.entries) & (places[graph.synsets] >= 0))
        senses = senses[entries[senses].argsort(kind="stable")]
        bridges, owners = runs(entries[senses])
        if len(bridges) < MIN_BRIDGES:
            return None
        meanings = weighted_sums(owners, places[graph.synsets[senses]], graph.shares[senses], english, len(bridges))
        chosen = training.space.table_index.log_ranks[bridges].argsort(kind="stable")[:_MOST_BRIDGES]
        rows = training.space.vectors(bridges[chosen])
        left, _, right = np.linalg.svd(meanings[chosen].T @ unit(rows - rows.mean(axis=0)), full_matrices=False)
        scale = english.shape[1] ** 0.5
        return cls(places, pack_triples(english * scale), (left @ right / scale).astype(np.float64))

    def estimate(self, batch: Batch) -> list[Estimate]:
        senses = batch.senses
        known = self.places[senses.synsets] >= 0
        if not known.any():
            return []
        (owners, places) = runs(senses.owners[known])
        weights = senses.weights[known]
        english = unpack_triples(self.codes[self.places[senses.synsets[known]]]).astype(np.float32)
        sums = weighted_sums(places, np.arange(len(places)), weights, english, len(owners))
        cues = {
            "agreement": np.bincount(places, weights**2),
            "senses": np.log(np.bincount(places)),
            "inflected": senses.inflected[owners],
        }
        return [Estimate(owners, project(sums, self.rotation), cues)]
