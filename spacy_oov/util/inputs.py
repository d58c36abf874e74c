"""Lists of strings as users hand them over: arrays, and pandas' columns and tables too."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Number
from typing import Any

import numpy as np

from spacy_oov.errors import InputError


def items_of(values: Iterable[Any], what: str) -> Iterator[Any]:
    """With None for a missing value. A table may have one column; looping over it would give its headings."""
    if isinstance(values, Mapping) and not is_counts(values):
        raise InputError(f"This takes a list of {what}, and was given a mapping. Pass its .keys() or its .values().")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) > 1:
        if shape[1:] != (1,):
            raise InputError(f"This takes a list of {what}, or one column of them, and was given {shape[1]} columns.")
        values = np.asarray(values, dtype=object)[:, 0]
    return (None if is_missing(value) else value for value in values)


def is_counts(mapping: Mapping[Any, Any]) -> bool:
    """Of such a mapping, only the keys can be meant."""
    return all(isinstance(value, Number) for value in mapping.values())


def is_missing(value: object) -> bool:
    """
    >>> is_missing(float("nan")), is_missing("nan")
    (True, False)
    """
    is_nan = isinstance(value, float | np.floating) and bool(np.isnan(value))
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def text_of(item: Any, place: object) -> str:
    """Of a string, a token, a span or None."""
    text = "" if item is None else item if isinstance(item, str) else getattr(item, "text", None)
    if not isinstance(text, str):
        raise InputError(f"Item {place} is a {type(item).__name__}. Give strings, tokens, spans or None.")
    return str(text) if text.isascii() else text.encode(errors="replace").decode()
