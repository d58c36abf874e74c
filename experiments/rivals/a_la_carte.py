"""À la carte (Khodak et al. 2018): a linear map from the mean of a word's neighbours to its row."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.util.arrays import Array, unit

_WINDOW, _LEAST_COUNT, _SMOOTHING = 5, 5, 1e-3


def a_la_carte(texts: Sequence[Sequence[str]], rows: Embed, wanted: Sequence[str]) -> Array:
    """Common neighbours count for less, as in Arora et al. (2017)."""
    counts = Counter(word for text in texts for word in text)
    numbers = {word: i for i, word in enumerate(counts)}
    tokens = np.array([numbers[word] for text in texts for word in text])
    owners = np.arange(len(texts)).repeat(list(map(len, texts)))
    together = sparse.csr_array((len(counts), len(counts)))
    for distance in range(1, _WINDOW + 1):
        (lefts,) = (owners[:-distance] == owners[distance:]).nonzero()
        pairs = sparse.csr_array((np.ones(len(lefts)), (tokens[lefts], tokens[lefts + distance])), together.shape)
        together = together + pairs + pairs.T
    vectors, seen = unit(rows(list(counts))), np.array(list(counts.values()))
    weights = vectors.any(axis=1) * _SMOOTHING / (_SMOOTHING + seen / counts.total())
    means = together @ (vectors * weights[:, None]) / np.maximum(together @ weights, 1e-9)[:, None]
    is_taught = vectors.any(axis=1) & (seen >= _LEAST_COUNT)
    model = Ridge().fit(means[is_taught], vectors[is_taught])
    return np.asarray(model.predict(means[[numbers[word] for word in wanted]]), dtype=np.float32)
