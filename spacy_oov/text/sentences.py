"""Cut a long text where its sentences end."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

_END = re.compile(r"""(?:(?<=\w\w[.!?])|(?<=\W[.!?])|(?<=[.!?]["”’)]))\s+(?![a-z])|\s*\n\s*|(?<=[。！？])""")
_GAP = re.compile(r"\s+")


def sentence_starts(text: str) -> list[int]:
    """
    >>> sentence_starts("It rained. J. Doe left, e.g. early.\\nBye")
    [0, 11, 36]
    """
    return sorted({0, *(end.end() for end in _END.finditer(text) if end.end() < len(text))})


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    starts = sentence_starts(text)
    following = bisect_left(starts, end)
    return starts[bisect_right(starts, start) - 1], starts[following] if following < len(starts) else len(text)


def pieces_of(text: str, size: int, whole: Iterable[tuple[int, int]] = ()) -> Iterator[tuple[int, int]]:
    """Runs of sentences of up to `size` characters, or of words where a sentence is far longer. None of the spans
    in `whole` is cut.

    >>> list(pieces_of("One two. Three four. Five six.", 12, whole=[(15, 25)]))
    [(0, 9), (9, 30)]
    """
    spans = sorted(whole)
    firsts = [start for start, _ in spans]
    reached = [0, *accumulate((end for _, end in spans), max)]

    def usable(cuts: Iterable[int]) -> list[int]:
        return [cut for cut in cuts if reached[bisect_left(firsts, cut)] <= cut]

    cuts = usable(sentence_starts(text)) if len(text) > size else []
    start = 0
    while len(text) - start > size:
        near = cuts[bisect_right(cuts, start) : bisect_right(cuts, start + 2 * size)]
        if not near and len(text) - start <= 2 * size:
            break
        near = near or usable(gap.end() for gap in _GAP.finditer(text, start + 1, start + 2 * size))
        near = near or usable(range(start + size, len(text), size))[:1]
        end = near[max(bisect_right(near, start + size) - 1, 0)] if near else len(text)
        if end == len(text):
            break
        yield start, end
        start = end
    yield start, len(text)
