"""Batches that are limited by their texts' length as well as by their number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


def batches_by_size(
    items: Iterable[T], most: int, most_size: int, size: Callable[[Any], int] = len
) -> Iterator[list[T]]:
    """An item that is too large by itself is a batch of its own.

    >>> list(batches_by_size(["a", "bb", "cccc", "d"], most=3, most_size=3))
    [['a', 'bb'], ['cccc'], ['d']]
    """
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and (len(batch) == most or total + size(item) > most_size):
            yield batch
            batch = []
            total = 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


def slices_by_size(texts: Sequence[str], most: int, most_size: int) -> Iterator[slice]:
    start = 0
    for batch in batches_by_size(texts, most, most_size):
        yield slice(start, start + len(batch))
        start += len(batch)
