"""Learn from some texts what they say whatever their subject: greetings, sign-offs, footers, labels of references."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

_BREAK = re.compile(r"[.,;:!?|—]+|\s*\n\s*|-{2,}")  # a whole token that ends a segment
_DIGIT = re.compile(r"\d")
_CODE = "0"  # stands for any run of tokens with digits
_LEAST_TEXTS, _LEAST_SHARE = 5, 0.02  # that have a segment, for it to be boilerplate
_MOSTLY = 0.8
_WEIGHT = 0.02  # of boilerplate. A text with nothing else keeps its vector

Segment = tuple[str, ...]


@dataclass(frozen=True)
class Boilerplate:
    segments: frozenset[Segment]

    @classmethod
    def learn(cls, texts: Sequence[Sequence[str]]) -> Self:
        """From tokenized texts. A segment is boilerplate if it recurs, and mostly beside something that does not."""
        cut = [{segment for _, _, segment in _segments(words)} for words in texts]
        counts, least = (
            Counter(segment for text in cut for segment in text),
            max(_LEAST_TEXTS, _LEAST_SHARE * len(texts)),
        )
        aside = Counter(s for text in cut if any(counts[s] < least and len(s) > 2 for s in text) for s in text)
        segments = frozenset(s for s, count in counts.items() if count >= least and aside[s] >= _MOSTLY * count)
        return cls(segments)

    def scales(self, words: Sequence[str]) -> list[float]:
        """What each token's weight is multiplied by."""
        scales = [1.0] * len(words)
        for start, end, segment in _segments(words) if self.segments else ():
            if segment in self.segments:
                scales[start:end] = [_WEIGHT] * (end - start)
        return scales


def _segments(words: Sequence[str]) -> Iterator[tuple[int, int, Segment]]:
    """The runs of tokens between punctuation and line breaks, in lower case."""
    start, segment = 0, list[str]()
    for i, word in enumerate([*words, "."]):
        if word.isalpha():
            segment.append(word.lower())
        elif _BREAK.fullmatch(word):
            if segment:
                yield start, i, tuple(segment)
            start, segment = i + 1, []
        elif _DIGIT.search(word) and segment[-1:] != [_CODE]:
            segment.append(_CODE)
