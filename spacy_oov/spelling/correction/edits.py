"""The interface of what decides a document's edits. A fit holds one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from spacy_oov.spelling.protected import Protected
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.arrays import Curve
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.tuning import Tuning

if TYPE_CHECKING:
    from spacy_oov.vectors.stages.inducer import Inducer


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


class Decisions(NamedTuple):
    edits: list[Edit]  # in order, and apart
    kept: list[int]  # tokens that are right here, whatever they look like alone


class Asker(Enum):
    ATTRIBUTE = auto()
    ASSIST = auto()
    CONTEXT = auto()


@dataclass
class Lookups:
    """What a corrector may ask about words. Without a table there is only the vocabulary."""

    vocabulary: Vocabulary
    protected: Protected
    inducer: "Inducer | None" = None
    answers: Callable[[Sequence[str]], list[Answer]] | None = None
    keeps_row: Callable[[str], bool] = lambda word: False  # has the word a row that the user has not opened to change?
    cache: dict[str, Any] = field(default_factory=dict)  # the corrector's own, by word


@dataclass(frozen=True)
class Corrector(ABC):
    is_shared: ClassVar[bool] = True  # do the edits that one asker gets serve every other?

    confidence: Curve  # the speller's chance -> how often such a correction of a lone word is right

    def named(self, answer: Answer, tuning: Tuning) -> Answer:
        """A lone word's answer, with its correction named only if that is sure enough."""
        if (chance := answer.options[0][1]) < tuning.least_correction:
            return answer.uncorrected(tuning.doubtful_correction)
        return answer._replace(confidence=self.confidence(chance))

    @abstractmethod
    def decide(self, texts: Sequence[Tokens], lookups: Lookups, asker: Asker) -> list[Decisions]:
        """A text's result must not depend on the others."""
