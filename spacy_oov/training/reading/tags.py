"""A tag for each word, and the schemes in which tags mark entities."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.training.reading.records import Labelled, Mark

Entities = set[tuple[int, int, str]]  # first token, one past the last, label

IOB_TAG = re.compile(r"[OBI]|[BIMESLU][-_]\S.*", re.IGNORECASE)
OUTSIDE = frozenset("Oo0_-")  # the ways to write that a word is in no entity
_GAP = re.compile(r"[\s,]+")
_UNNAMED = "ENTITY"  # the label of a bare "B"
_LEAST_OUTSIDE = 0.3  # where entities' tags have no prefix, "O" is at least this share of all tags


def tagged(words: list[str], tags: list[str], row: int | str) -> Labelled:
    return Labelled(" ".join(words), row, words=words, tags=tags)


def is_iob(tags: Collection[str]) -> bool:
    found = [tag for tag in tags if IOB_TAG.fullmatch(tag) and not _is_several(tag)]
    prefixed = sum(len(tag) > 1 for tag in found)
    inside = sum(tag not in OUTSIDE for tag in tags)
    return len(found) > len(tags) / 2 or prefixed > inside / 2


def _is_several(cell: str) -> bool:
    """
    >>> _is_several("B-PER I-PER O"), _is_several("B-Job Title")
    (True, False)
    """
    parts = _GAP.split(cell)
    return len(parts) > 1 and all(map(IOB_TAG.fullmatch, parts))


def marks_entities(tags: Collection[str]) -> bool:
    """
    >>> marks_entities(["PER", "PER", "O", "O", "O"]), marks_entities(["O", "V", "D", "N", "N"])
    (True, False)
    """
    counts = Counter(tags)
    return is_iob(tags) or counts["O"] >= max(_LEAST_OUTSIDE * len(tags), *counts.values(), 1)


def with_tags(examples: Iterable[Labelled], path: Path) -> None:
    """Turn their labels into tags, if a text has one for each of its words."""
    examples = [example for example in examples if example.labels and example.marks is None]
    listed = [[tag for label in example.labels or () for tag in _GAP.split(label.strip())] for example in examples]
    # A list of labels has none twice, and a one-hot list is as long for every text.
    repeating = sum(len(set(tags)) < len(tags) for tags in listed)
    if repeating <= len(examples) / 2 or all(tag[:1].isdigit() for tags in listed for tag in tags):
        return
    fitting = [len(tags) == len(example.text.split()) for example, tags in zip(examples, listed, strict=True)]
    if sum(fitting) <= len(examples) / 2 and not marks_entities([tag for tags in listed for tag in tags]):
        return
    for example, tags, fits in zip(examples, listed, fitting, strict=True):
        words = example.text.split()
        if not fits:
            raise InputError(
                f"{path}, row {example.row}: {len(tags)} tags for {len(words)} words. Give one for each word, with "
                f"spaces between the words."
            )
        example.text = " ".join(words)
        example.words = words
        example.tags = tags
        example.labels = None


def with_entities(examples: Iterable[Labelled]) -> None:
    """Turn their tags into marks, if those mark entities."""
    examples = [example for example in examples if example.tags is not None and example.marks is None]
    tags = [tag for example in examples for tag in example.tags or ()]
    if not marks_entities(tags):
        return
    has_outside = "O" in tags
    for example in examples:
        words = example.words or []
        example.marks = marks_of(words, example.tags or [])
        if has_outside:  # then spaCy's "-" says that the tag is unknown
            example.unknown = runs_of(words, [tag == "-" for tag in example.tags or ()])
        example.tags = None


def runs_of(words: Sequence[str], chosen: Sequence[bool]) -> list[tuple[int, int]]:
    """The characters of the `chosen` words, in a text that has spaces between them."""
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return [
        (start, start + len(word)) for word, start, is_chosen in zip(words, starts, chosen, strict=False) if is_chosen
    ]


def marks_of(words: Sequence[str], tags: Sequence[str]) -> list[Mark]:
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    entities = sorted(entities_of(list(map(with_prefix, tags))))
    return [Mark(starts[first], starts[end] - 1, label) for first, end, label in entities]


def with_prefix(tag: str) -> str:
    """
    >>> [with_prefix(tag) for tag in ("o", "b_Job Title", "B", "PER", "PER-B", "_")]
    ['O', 'B-Job Title', 'B-ENTITY', 'I-PER', 'B-PER', 'O']
    """
    if tag in OUTSIDE:
        return "O"
    if IOB_TAG.fullmatch(tag):
        return f"{tag[0].upper().replace('M', 'I')}-{tag[2:] or _UNNAMED}"
    return f"{tag[-1]}-{tag[:-2]}" if tag.endswith(("-B", "-I")) else f"I-{tag}"


def entities_of(tags: Sequence[str]) -> Entities:
    """In IOB, IOB2, BILUO, BIOES or BMES.

    >>> sorted(entities_of(["I-a", "I-a", "B-a", "O", "U-b", "I-b"]))
    [(0, 2, 'a'), (2, 3, 'a'), (4, 5, 'b'), (5, 6, 'b')]
    """
    found = set()
    start = 0
    for i, (tag, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=False)):
        if tag[0] not in "BI" or following[0] not in "IEL" or following[2:] != tag[2:]:
            found |= {(start, i + 1, tag[2:])} if tag != "O" else set()
            start = i + 1
    return found
