"""A labelled example, whatever file it came from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from spacy.tokens import Doc

SPANS_KEY = "sc"  # of spaCy's span categoriser


class Mark(NamedTuple):
    """A labelled span, in characters."""

    start: int
    end: int
    label: str


@dataclass(slots=True)
class Labelled:
    """What is None is not annotated."""

    text: str
    row: int | str  # where a person finds it: its row, line or item, or its file
    labels: list[str] | None = None
    denied: frozenset[str] | None = None  # the labels that it surely lacks. None stands for all others
    marks: list[Mark] | None = None
    words: list[str] | None = None  # if its tokens are given. Its text is those, with spaces between
    tags: list[str] | None = None  # per word, with "" where it is unknown
    doc: Doc | None = None  # if it came as one, with all its annotation
    unknown: Sequence[tuple[int, int]] = ()  # runs of characters in which a token without a mark may be an entity
    key: tuple[str, str] | None = None  # the name of the data's id column, and its value
    whole: str | None = None  # the long text that it is a piece of
    indent: int = 0  # the spaces before the text in its cell, which offsets may count
    quotes: dict[Mark, str] | None = None  # the words that a mark is said to cover, until its offsets are settled


@dataclass(frozen=True)
class Choices:
    """What the user has said of a file, where it could be read in two ways."""

    text: str = ""  # a heading, a key or a number
    label: str = ""
    separator: str | None = None  # between a cell's labels; "none" if a cell is one label
    repeats: str | None = None  # a text's rows are its "labels", or "votes" for one
    blanks: str | None = None  # an empty annotation says "no", or leaves it "unknown"
    offsets: str | None = None  # they count "characters", or "utf16" units

    def for_plain_records(self) -> "Choices":
        """After a tool's reader has put each text and label under its usual key."""
        return replace(self, text="", label="")

    @property
    def columns(self) -> dict[str, str]:
        return {name: heading for name, heading in (("text", self.text), ("label", self.label)) if heading}


Skipped = Counter[str]  # how many were left out, by the reason
NOT_LABELLED = "not labelled yet"
NO_TEXT = "without a text"
