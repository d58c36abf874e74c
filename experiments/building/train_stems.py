"""Train the network that weighs a word's stems, and write it to stems.json.

It learns from words like those that it serves: WordNet's and the recent pack's that the table lacks, and the table's
rarest. Half of those that have a close relative are left out, since few of the words that we serve have one.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from thinc.api import Adam

from experiments.command import run
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack, recent_pack, wordnet_lemmas
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.sources.table.space import Space
from spacy_oov.sources.table.spacy_tables import read_table, vectors_of
from spacy_oov.util.arrays import Array, Network, Ragged, dots, lengths_of, unit, weighted_sums
from spacy_oov.vectors.evidence.base import Batch, Evidence, TrainingData
from spacy_oov.vectors.evidence.donor import Donor
from spacy_oov.vectors.evidence.form.stems import NETWORK_FILE, FoundStems, Stems, weighted_vectors
from spacy_oov.vectors.evidence.lexical.definition import Definition
from spacy_oov.vectors.fitting.network import exported, new_network

_STEPS, _BATCH = 2_500, 256
_WORDS = 8_000  # of each kind
_CLOSE = 2  # letters; a stem that leaves no more of the word is a close relative


def training_data(model: str) -> TrainingData:
    vectors, strings, lang = vectors_of(model)
    index, spellings, forms = TableIndex.read(table := read_table(vectors, strings), lang)
    graph = Graph([read_pack(WORDNET_PACK)], index) if lang == "en" else None
    senses, rng = SenseIndex.fit(graph, lang) if graph else None, np.random.default_rng(0)
    rare = np.flatnonzero(index.log_ranks > np.quantile(index.log_ranks.astype(float), 0.3))[::3]
    entries = np.setdiff1d(np.arange(len(forms)), rare)
    training = TrainingData(Space(index, table.data), lang, spellings, forms, entries, graph, senses, rng)
    return replace(training, recent=(recent_pack(), Donor.aligned(recent_pack(), training))) if graph else training


def taught_words(training: TrainingData) -> list[tuple[list[str], Evidence | None]]:
    """Groups of words, each with the evidence that says what they mean. None stands for their rows."""
    index = training.space.table_index

    def some(words: list[str], *, missing: bool) -> list[str]:
        words = [word for word in words if len(word) > 5 and word.isalpha() and word.islower()]
        words = [word for word, entry in zip(words, index.find(words), strict=True) if (entry < 0) == missing]
        return [words[i] for i in training.rng.permutation(len(words))[: _WORDS * (2 if missing else 1)]]

    held_out = np.setdiff1d(np.arange(len(training.forms)), training.entries)
    groups: list[tuple[list[str], Evidence | None]] = [
        (some([training.forms[e] for e in held_out], missing=False), None)
    ]
    if training.graph is not None:
        recent = recent_pack()
        ordinary = [
            word for word, is_name in zip(recent.words.tolist(), recent.capitalised, strict=True) if not is_name
        ]
        groups.append((some(wordnet_lemmas(), missing=True), Definition.fit(training)))
        groups.append((some(ordinary, missing=True)[:_WORDS], Donor.aligned(recent, training)))
    return groups


def examples(training: TrainingData) -> tuple[Array, Array, Array, Array]:
    """The parts' words, vectors and cues; and each word's meaning, less what such words have in common."""
    stems, found, size = Stems.fit(training), [], 0
    assert stems is not None
    for words, evidence in taught_words(training):
        batch = Batch(words, training.space, training.senses, recent=training.recent and training.recent[1])
        meanings = training.space.vectors(batch.masked) * (evidence is None)
        for owners, vectors, _ in evidence.estimate(batch) if evidence else ():
            meanings[owners] = vectors
        parts = _without_relatives(stems.parts(batch), batch)
        meanings = unit(unit(meanings) - unit(meanings).mean(axis=0)) * meanings.any(axis=1, keepdims=True)
        each = np.arange(len(parts.entries))
        vectors = weighted_vectors(batch, each, parts.entries, np.ones(len(each)), len(each))
        found.append((parts.owners + size, vectors, parts.cues, meanings))
        size += len(words)
    owners, vectors, cues, meanings = map(np.concatenate, zip(*found, strict=True))
    return owners, vectors, cues, meanings


def _without_relatives(parts: FoundStems, batch: Batch) -> FoundStems:
    """Every second word that has one is left out."""
    left = (1 - parts.cues[:, 1]) * batch.letters.lengths[parts.owners]
    hidden = np.unique(parts.owners[(left < _CLOSE + 0.5) & (parts.owners % 2 == 0)])
    kept = ~np.isin(parts.owners, hidden)
    return FoundStems(parts.owners[kept], parts.entries[kept], parts.cues[kept])


def train(owners: Array, vectors: Array, cues: Array, meanings: Array) -> Network:
    """Maximise the cosine of the weighted sum with the meaning. The sum's length learns to be that cosine."""
    rng, by_word = np.random.default_rng(0), Ragged.grouping(owners, np.arange(len(owners)), len(meanings))
    centres, scales = cues.mean(axis=0), 1 / np.maximum(cues.std(axis=0), 0.2)
    network, optimizer = new_network([cues.shape[1], 32, 16, 1], rng), Adam(use_averages=False, L2=0.01)
    for step, chosen in enumerate(rng.choice(np.flatnonzero(by_word.sizes), (_STEPS, _BATCH))):
        optimizer.learn_rate = 5e-3 * (1 - step / _STEPS)
        words, rows = by_word.locate(chosen)
        logs, backprop = network.begin_update((cues[rows] - centres) * scales)
        weights, own, target = np.exp(np.minimum(logs[:, 0], 10)), vectors[rows], meanings[chosen]
        sums = weighted_sums(words, np.arange(len(rows)), weights, own, _BATCH)
        lengths = np.maximum(lengths_of(sums), 1e-6)[:, None]
        cosines = dots(sums / lengths, target)[:, None]
        # The second term is the squared error of the sum's length as an estimate of the cosine.
        to_sums = (cosines * sums / lengths - target) / lengths + 0.5 * (lengths - cosines) * sums / lengths
        backprop((dots(to_sums[words], own) * weights / _BATCH).astype(np.float32)[:, None])
        network.finish_update(optimizer)
    return exported(network, centres, scales)


def train_stems(out: Path = NETWORK_FILE, models: str = "builtin en_core_web_lg de_core_news_md") -> None:
    found, size = [], 0
    for model in models.split():
        owners, *rest = examples(training_data(model))
        found.append((owners + size, *rest))
        size += len(rest[-1])
    network = train(*map(np.concatenate, zip(*found, strict=True)))
    write_whole(out, json.dumps(vars(network), default=lambda array: array.astype(float).round(4).tolist()) + "\n")


if __name__ == "__main__":
    run(train_stems)
