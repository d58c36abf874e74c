"""Array types and operations that the rest of the package is built from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]

# A word on its own spends its time on calls, not on numbers. So the helpers here take short cuts for
# a single owner, and this stands in for `cumsum`, which takes three times as long to call.
running = np.add.accumulate


def lengths_of(vectors: Array) -> Array:
    """(..., d) -> (...): Euclidean lengths."""
    return np.sqrt(np.einsum("...d,...d->...", vectors, vectors))


def unit(vectors: Array) -> Array:
    """(..., d) -> (..., d): rows of length 1. Zero rows stay zero."""
    return vectors / np.maximum(lengths_of(vectors), 1e-12)[..., None]


def dots(left: Array, right: Array) -> Array:
    """(n, d), (n, d) -> (n,): row-wise dot products."""
    return np.einsum("nd,nd->n", left, right)


def project(rows: Array, matrix: Array) -> Array:
    """(n, a), (a, b) -> (n, b), with a result per row that does not depend on the other rows.

    BLAS picks its kernel, and so its rounding, by the size of the batch. In double precision
    that difference is lost when the result is rounded to single.
    """
    return (rows.astype(np.float64) @ matrix.astype(np.float64, copy=False)).astype(np.float32)


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    """(n, a), (n, b) -> (a, b): ridge regression with no intercept."""
    gram = (inputs.T @ inputs).astype(np.float64) + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)


def spread(counts: Array) -> tuple[Array, Array]:
    """Count to each of `counts`: for every step, which count it belongs to and how far it is.

    >>> spread(np.array([2, 0, 1]))
    (array([0, 0, 2]), array([0, 1, 0]))
    """
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (running(counts) - counts).take(owners)


def starts_of(owners: Array, size: int) -> Array:
    """Where each of `size` groups starts in sorted `owners`, and where the last one ends."""
    starts = np.zeros(size + 1, dtype=np.int32)
    np.bincount(owners, minlength=size).cumsum(out=starts[1:])
    return starts


def runs(owners: Array) -> tuple[Array, Array]:
    """The distinct values of sorted `owners`, and each item's place among them."""
    places = np.zeros(len(owners), dtype=np.int64)
    if not len(owners) or owners[0] == owners[-1]:
        return owners[:1], places
    changes = owners[1:] != owners[:-1]
    changes.cumsum(out=places[1:])
    return np.concatenate([owners[:1], owners[1:][changes]]), places


def ranked(owners: Array, scores: Array) -> tuple[Array, Array]:
    """An order by owner and then by falling score, and each item's rank within its owner."""
    order = np.lexsort((-scores, owners))
    grouped = owners[order]
    return order, np.arange(len(order)) - grouped.searchsorted(grouped)


def weighted_sums(owners: Array, picks: Array, weights: Array, rows: Array, size: int) -> Array:
    """For each of `size` owners, the sum of its `weights * rows[picks]`. `owners` is sorted."""
    if size == 1:  # the same additions in the same order, without the cost of setting up a sparse matrix
        picked = rows.take(picks, axis=0).astype(np.float32, copy=False)
        picked *= weights.astype(np.float32)[:, None]
        return np.add.reduce(picked, keepdims=True)
    layout = (weights.astype(np.float32), picks.astype(np.int32), starts_of(owners, size))
    return sparse.csr_array(layout, shape=(size, len(rows))) @ rows


@dataclass(frozen=True)
class Ragged:
    """A list of integer lists: list `i` is `values[starts[i]:starts[i + 1]]`."""

    starts: Array
    values: Array

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
        return cls(starts, np.fromiter(chain.from_iterable(lists), dtype=np.int32))

    @classmethod
    def grouping(cls, owners: Array, values: Array, size: int) -> Self:
        order = np.argsort(owners, kind="stable")
        return cls(starts_of(owners, size), values[order].astype(np.int32))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def locate(self, lists: Array) -> tuple[Array, Array]:
        """For every item of the chosen lists: its list's place in `lists`, and its own in `values`."""
        if len(lists) == 1:
            places = np.arange(self.starts.item(lists.item()), self.starts.item(lists.item() + 1))
            return np.zeros(len(places), dtype=np.int64), places
        ends = self.starts[1:].take(lists)
        sizes = ends - self.starts.take(lists)
        owners = np.arange(len(lists)).repeat(sizes)
        return owners, np.arange(len(owners)) + (ends - running(sizes)).take(owners)


@dataclass(frozen=True)
class Strings:
    """A list of strings in two arrays, so that it can be saved."""

    starts: Array
    utf8: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode("utf8", "surrogatepass") for string in strings]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(starts, np.frombuffer(b"".join(encoded), dtype=np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self.utf8.data[self.starts.item(index) : self.starts.item(index + 1)], "utf8", "surrogatepass")

    def take(self, indices: Array) -> list[str]:
        data = self.utf8.data
        spans = zip(self.starts[indices].tolist(), self.starts[indices + 1].tolist(), strict=True)
        return [str(data[start:end], "utf8", "surrogatepass") for start, end in spans]

    def tolist(self) -> list[str]:
        if not len(self.utf8) or self.utf8.min() == 0:
            return self.take(np.arange(len(self)))
        return np.insert(self.utf8, self.starts[1:-1], 0).tobytes().decode("utf8", "surrogatepass").split("\0")


@dataclass(frozen=True)
class Quantised:
    """A matrix at one byte a number: row `i` is `codes[i] * scales[i]`."""

    codes: Array
    scales: Array

    @classmethod
    def of(cls, matrix: Array, steps: int = 127) -> Self:
        """With fewer `steps` on each side of 0, it compresses better."""
        scales = (np.maximum(np.abs(matrix).max(axis=1, initial=0), 1e-12) / steps).astype(np.float32)
        return cls(np.rint(matrix / scales[:, None]).astype(np.int8), scales)

    def take(self, indices: Array | slice) -> Array:
        return self.codes[indices] * self.scales[indices, None]

    def weighted_sums(self, owners: Array, picks: Array, weights: Array, size: int) -> Array:
        """As the function of that name."""
        weights = weights * self.scales.take(picks)
        if size == 1:
            return weighted_sums(owners, picks, weights, self.codes, size)
        # Words share most of their rows, so each row in use is widened to floats only once.
        used = np.zeros(len(self.codes), dtype=bool)
        used[picks] = True
        rows = self.codes.compress(used, axis=0).astype(np.float32)
        return weighted_sums(owners, running(used, dtype=np.int32).take(picks) - 1, weights, rows, size)


_LEVELS = np.array([-1.894, -1.0, -0.318, 0.318, 1.0, 1.894])  # Lloyd-Max, for a standard normal
_TRIPLES = _LEVELS.take(np.arange(256)[:, None] // np.array([36, 6, 1]) % 6)


def pack_triples(matrix: Array) -> Array:
    """(n, 3k) numbers of unit variance -> (n, k) bytes. Each number takes one of six levels."""
    steps = np.zeros(matrix.shape, dtype=np.uint8)
    for boundary in (_LEVELS[1:] + _LEVELS[:-1]) / 2:
        steps += matrix > np.float32(boundary)
    return steps[:, 0::3] * 36 + steps[:, 1::3] * 6 + steps[:, 2::3]


def unpack_triples(codes: Array) -> Array:
    """(n, k) -> (n, 3k), in double precision.

    >>> unpack_triples(pack_triples(np.array([[-3, 0.2, 1.1]]))).tolist()
    [[-1.894, 0.318, 1.0]]
    """
    return _TRIPLES.take(codes, axis=0).reshape(len(codes), 3 * codes.shape[1])


@dataclass(frozen=True)
class Network:
    """A small feed-forward network with rectified hidden layers, on inputs that it standardises first."""

    centres: Array
    scales: Array
    matrices: list[Array]
    biases: list[Array]

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        """From its fields as lists."""
        matrices, biases = ([np.array(part) for part in stored[key]] for key in ("matrices", "biases"))
        return cls(np.array(stored["centres"], np.float32), np.array(stored["scales"], np.float32), matrices, biases)

    def __call__(self, inputs: Array) -> Array:
        """(n, a) -> (n, b). It works in double precision, for the reason given at `project`."""
        signal = ((inputs - self.centres) * self.scales).astype(np.float64)
        for matrix, bias in zip(self.matrices[:-1], self.biases[:-1], strict=True):
            signal = np.maximum(signal @ matrix + bias, 0)
        return (signal @ self.matrices[-1] + self.biases[-1]).astype(np.float32)


@dataclass(frozen=True)
class Curve:
    """A function through some points, level beyond its ends."""

    inputs: Array
    outputs: Array

    def __call__(self, value: float) -> float:
        return float(np.interp(value, self.inputs, self.outputs))
