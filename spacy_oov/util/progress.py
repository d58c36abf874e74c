"""Progress bars, shown only where someone is watching."""

from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T] | None, description: str, **options: Any) -> "tqdm[T]":
    """A bar on standard error if that is a terminal; otherwise silence."""
    return tqdm(items, desc=f"spacy-oov: {description}", disable=None, leave=False, **options)
