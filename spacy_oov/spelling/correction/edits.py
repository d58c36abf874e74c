"""A text's tokens, and the edits that are decided for them."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """The values are part of a stored document."""

    RESPELLING = "respelling"
    ACCENTS = "accents"
    CHAT = "chat"
    CONTRACTION = "contraction"
    SPLIT = "split"
    JOIN = "join"
    RESPACING = "respacing"  # a space is moved
    WORD = "word"  # what the word says by itself, and so what its own vector already means


class Edit(NamedTuple):
    first: int  # token
    end: int
    text: str  # in the place of those tokens
    kind: str
    chance: float
    words: tuple[str | None, ...]  # per token: what it is read as, or None if as it is written


class Tokens(NamedTuple):
    words: Sequence[str]
    spaced: Sequence[bool]  # has it a space after it?

    @property
    def text(self) -> str:
        return "".join([word + " " if space else word for word, space in zip(self.words, self.spaced, strict=True)])

    def composed(self) -> "Tokens":
        """With each accent and its letter as one character. macOS and PDFs often give them as two."""
        if all(map(str.isascii, self.words)):
            return self
        return Tokens([unicodedata.normalize("NFC", word) for word in self.words], self.spaced)


class Decisions(NamedTuple):
    edits: list[Edit]  # in order, and apart
    kept: list[int]  # tokens that are right here, whatever they look like alone
