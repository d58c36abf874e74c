"""Earlier pickles of `TextVectorizer`."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import xxhash

from spacy_oov.embedder import OPTIONS, SETTINGS
from spacy_oov.errors import FormatError

# Version 1 had no number:
VERSION_KEY = "_format"
VERSION = 3

_BREAK = re.compile(r"[.,;:!?|—]+|\s*\n\s*|-{2,}")  # a whole token that ends a segment
_DIGIT = re.compile(r"\d")
_CODE = "0"  # stands for any run of tokens with digits
_WEIGHT = 0.02

# A pickle of 0.3 looks for `Boilerplate` there.
sys.modules["spacy_oov.text.boilerplate"] = sys.modules[__name__]


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    state = dict.fromkeys(SETTINGS | OPTIONS) | state
    version = state.pop(VERSION_KEY, 1)
    if version > VERSION:
        raise FormatError(f"This TextVectorizer was pickled in format {version}. Upgrade spacy-oov to open it.")
    if version == 1 and state["revise"] and state["restore_pruned"] is None and str(state.get("model_")).isidentifier():
        state["restore_pruned"] = False  # `revise` did not restore yet. A saved pipeline's config says so itself
    if version == 1 and state["sources"] is not None:
        state["sources"] = [name for name in state["sources"] if name not in ("table", "restored", "revised")]
    if version < 3 and state["corpus"]:
        state["keep_rows"] = True
    return state


class Boilerplate:
    """The clauses that a vectorizer of 0.3 learned to pass over. It held their text, and this holds their hashes."""

    hashes: frozenset[int]

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.hashes = state["hashes"] if "hashes" in state else frozenset(map(_hash, state["segments"]))

    def scales(self, words: Sequence[str]) -> list[float]:
        """What each token's weight is multiplied by."""
        scales = [1.0] * len(words)
        for start, end, segment in _segments(words) if self.hashes else ():
            if _hash(segment) in self.hashes:
                scales[start:end] = [_WEIGHT] * (end - start)
        return scales


def _hash(segment: Sequence[str]) -> int:
    return xxhash.xxh3_64_intdigest(" ".join(segment).encode())


def _segments(words: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
    """The runs of tokens between punctuation and line breaks, in lower case."""
    start = 0
    segment: list[str] = []
    for i, word in enumerate([*words, "."]):
        if word.isalpha():
            segment.append(word.lower())
        elif _BREAK.fullmatch(word):
            if segment:
                yield start, i, segment
            start = i + 1
            segment = []
        elif _DIGIT.search(word) and segment[-1:] != [_CODE]:
            segment.append(_CODE)
