"""Kernel ridge regression on two kernels: an RBF on the text's vector and peaks, and TF-IDF.

Up to `EXACT` texts it is solved exactly. Beyond that the RBF is approximated on a sample of the texts (Nyström), and
conjugate gradients solve it, so that time and memory grow as the data does. `n` counts texts, and `k` labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from spacy_oov.training.classifier.features import Features, TfIdf, joined
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.progress import progress
from spacy_oov.util.solvers import conjugate_gradients, kernel_ridge

EXACT = 3_000
_MOST_WEIGHTS = 8_000_000  # of letters and words, over all labels
_LEAST_COLUMNS = 30_000
_MOST_COLUMNS = 400_000
_STEPS = 60
_TOLERANCE = 1e-2
_CHUNK = 4_000
_MOST_MAPPED = 100_000_000  # numbers that stand for the texts' RBF. With many texts, each keeps only the main ones
_MOST_SOLVED = 6_000_000  # targets at once
_JITTER = 1e-2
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
        sample = view._whole(features)
        return replace(view, axes=np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:].copy())

    def __call__(self, features: Features) -> Array:
        """(n, a)."""
        seen: Array = self._whole(features) @ self.axes
        return seen

    def is_like(self, other: "View") -> bool:
        return np.array_equal(self.axes, other.axes)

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


class Examples(NamedTuple):
    features: Features
    targets: Array  # (n, k), with NaN where it is unknown whether a text has a label
    counts: Array  # how many rows of the data each stands for
    groups: Array  # a text and its near-copies have one number

    @classmethod
    def of(cls, features: Features, targets: Array) -> Self:
        """Of texts that each stand once, and are no copies of each other."""
        return cls(features, targets, np.ones(len(targets), dtype=np.float32), np.arange(len(targets)))


class _Rows(NamedTuple):
    """What is solved for."""

    vectors: Array  # (n, a)
    terms: sparse.csr_array
    targets: Array
    penalties: Array  # (n,)


def fit_ridge(
    parts: Sequence[tuple[Examples, Array]], kernel: Kernel, rng: np.random.Generator
) -> tuple[Ridge, Array | None]:
    """`parts` has examples, each with the places of those that are to be learned. Large sets are not copied.

    If it is solved exactly, also each one's scores had it and its near-copies been left out.
    """
    chunks = [(part, chosen[i : i + _CHUNK]) for part, chosen in parts for i in range(0, len(chosen), _CHUNK)]
    step = sum(len(chosen) for _, chosen in parts) // EXACT + 1
    view = View.fit(joined([part.features.take(chosen[::step]) for part, chosen in parts]), kernel)
    counts = (part.features.counts[chosen] for part, chosen in chunks)
    tf_idf = TfIdf.fit(counts, _most_columns(parts[0][0].targets.shape[1]), (kernel.letters, kernel.words))
    rows = _rows(chunks, view, tf_idf, kernel)
    groups = np.concatenate([part.groups[chosen] for part, chosen in parts])
    return _solved(rows, view, tf_idf, kernel, rng, groups)


def fit_correction(earlier: Sequence[Ridge], examples: Examples, kernel: Kernel, rng: np.random.Generator) -> Ridge:
    """A stage for what the `earlier` ones get wrong, which is what `examples` has as its targets.

    Their texts are gone, but their landmarks stand in for them: near those, the correction is held close to 0.
    """
    view = earlier[0].view
    labels = examples.targets.shape[1]
    tf_idf = earlier[0].tf_idf.for_columns_of(examples.features.counts, _most_columns(labels))
    new = _rows([(examples, np.arange(len(examples.targets)))], view, tf_idf, kernel)
    old = np.unique(np.concatenate([stage.landmarks for stage in earlier if stage.view.is_like(view)]), axis=0)
    old = old[rng.permutation(len(old))[: max(EXACT - len(new.targets), EXACT // 2)]]
    # A landmark's letters and words are not known, so what they would have explained counts as noise.
    penalties = np.full(len(old), kernel.penalty + kernel.letters + kernel.words, dtype=np.float32)
    rows = _Rows(
        np.concatenate([new.vectors, old]),
        sparse.vstack([new.terms, sparse.csr_array((len(old), new.terms.shape[1]), dtype=np.float32)], format="csr"),
        np.concatenate([new.targets, np.zeros((len(old), labels), dtype=np.float32)]),
        np.concatenate([new.penalties, penalties]),
    )
    return _solved(rows, view, tf_idf, kernel, rng)[0]


def _most_columns(labels: int) -> int:
    return min(max(_MOST_WEIGHTS // labels, _LEAST_COLUMNS), _MOST_COLUMNS)


def _rows(chunks: Sequence[tuple[Examples, Array]], view: View, tf_idf: TfIdf, kernel: Kernel) -> _Rows:
    return _Rows(
        np.concatenate([view(part.features.take(chosen)) for part, chosen in chunks]),
        sparse.vstack([tf_idf(part.features.take(chosen).counts) for part, chosen in chunks], format="csr"),
        np.concatenate([part.targets[chosen] for part, chosen in chunks]),
        np.concatenate([kernel.penalty / part.counts[chosen] for part, chosen in chunks]),
    )


def _solved(
    rows: _Rows, view: View, tf_idf: TfIdf, kernel: Kernel, rng: np.random.Generator, groups: Array | None = None
) -> tuple[Ridge, Array | None]:
    left_out = None
    if len(rows.targets) <= EXACT:
        duals, left_out = _exact(_rbf(rows.vectors, rows.vectors, kernel.sharpness) + _gram(rows.terms), rows, groups)
        landmarks = rows.vectors
        landmark_weights = duals
    else:
        landmarks = rows.vectors[rng.permutation(len(rows.targets))[:EXACT]]
        whitening = _whitening(_rbf(landmarks, landmarks, kernel.sharpness), _MOST_MAPPED // len(rows.targets))
        mapped = np.empty((len(rows.targets), whitening.shape[1]), dtype=np.float32)
        for part in (slice(start, start + _CHUNK) for start in range(0, len(mapped), _CHUNK)):
            mapped[part] = _rbf(rows.vectors[part], landmarks, kernel.sharpness) @ whitening
        duals = _duals(mapped, rows)
        landmark_weights = whitening @ (mapped.T @ duals)
    return Ridge(view, kernel.sharpness, landmarks, landmark_weights, tf_idf, rows.terms.T @ duals), left_out


def _exact(gram: Array, rows: _Rows, groups: Array | None) -> tuple[Array, Array]:
    """The duals and the left-out scores. A label is learned from the texts for which it is known."""
    duals, left_out = np.zeros((2, *rows.targets.shape), dtype=np.float32)
    patterns, which = np.unique(~np.isnan(rows.targets), axis=1, return_inverse=True)
    for number, is_known in enumerate(patterns.T):
        known = np.flatnonzero(is_known)
        labels = np.flatnonzero(which == number)
        if len(known):
            block = np.ix_(known, labels)
            own = None if groups is None else groups[known]
            duals[block], left_out[block] = kernel_ridge(
                gram[np.ix_(known, known)], rows.targets[block], rows.penalties[known], own
            )
        left_out[np.ix_(~is_known, labels)] = gram[~is_known] @ duals[:, labels]
    return duals, left_out


def _whitening(inner: Array, width: int) -> Array:
    """(m, width at most): from the RBF with each landmark to features whose dot products approximate the RBF."""
    inner[np.diag_indices(len(inner))] += _JITTER
    if width >= len(inner):
        return np.asarray(linalg.solve_triangular(linalg.cholesky(inner), np.eye(len(inner), dtype=np.float32)))
    values, directions = linalg.eigh(inner, subset_by_index=[len(inner) - width, len(inner) - 1])
    return np.asarray(directions / np.sqrt(values))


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
    common = terms[:, is_common].toarray()
    rare = terms[:, ~is_common]
    gram: Array = common @ common.T + (rare @ rare.T).toarray()
    return gram


def _duals(mapped: Array, rows: _Rows) -> Array:
    """The (n, k) duals, for the kernel of the features `mapped` (n, m) and the terms. An unknown target's is 0."""
    duals = np.empty_like(rows.targets)
    width = max(_MOST_SOLVED // len(mapped), 1)
    for labels in np.array_split(np.arange(duals.shape[1]), -(-duals.shape[1] // width)):
        duals[:, labels] = _duals_of(mapped, rows._replace(targets=rows.targets.take(labels, axis=1)))
    return duals


def _duals_of(mapped: Array, rows: _Rows) -> Array:
    is_known = ~np.isnan(rows.targets)
    terms = rows.terms
    penalties = rows.penalties[:, None]

    def multiply(duals: Array) -> Array:
        product: Array = mapped @ (mapped.T @ duals)
        product += terms @ (terms.T @ duals)
        product += penalties * duals
        product *= is_known
        return product

    steps = progress(range(_STEPS), "training the classifier", unit=" steps")
    return conjugate_gradients(multiply, np.nan_to_num(rows.targets), steps, tolerance=_TOLERANCE)
