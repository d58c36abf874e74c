"""A labelled example, whatever file it came from."""

from collections import Counter
from dataclasses import dataclass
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
    tags: list[str] | None = None  # per word
    doc: Doc | None = None  # if it came as one, with all its annotation


@dataclass(frozen=True)
class Choices:
    """What the user has said of a file, where it could be read in two ways."""

    text: str = ""  # a heading, a key or a number
    label: str = ""
    separator: str | None = None  # between a cell's labels; "none" if a cell is one label
    repeats: str | None = None  # a text's rows are its "labels", or "votes" for one

    @property
    def columns(self) -> dict[str, str]:
        return {name: heading for name, heading in (("text", self.text), ("label", self.label)) if heading}


Skipped = Counter[str]  # how many were left out, by the reason
NOT_LABELLED, NO_TEXT = "not labelled yet", "without a text"
