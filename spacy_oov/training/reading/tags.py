"""A tag for each word, and the schemes in which tags mark entities."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate

from spacy_oov.training.reading.records import Labelled, Mark

Entities = set[tuple[int, int, str]]  # first token, one past the last, label

IOB_TAG = re.compile(r"[OBI]|[BIESLU][-_]\S.*", re.IGNORECASE)
_UNNAMED = "ENTITY"  # the label of a bare "B"
_LEAST_OUTSIDE = 0.3  # where entities' tags have no prefix, "O" is at least this share of all tags


def tagged(words: list[str], tags: list[str], row: int | str) -> Labelled:
    return Labelled(" ".join(words), row, words=words, tags=tags)


def is_iob(tags: Collection[str]) -> bool:
    return sum(bool(IOB_TAG.fullmatch(tag)) for tag in tags) > len(tags) / 2


def marks_entities(tags: Collection[str]) -> bool:
    """
    >>> marks_entities(["PER", "PER", "O", "O", "O"]), marks_entities(["O", "V", "D", "N", "N"])
    (True, False)
    """
    counts = Counter(tags)
    return is_iob(tags) or counts["O"] >= max(_LEAST_OUTSIDE * len(tags), *counts.values(), 1)


def with_entities(examples: Iterable[Labelled]) -> None:
    """Turn their tags into marks, if those mark entities."""
    examples = [example for example in examples if example.tags is not None and example.marks is None]
    if marks_entities([tag for example in examples for tag in example.tags or ()]):
        for example in examples:
            example.marks, example.tags = marks_of(example.words or [], example.tags or []), None


def marks_of(words: Sequence[str], tags: Sequence[str]) -> list[Mark]:
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    entities = sorted(entities_of(list(map(with_prefix, tags))))
    return [Mark(starts[first], starts[end] - 1, label) for first, end, label in entities]


def with_prefix(tag: str) -> str:
    """
    >>> [with_prefix(tag) for tag in ("o", "b_Job Title", "B", "PER", "PER-B", "_")]
    ['O', 'B-Job Title', 'B-ENTITY', 'I-PER', 'B-PER', 'O']
    """
    if tag in ("O", "o", "0", "_", "-"):
        return "O"
    if IOB_TAG.fullmatch(tag):
        return f"{tag[0].upper()}-{tag[2:] or _UNNAMED}"
    return f"{tag[-1]}-{tag[:-2]}" if tag.endswith(("-B", "-I")) else f"I-{tag}"


def entities_of(tags: Sequence[str]) -> Entities:
    """In IOB, IOB2, BILUO or BIOES.

    >>> sorted(entities_of(["I-a", "I-a", "B-a", "O", "U-b", "I-b"]))
    [(0, 2, 'a'), (2, 3, 'a'), (4, 5, 'b'), (5, 6, 'b')]
    """
    found, start = set(), 0
    for i, (tag, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=False)):
        if tag[0] not in "BI" or following[0] not in "IEL" or following[2:] != tag[2:]:
            found |= {(start, i + 1, tag[2:])} if tag != "O" else set()
            start = i + 1
    return found
