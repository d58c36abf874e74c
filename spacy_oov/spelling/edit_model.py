"""How often people make each edit: "i" for "e" is common, and "v" for "n" is not."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rapidfuzz.distance import OSA, Levenshtein

_SWAP = "swap"
_DOUBLED = "doubled"
_UNDOUBLED = "undoubled"
# A usual letter is one in so many; the rarest count as this much of that:
_USUAL = 15
_RAREST = 0.15
_OTHER_LETTER = 6.0  # the cost of an edit with a letter that English lacks


@dataclass(frozen=True)
class EditModel:
    edits: list[str]  # "e>i", ">e", "e>", or one of the names above. "" stands for any that was never seen
    costs: list[float]  # negative log probabilities

    @classmethod
    def fit(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        """From pairs of a typo and its word."""
        counts = Counter(edit for typed, meant in pairs for edit in _edits(typed, meant) if edit.isascii())
        letters = Counter(letter for _, meant in pairs for letter in meant)

        def cost(edit: str) -> float:
            """A letter can be replaced or dropped only where it stands."""
            share = (letters[edit[0]] + 1) / letters.total() * _USUAL if edit[1:2] == ">" else 1.0
            return round(-math.log((counts[edit] + 1) / counts.total() / max(share, _RAREST)), 2)

        return cls([*counts, ""], [cost(edit) for edit in (*counts, "")])

    def cues(self, typed: str, meant: str) -> dict[str, float]:
        known = self._costs
        costs = [known.get(edit) or (known[""] if edit.isascii() else _OTHER_LETTER) for edit in _edits(typed, meant)]
        return {"cost of the edits": sum(costs), "cost of the rarest edit": max(costs, default=0.0)}

    @cached_property
    def _costs(self) -> dict[str, float]:
        return dict(zip(self.edits, self.costs, strict=True))


def _edits(typed: str, meant: str) -> list[str]:
    """
    >>> _edits("definately", "definitely"), _edits("ocasion", "occasion"), _edits("teh", "the")
    (['i>a'], ['undoubled'], ['swap'])
    """
    found = []
    for kind, at, place, *_ in Levenshtein.editops(meant, typed).as_list():
        if kind == "replace":
            found.append(f"{meant[at]}>{typed[place]}")
        elif kind == "insert":
            found.append(_DOUBLED if _is_doubled(typed, place) else f">{typed[place]}")
        else:
            found.append(_UNDOUBLED if _is_doubled(meant, at) else f"{meant[at]}>")
    return [_SWAP] if len(found) == 2 and OSA.distance(typed, meant) == 1 else found


def _is_doubled(word: str, at: int) -> bool:
    return word[at] * 2 in word[max(at - 1, 0) : at + 2]
