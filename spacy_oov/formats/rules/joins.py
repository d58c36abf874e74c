"""Find the words that a space or a line-break hyphen has cut in two."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.word_pairs import WordPairs

_UNKNOWN = -19.0  # the log probability of a piece that is no known word
_SCRAP = -9.5  # and the most that a piece has if it is known only as a scrap
# How much likelier the whole must be than its pieces, as a logarithm: across a hyphen; if one piece is a scrap; else.
_AT_HYPHEN, _WITH_SCRAP, _OF_WORDS = 4.0, 6.5, 9.5
_SHORTEST = 5
_CLITICS = frozenset("s d m ll ve re nt na ta".split())  # the tokenizer cuts these off: "gon na"


class Join(NamedTuple):
    first: int  # token
    end: int
    word: str


def cut_words(
    words: Sequence[str], spaced: Sequence[bool], known: KnownWords, pairs: WordPairs | None
) -> Iterator[Join]:
    """`spaced` says which tokens have a space after them."""
    places, reached = known.places, 0
    for i, (word, following) in enumerate(pairwise(words)):
        end = i + 2
        if following[0] in "-\r\n" and (after := _after_hyphen(words, i)):
            word, following, end = word.removesuffix("-"), words[after], after + 1
        elif not spaced[i]:
            continue
        if (place := places.get((word + following).lower())) is None or i < reached:
            continue
        if not (word.isalpha() and following.isalpha() and following.islower() and (word.islower() or word.istitle())):
            continue
        pieces = word.lower(), following
        logs = [known.log_probs.item(places[piece]) if piece in places else _UNKNOWN for piece in pieces]
        margin = known.log_probs.item(place) - sum(logs)
        if end > i + 2:
            is_cut = margin > _AT_HYPHEN
        else:
            is_cut = _is_cut_by_a_space(pieces, margin, known) and not (pairs and pairs.scores([pieces], known)[0] > 1)
        if is_cut and _is_free(words, spaced, i, end):
            yield Join(i, reached := end, known.spelt(place))


def _is_cut_by_a_space(pieces: tuple[str, str], margin: float, known: KnownWords) -> bool:
    places = [known.places.get(piece) for piece in pieces]
    is_scrap = [place is None or (known.log_probs[place] < _SCRAP and not known.in_lexicon[place]) for place in places]
    if len("".join(pieces)) < _SHORTEST or (pieces[1] in _CLITICS and places[0] is not None) or pieces[0] in ("a", "i"):
        return False
    return margin > (_WITH_SCRAP if any(is_scrap) else _OF_WORDS)


def _after_hyphen(words: Sequence[str], i: int) -> int:
    """The token after a hyphen and a line break that follow token `i`, or 0. The hyphen may be a token or not."""
    gap = i + 1 if words[i].endswith("-") else i + 2 if words[i + 1] == "-" else len(words)
    return gap + 1 if gap + 1 < len(words) and words[gap].isspace() and words[gap].count("\n") == 1 else 0


def _is_free(words: Sequence[str], spaced: Sequence[bool], first: int, end: int) -> bool:
    """Neither piece belongs to another word, as "re" does in "were re-admitted" and "s" in "it's kill"."""
    bound_before = first > 0 and not spaced[first - 1] and words[first - 1][-1].isalnum()
    bound_after = end < len(words) and (words[end] == "-" or (not spaced[end - 1] and words[end][0].isalnum()))
    return not bound_before and not bound_after and (not first or words[first - 1] != "-")
