"""How a string is read, and the trace that the four stages leave on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from spacy_oov.util.arrays import Array
from spacy_oov.vectors.answers import NOTHING, Answer
from spacy_oov.vectors.stages.guesser import Guesses


class Reason(Enum):
    """Why a string is read. Each needs only strings of a later reason, so reading comes to an end."""

    ASKED = auto()
    PART = auto()  # of a string that was asked for: it may be a hashtag itself
    PLAIN = auto()  # of a part: if the table lacks it, it is taken as it is written
    MEANT = auto()  # a correction that has a row, which is trusted


class Ingredient(NamedTuple):
    name: str
    weight: float
    vector: Array


AS_WRITTEN = "as written"  # the ingredient that comes from the evidence about the word itself


@dataclass(slots=True, eq=False)
class Reading:
    text: str
    reason: Reason
    row: int = -1  # its own, or that of the table word that it is a variant of
    is_right: bool = False  # its document says that it is no typo
    # Stage 1, read.
    is_variant: bool = False
    concepts: Sequence[int] = ()  # that it names in the user's own terms
    options: Sequence[tuple[str, float]] = ()  # every known word that it may be meant as, with the chance
    typo: float = 0.0  # the chance that it is misspelt; 0 if too low to matter
    meant: Sequence[tuple["Reading", float]] = ()  # the likeliest first, each with its share of that chance
    split: float = 0.0  # the chance that it is several words
    parts: Sequence["Reading"] = ()
    # Stage 2, induce.
    guesses: Guesses | None = None
    place: int = -1  # in those
    # Stages 3 and 4, revise and compose.
    answer: Answer = NOTHING
    ingredients: Sequence[Ingredient] = ()

    @property
    def keeps_row(self) -> bool:
        """An own term or a misspelling has no use for its row."""
        return self.row >= 0 and not self.concepts and not self.typo
