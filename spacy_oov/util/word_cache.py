"""A bounded cache that keeps the words that are asked for most."""

import threading
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class WordCache(Generic[T]):
    """It holds up to `size` items, or the batch in hand if that is larger. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: dict[int, list[Any]] = {}  # key -> [value, uses], oldest first
        self._reserved: set[int] = set()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._items)

    def get(self, key: int) -> T | None:
        item = self._items.get(key)
        if item is None:
            return None
        item[1] += 1
        value: T = item[0]
        return value

    def reserve(self, keys: list[int]) -> None:
        """Keep `keys` until the next call: their vectors are about to be read one by one."""
        self._reserved = set(keys)

    def update(self, fresh: Mapping[int, T]) -> None:
        with self._lock:
            self._items.update((key, [value, 0]) for key, value in fresh.items())
            if len(self._items) > max(self._size, len(self._reserved) + self._size // 4):
                self._evict()

    def discard(self, key: int) -> None:
        with self._lock:
            self._items.pop(key, None)

    def _evict(self) -> None:
        """Free an eighth at a time, so that sorting is rare. Halving the counts lets old favourites go in the end."""
        spare = sorted((key for key in self._items if key not in self._reserved), key=lambda key: self._items[key][1])
        kept = max(self._size * 7 // 8 - len(self._reserved), self._size // 8)
        for key in spare[: max(len(spare) - kept, 0)]:
            del self._items[key]
        for item in self._items.values():
            item[1] /= 2
