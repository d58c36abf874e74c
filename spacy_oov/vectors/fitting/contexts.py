"""Learn what contexts say of a word: in one document."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spacy_oov.files.disk import gunzipped
from spacy_oov.files.storage import Format
from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.util.arrays import Array, Strings
from spacy_oov.vectors.combiner import Combiner
from spacy_oov.vectors.contexts.blend import Blend, Placed
from spacy_oov.vectors.contexts.document import Mapped, views_of
from spacy_oov.vectors.contexts.mapping import VIEWS, ContextMap, usual_context
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.blending import train_blend
from spacy_oov.vectors.stages.guesser import Guesser
from spacy_oov.vectors.weights import word_weights

SAMPLE_FILE = DATA / "contexts.sample"
FEW_EXAMPLES = 1_000  # distinct table words; a corpus or a sample with fewer teaches too little
_SAMPLE_PENALTY = 4.0
_DOCUMENT_MENTIONS = 3
_COMMON_WORDS = 20_000


@dataclass(frozen=True)
class Sample:
    """The neighbours of a few mentions each of some English words. `experiments/building/contexts.py` counts them."""

    words: Strings
    targets: Array  # per example: its word
    counts: Array  # per example: its mentions
    # A sparse matrix (examples * views, words) of how near each neighbour is, in tenths.
    starts: Array
    neighbours: Array
    tenths: Array


SAMPLE_FORMAT = Format("sample of contexts", Sample, "Reinstall spacy-oov.")


def in_document(fit: Fit, training: TrainingData, combiner: Combiner | None) -> Mapped:
    """In English the map learns from the shipped sample. The `combiner` sees no vector, so any fit's will do."""
    space = training.space
    index = fit.table_index
    if training.lang == "en":
        sample = SAMPLE_FORMAT.loads(gunzipped(SAMPLE_FILE), SAMPLE_FILE)
        words = sample.words.tolist()
        entries = index.find(words)
        (known,) = (entries[sample.targets] >= 0).nonzero()
        if len(np.unique(sample.targets[known])) >= FEW_EXAMPLES:
            layout = sample.tenths / np.float32(10), sample.neighbours.astype(np.int32), sample.starts
            nearness = sparse.csr_array(layout, shape=(VIEWS * len(sample.targets), len(words)))
            vectors = space.data[index.rows[entries]] * (entries >= 0)[:, None]
            weights = word_weights(words, np.ones(len(words)), Guesser(fit, space.data))
            views = views_of(nearness, sample.counts.astype(np.float32), vectors, weights, space).take(known)
            targets = entries[sample.targets[known]]
            trust = np.ones(len(known), dtype=np.float32)
            start = ContextMap.plain(usual_context(views))
            mapping, left_out = start.fitted(views, space.vectors(targets), trust, _SAMPLE_PENALTY)
            placed = Placed(left_out, views.counts, views.weights[:, 0])
            return Mapped(
                mapping,
                Blend(combiner or train_blend(fit, training, targets, placed), _DOCUMENT_MENTIONS),
                joins_casings=True,
            )
    assert combiner is not None, "only the builtin table is fitted without one"
    return Mapped(
        ContextMap.plain(_expected_context(training)), Blend(combiner, _DOCUMENT_MENTIONS), joins_casings=True
    )


def _expected_context(training: TrainingData) -> Array:
    """(views, d), if words occurred by Zipf's law and counted by their rarity."""
    ranks = np.exp(training.space.table_index.log_ranks.astype(np.float32))
    common = np.flatnonzero(ranks < _COMMON_WORDS)
    shares = np.log1p(ranks[common] / 30) / ranks[common]
    return np.tile(shares @ training.space.vectors(common) / shares.sum(), (VIEWS, 1))
