"""Short forms that people type on purpose: "thx", "ppl", "goin"."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy_oov.sources.knowledge.pack import DATA

_LIST = DATA / "chat.txt"


@dataclass(frozen=True)
class ChatForm:
    form: str
    meant: str
    log_odds: float | None = None  # before its neighbours are heard; None if it has no other meaning

    def is_among(self, known: Container[str]) -> bool:
        """Are the words that it stands for?"""
        return all(word in known or word == "a" for word in self.meant.split())


class _ByForm(NamedTuple):
    sure: dict[str, ChatForm]
    ambiguous: dict[str, ChatForm]
    every: frozenset[str]


@dataclass(frozen=True)
class Chat:
    forms: list[ChatForm]
    kept: list[str]  # words in their own right: "pic", "bday"
    in_title_case: bool = True  # is "Thx" one too? Without its document, "Shure" is likelier a name

    def __contains__(self, word: str) -> bool:
        """Such a word is never a typo, and its row knows better than any evidence what it means."""
        return word in self._by_form.every

    def sure(self, word: str) -> ChatForm | None:
        """In capitals it may be an abbreviation: "PLS"."""
        return self._by_form.sure.get(word.lower() if self.in_title_case and word.istitle() else word)

    def ambiguous(self, word: str) -> ChatForm | None:
        return self._by_form.ambiguous.get(word)

    @cached_property
    def _by_form(self) -> _ByForm:
        sure, ambiguous = (
            {f.form: f for f in self.forms if (f.log_odds is None) == is_sure} for is_sure in (True, False)
        )
        return _ByForm(sure, ambiguous, frozenset([*sure, *ambiguous, *self.kept]))


def listed_forms() -> Iterator[ChatForm]:
    for meant, *forms in (line for line in _lines() if line[0] != "="):
        for form, _, doubt in (entry.partition(":") for entry in forms):
            yield ChatForm(form, meant.replace("_", " "), float(doubt) if doubt else None)


def kept_forms() -> list[str]:
    return [form for meant, *forms in _lines() if meant == "=" for form in forms]


def _lines() -> list[list[str]]:
    return [line.split() for line in _LIST.read_text("utf8").splitlines() if not line.startswith("#")]
