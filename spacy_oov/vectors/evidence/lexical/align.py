"""ALIGN (Prokhorov et al. 2019): a synset's node vector, carried into the table's space."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.util.arrays import Array, Quantised, lengths_of, project, ridge, runs, unit
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

MIN_BRIDGES = 200
_VARIATES = 56


@dataclass(frozen=True)
class CCA:
    """Canonical correlation analysis of two sets of paired rows, in closed form."""

    left_mean: Array
    right_mean: Array
    left: Array  # (a, k)
    right: Array  # (b, k)
    correlations: Array  # (k,), falling

    @classmethod
    def fit(cls, left: Array, right: Array, shrinkage: float = 1e-3) -> Self:
        """(n, a), (n, b) -> k = min(a, b) pairs of directions, each of unit variance."""
        left_mean = left.mean(axis=0)
        right_mean = right.mean(axis=0)
        left, right = left - left_mean, right - right_mean
        whiten_left = _whitener(left, shrinkage)
        whiten_right = _whitener(right, shrinkage)
        cross = whiten_left @ (left.T @ right / len(left)) @ whiten_right
        u, correlations, vt = np.linalg.svd(cross, full_matrices=False)
        return cls(left_mean, right_mean, whiten_left @ u, whiten_right @ vt.T, correlations)

    def from_left(self, rows: Array) -> Array:
        return (rows - self.left_mean) @ self.left

    def from_right(self, rows: Array) -> Array:
        return (rows - self.right_mean) @ self.right


def _whitener(centred: Array, shrinkage: float) -> Array:
    variances, axes = np.linalg.eigh((centred.T @ centred / len(centred)).astype(np.float64))
    return (axes / np.sqrt(np.maximum(variances, 0) + shrinkage * variances.mean() + 1e-12)) @ axes.T


def bridges(graph: Graph) -> tuple[Array, Array]:
    """The synsets and entries of the table words that have a single sense."""
    entries = graph.entries[graph.lemmas]
    single = (entries >= 0) & (graph.shares > 0.999)
    return graph.synsets[single], entries[single]


@dataclass(frozen=True)
class Alignment:
    """One source's nodes as canonical variates, and the way from those back to the table."""

    first_synset: int
    variates: Quantised
    back: Array  # (k, d)


@dataclass(frozen=True)
class Align(Evidence):
    name = "align"
    slots = (Slot("align", ("agreement", "senses", "inflected"), prior=0.5, bonus=0.4, in_glossaries=0.0),)

    alignments: list[Alignment]

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        graph = training.graph
        if graph is None:
            return None
        synsets, entries = bridges(graph)
        allowed = np.isin(entries, training.entries)
        alignments = []
        for lexicon, first in zip(graph.lexicons, graph.first_synsets.tolist(), strict=False):
            nodes = unit(lexicon.nodes.take(slice(None)))
            embedded = lengths_of(nodes) > 0
            chosen = np.flatnonzero((synsets >= first) & (synsets < first + len(nodes)))
            chosen = chosen[embedded[synsets[chosen] - first]]
            if len(chosen) >= MIN_BRIDGES:
                chosen = chosen[allowed[chosen]]
                own = synsets[chosen] - first
                targets = training.space.vectors(entries[chosen])
                cca = CCA.fit(nodes[own], targets)
                variates = (cca.from_left(nodes)[:, :_VARIATES] * embedded[:, None]).astype(np.float32)
                back = ridge(variates[own], targets, penalty=100.0)
                # Regression alone would mute the weaker variates, which hold the finer distinctions.
                back *= cca.correlations[0] / np.maximum(cca.correlations[: len(back), None], 0.1)
                alignments.append(Alignment(first, Quantised.of(variates, steps=4), back.astype(np.float64)))
        return cls(alignments) if alignments else None

    def estimate(self, batch: Batch) -> list[Estimate]:
        senses = batch.senses
        if not len(senses.owners):
            return []
        owners, places = runs(senses.owners)
        vectors = np.zeros((len(owners), batch.space.data.shape[1]), dtype=np.float32)
        for alignment in self.alignments:
            nodes = senses.synsets - alignment.first_synset
            own = (nodes >= 0) & (nodes < len(alignment.variates.scales))
            sums = alignment.variates.weighted_sums(places[own], nodes[own], senses.weights[own], len(owners))
            vectors += project(sums, alignment.back)
        cues = {
            "agreement": np.bincount(places, senses.weights**2),
            "senses": np.log(np.bincount(places)),
            "inflected": senses.inflected[owners],
        }
        (aligned,) = np.logical_or.reduce(vectors, axis=1).nonzero()
        return [Estimate(owners[aligned], vectors[aligned], {name: cue[aligned] for name, cue in cues.items()})]
