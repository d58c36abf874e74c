"""The words and patterns that the user wants left as they are."""

import re
from collections.abc import Iterable, Iterator

from spacy_oov.errors import InputError
from spacy_oov.util.text import fold


class Protected:
    """In any case. In an item, `*` stands for any characters but spaces, and `/.../` is a regular expression.

    >>> protected = Protected(["Acme Blizard", "sku-*", "/x[0-9]+y/"])
    >>> [word in protected for word in ("blizard", "SKU-teh", "x12y", "teh")]
    [True, True, True, False]
    """

    def __init__(self, items: Iterable[str] = ()) -> None:
        items = list(items)
        self.words = frozenset(fold(word) for item in items for word in (item, *item.split()))
        self._patterns = [pattern for pattern in map(_compiled, items) if pattern]

    def __contains__(self, word: str) -> bool:
        if not self.words:
            return False
        return fold(word) in self.words or any(pattern.fullmatch(word) for pattern in self._patterns)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where its patterns match. They may cover several tokens."""
        return (match.span() for pattern in self._patterns for match in pattern.finditer(text))


def protect_items(items: object) -> list[str] | None:
    """The setting as a config can hold it."""
    if items is None:
        return None
    listed = [] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)
    found = [f"/{item.pattern}/" if isinstance(item, re.Pattern) else item for item in listed]
    if isinstance(items, str) or not isinstance(items, Iterable) or not all(isinstance(item, str) for item in found):
        raise InputError(f"protect is {items!r:.60}. Give a list of words and patterns.")
    Protected(found)
    return found


def _compiled(item: str) -> re.Pattern[str] | None:
    if len(item) > 2 and item[0] == item[-1] == "/":
        source = item[1:-1].removeprefix("^").removesuffix("$")
    elif "*" in item and item.strip("*"):
        source = r"\S{0,200}".join(map(re.escape, re.split(r"\*+", item)))
    else:
        return None
    try:
        return re.compile(rf"(?<!\w)(?:{source})(?!\w)", re.IGNORECASE)
    except re.error as error:
        raise InputError(f"protect has {item}, which is no regular expression: {error.msg}. Mend it.") from error
