"""All that is known of one document beyond its words: its edits, its tokens' own vectors, and its phrases."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypedDict

from spacy_oov.spelling.correction.edits import Edit
from spacy_oov.util.arrays import Array


class Entry(TypedDict, total=False):
    """What the document says of one token."""

    vector: Array
    weight: float  # in a mean, in place of the word's own
    confidence: float  # in that vector, if the word looks misspelt and is taken as it is written
    long_form: tuple[int, int, str | None]  # its start and end in characters from the token's start, and its text


class Phrase(NamedTuple):
    first: int  # token
    end: int
    vector: Array


@dataclass(eq=False)
class Analysis:
    keys: Sequence[int]  # per token: its key in the table
    edits: list[Edit] | None = None  # in order. None until they are decided
    kept: list[int] | None = None  # the tokens that are right whatever they look like. It is not stored
    entries: dict[int, Entry] = field(default_factory=dict)  # by token
    phrases: list[Phrase] = field(default_factory=list)  # in order
    weighted: bool | None = None  # are its means? None until `oov_context` has found the entries and phrases

    def put(self, token: int, entry: Entry) -> None:
        self.entries.setdefault(token, {}).update(entry)

    def edit_at(self, token: int) -> Edit | None:
        edits = self.edits or ()
        after = bisect_left(edits, (token + 1,))
        return edits[after - 1] if after and token < edits[after - 1].end else None

    def vector_in_mean(self, entry: Entry) -> Array | None:
        return entry.get("vector")

    def part(self, first: int, keys: Sequence[int]) -> Self:
        """The vectors of the tokens from `first` on that have `keys`. A phrase counts only if it is there whole."""
        end = first + len(keys)
        entries = {i - first: self.entries[i] for i in range(first, end) if i in self.entries}
        inside = self.phrases[bisect_left(self.phrases, (first,)) : bisect_left(self.phrases, (end,))]
        phrases = [Phrase(start - first, stop - first, vector) for start, stop, vector in inside if stop <= end]
        return replace(self, keys=keys, edits=None, kept=None, entries=entries, phrases=phrases)
