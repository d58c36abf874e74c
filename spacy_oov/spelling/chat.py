"""Short forms that people type on purpose: "thx", "ppl", "goin"."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(frozen=True)
class ChatForm:
    form: str
    meant: str
    log_odds: float | None = None  # before its neighbours are heard; None if it has no other meaning
    literal: str | None = None  # the word that it is otherwise read as: "two" for "2"


class _ByForm(NamedTuple):
    sure: dict[str, ChatForm]
    ambiguous: dict[str, ChatForm]


@dataclass(frozen=True)
class Chat:
    forms: list[ChatForm]

    def sure(self, word: str) -> ChatForm | None:
        """In capitals it may be an abbreviation: "PLS"."""
        return self._by_form.sure.get(word.lower() if word.istitle() else word)

    def ambiguous(self, word: str) -> ChatForm | None:
        return self._by_form.ambiguous.get(word)

    @cached_property
    def _by_form(self) -> _ByForm:
        return _ByForm(*({f.form: f for f in self.forms if (f.log_odds is None) == sure} for sure in (True, False)))
