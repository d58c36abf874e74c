"""One kind of our evidence on its own, with no combiner."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.stages.inducer import Inducer


def alone(inducer: Inducer, name: str) -> Embed:
    """Vectors of the table's usual length, and zeros where the evidence is silent."""
    table_index = inducer.fit.table_index
    kinds = [kind for kind in inducer.fit.evidence if kind.name == name]

    def embed(words: Sequence[str]) -> Array:
        vectors = np.zeros((len(words), len(table_index.mean)), dtype=np.float32)
        for start in range(0, len(words), 1_000):
            batch = Batch(words[start : start + 1_000], inducer.space, inducer.fit.senses)
            for estimate in (estimate for kind in kinds for estimate in kind.estimate(batch)):
                vectors[start + estimate.owners] = unit(estimate.vectors + table_index.mean) * table_index.length
        return vectors

    return embed
