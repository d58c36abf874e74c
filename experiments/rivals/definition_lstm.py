"""Bahdanau et al. (2017): an LSTM reads a definition and predicts the word's vector."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Adam, Linear, chain, fix_random_seed, reduce_mean
from thinc.types import Ragged

from experiments.rivals.wordnet_methods import Senses, WordNetMethods
from spacy_oov.training.architectures.lstm import LSTM
from spacy_oov.util.arrays import Array, dots, lengths_of, unit

_HIDDEN, _BATCH, _EPOCHS = 200, 128, 3


def definition_lstm(methods: WordNetMethods) -> Senses:
    """Trained for cosine on the main senses of the table's words. It reads the glosses' content words."""
    graph, width = methods.graph, methods.space.data.shape[1]
    entries = graph.entries[graph.lemmas]
    main = np.flatnonzero((entries >= 0) & (graph.shares > 0.3))
    examples = [(gloss, entries[i]) for i in main if len(gloss := methods.definition(graph.synsets[i]))]

    def read(definitions: Sequence[Array]) -> Ragged:
        vectors: Any = methods.table_vectors(np.concatenate(definitions)) * np.float32(width**0.5 / 3)
        lengths: Any = np.array([len(definition) for definition in definitions], dtype=np.int32)
        return Ragged(vectors, lengths)

    fix_random_seed(0)
    model: Any = chain(LSTM(_HIDDEN, width), reduce_mean(), Linear(width, _HIDDEN))
    model.initialize(X=read([examples[0][0]]))
    rng, optimizer = np.random.default_rng(0), Adam(use_averages=False)
    steps = _EPOCHS * len(examples) // _BATCH + 1
    for step in range(steps):
        optimizer.learn_rate = 0.004 * (1 - step / steps)
        definitions, answers = zip(*(examples[i] for i in rng.integers(len(examples), size=_BATCH)), strict=True)
        guesses, backprop = model.begin_update(read(definitions))
        truth, direction = methods.table_vectors(np.array(answers)), unit(guesses)
        backprop((dots(direction, truth)[:, None] * direction - truth) / (lengths_of(guesses)[:, None] * _BATCH))
        model.finish_update(optimizer)

    def senses(word: str) -> Array:
        definitions = [gloss for synset in methods.synsets(word) if len(gloss := methods.definition(synset))]
        return model.predict(read(definitions)) if definitions else np.zeros((0, width), dtype=np.float32)

    return senses
