"""Kernel ridge regression on two kernels: an RBF on the text's vector and peaks, and TF-IDF.

Up to `EXACT` texts it is solved exactly. Beyond that the RBF is approximated on a sample of the texts (Nyström), and
conjugate gradients solve it, so that time and memory grow as the data does. `n` counts texts, and `k` labels.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from spacy_oov.training.classifier.features import Features, TfIdf
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.progress import progress
from spacy_oov.util.solvers import conjugate_gradients, kernel_ridge

EXACT = 3_000
_MOST_WEIGHTS = 8_000_000  # of letters and words, over all labels
_LEAST_COLUMNS, _MOST_COLUMNS = 30_000, 400_000
_STEPS, _TOLERANCE = 60, 1e-2
_CHUNK = 4_000
_AXES = 192  # the RBF reads the examples' main directions alone, which is as good and far quicker


class Kernel(NamedTuple):
    """Chosen on dev splits of several sets, by `experiments/tuning/tune_classifier.py`."""

    sharpness: float = 2.0  # of the RBF
    peaks: float = 0.5  # their length there, against 1 for the text's vector
    letters: float = 0.47  # their share, against 1 for the RBF
    words: float = 0.17
    penalty: float = 0.13
    centring: float = 0.5  # how much of the texts' mean is taken from each
    names: float = 0.15  # the weight of a text's cosine with a label's name, in that label's score


@dataclass(frozen=True)
class View:
    """What the RBF sees of a text. What the examples never showed only makes that shorter."""

    centre: Array  # (d,)
    peak_centre: Array  # (d,)
    peak_length: float
    axes: Array  # (2d, a)

    @classmethod
    def fit(cls, features: Features, kernel: Kernel) -> Self:
        centre, peak_centre = (part.sum(axis=0) / (len(part) + 2) for part in (features.vectors, features.peaks))
        view = cls(kernel.centring * centre, peak_centre, kernel.peaks, np.zeros(0))
        sample = view._whole(features.take(slice(None, None, len(features.vectors) // EXACT + 1)))
        return replace(view, axes=np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:].copy())

    def __call__(self, features: Features) -> Array:
        """(n, a)."""
        seen: Array = self._whole(features) @ self.axes
        return seen

    def _whole(self, features: Features) -> Array:
        peaks = np.float32(self.peak_length) * centred(features.peaks, self.peak_centre)
        return unit(np.concatenate([centred(features.vectors, self.centre), peaks], axis=1))


@dataclass(frozen=True)
class Ridge:
    view: View
    sharpness: float
    landmarks: Array  # (m, a)
    landmark_weights: Array  # (m, k)
    tf_idf: TfIdf
    weights: Array  # (columns, k)

    def __call__(self, features: Features) -> Array:
        """(n, k)."""
        likeness = _rbf(self.view(features), self.landmarks, self.sharpness)
        scores: Array = likeness @ self.landmark_weights + self.tf_idf(features.counts) @ self.weights
        return scores


def centred(vectors: Array, centre: Array) -> Array:
    """A text without a vector keeps its zeros."""
    return unit(vectors - centre) * vectors.any(axis=1, keepdims=True)


def fit_ridge(
    features: Features, targets: Array, kernel: Kernel, rng: np.random.Generator
) -> tuple[Ridge, Array | None]:
    """`targets` is (n, k). If it is solved exactly, also each text's scores had it been left out."""
    size, view = len(targets), View.fit(features, kernel)
    most = min(max(_MOST_WEIGHTS // targets.shape[1], _LEAST_COLUMNS), _MOST_COLUMNS)
    tf_idf = TfIdf.fit(features.counts, most, (kernel.letters, kernel.words))
    terms = sparse.vstack([tf_idf(features.counts[i : i + _CHUNK]) for i in range(0, size, _CHUNK)], format="csr")
    vectors, left_out = view(features), None
    if size <= EXACT:
        duals, left_out = kernel_ridge(_rbf(vectors, vectors, kernel.sharpness) + _gram(terms), targets, kernel.penalty)
        landmarks, landmark_weights = vectors, duals
    else:
        landmarks = vectors[rng.permutation(size)[:EXACT]]
        inner = _rbf(landmarks, landmarks, kernel.sharpness) + 1e-2 * np.eye(EXACT, dtype=np.float32)
        whitening = linalg.solve_triangular(linalg.cholesky(inner), np.eye(EXACT, dtype=np.float32))
        mapped = np.empty((size, EXACT), dtype=np.float32)
        for start in range(0, size, _CHUNK):
            mapped[start : start + _CHUNK] = (
                _rbf(vectors[start : start + _CHUNK], landmarks, kernel.sharpness) @ whitening
            )
        duals = _duals(mapped, terms, targets, kernel.penalty)
        landmark_weights = whitening @ (mapped.T @ duals)
    return Ridge(view, kernel.sharpness, landmarks, landmark_weights, tf_idf, terms.T @ duals), left_out


def _rbf(left: Array, right: Array, sharpness: float) -> Array:
    """Less its value for unrelated texts, so that a text that is like no example scores 0."""
    likeness: Array = (left * np.float32(sharpness)) @ right.T
    np.exp(likeness, out=likeness)
    likeness -= 1
    likeness /= np.float32(np.expm1(sharpness))
    return likeness


def _gram(terms: sparse.csr_array) -> Array:
    """The columns that many texts have are multiplied as a dense matrix, which is far quicker."""
    is_common = np.bincount(terms.indices, minlength=terms.shape[1]) > terms.shape[0] / 30
    common, rare = terms[:, is_common].toarray(), terms[:, ~is_common]
    gram: Array = common @ common.T + (rare @ rare.T).toarray()
    return gram


def _duals(mapped: Array, terms: sparse.csr_array, targets: Array, penalty: float) -> Array:
    """The (n, k) duals, for the kernel of the features `mapped` (n, m) and `terms` (n, columns)."""

    def multiply(duals: Array) -> Array:
        product: Array = mapped @ (mapped.T @ duals) + terms @ (terms.T @ duals) + penalty * duals
        return product

    steps = progress(range(_STEPS), "training the classifier", unit=" steps")
    return conjugate_gradients(multiply, targets, steps, tolerance=_TOLERANCE)
