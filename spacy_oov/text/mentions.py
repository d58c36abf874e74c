"""Find where a text uses the abbreviations that it defines."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from spacy_oov.sources.table.index import TableIndex
from spacy_oov.spelling.language import Language

_MOST_TOKENS = 5  # the tokenizer may cut a short form such as "IL-2" in three
_COMMON_LOG_RANK = math.log(1_000)  # a frequency rank
_OPENERS = '.!?:"“\n'


def mentions(
    text: str,
    words: Sequence[str],
    starts: Sequence[int],
    defined: Sequence[tuple[str, int, int]],
    index: TableIndex,
    language: Language,
) -> Iterator[tuple[int, int, int]]:
    """Each mention's first token, the one past its last, and its place in `defined`.

    An abbreviation that is defined twice has the latest meaning, and the first one before any definition.
    """
    meanings: dict[str, list[tuple[int, int]]] = {}
    for which, (short, start, _) in enumerate(defined):
        before = text[max(start - len(short) - 4, 0) : start].rstrip("([ \"“'")
        since = start - len(short) - 4 if before.endswith(short) else start  # "WHO (World Health Organization)"
        meanings.setdefault(_singular(short, language.plural), []).append((since, which))
    initials = {short[0] for short in meanings}
    entries = zip(meanings, index.find([short.lower() for short in meanings]).tolist(), strict=True)
    everyday = {short for short, entry in entries if entry >= 0 and index.log_ranks[entry] < _COMMON_LOG_RANK}
    for first in (i for i, word in enumerate(words) if word[0] in initials):
        for end in range(min(first + _MOST_TOKENS, len(words)), first, -1):
            written = text[starts[first] : starts[end - 1] + len(words[end - 1])]
            # The tokenizer leaves the full stop on a final "A.".
            options = written, written.removesuffix("."), _singular(written, language.plural)
            short = next((option for option in options if option in meanings), "")
            if short:
                latest = max(bisect_right(meanings[short], (starts[first], len(defined))) - 1, 0)
                which = meanings[short][latest][1]
                _, start, stop = defined[which]
                if not start <= starts[first] < stop and not (short in everyday and _is_ordinary(words, first, end)):
                    yield first, end, which
                break


def _singular(short: str, plural: str) -> str:
    return short.removesuffix(plural) if len(short) > 2 and not short[:-1].islower() else short


def _is_ordinary(words: Sequence[str], first: int, end: int) -> bool:
    """Is a short form that is spelt like an everyday word written just as that word would be here?"""
    word = words[first]
    is_followed = end < len(words) and words[end][0].isalpha()
    if word.islower() or word == "I":
        return is_followed
    return word.istitle() and is_followed and (not first or words[first - 1].rstrip(" ")[-1:] in _OPENERS)
