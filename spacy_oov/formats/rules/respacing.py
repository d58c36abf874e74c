"""Find everyday words whose spaces are missing or in the wrong place: "andthe", "my car dand"."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_oov.spelling.derivation import derivation
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.stages.inducer import Inducer

_EVERYDAY = -12.5  # a log probability; each new word has at least this
_ODD, _PER_LETTER = -19.0, -0.5  # the odd word's log probability
_MOST_WORDS = 3
_MARGIN = 2.0
_FUNCTION_WORD = -7.5  # a log probability
_UNLIKELY = -1.0  # of a pair, against chance
_MISSPELT = 0.4  # a row's score on the probe
_PLAIN_TYPO = 0.97  # a chance


class Respacing(NamedTuple):
    first: int  # token
    end: int
    words: list[str]


def is_odd(word: str, answer: Answer, inducer: Inducer) -> bool:
    """Is it no word that people mean, by all that the fit knows, and no plain typo either?"""
    speller = inducer.fit.speller
    if not word.isalpha() or len(word) < 3 or word in speller.known.places or word in speller.chat:
        return False
    if derivation(word, speller.known.places, speller.language).after_prefix:
        return False
    if answer.correction:
        return answer.options[0][1] < _PLAIN_TYPO
    if answer.source in ("table", "revised") and inducer.reader.corrects_rows:
        return speller.probe(inducer.space.vectors(inducer.fit.table_index.find([word]))).item() > _MISSPELT
    return answer.source == "features"


def run_together(word: str, answer: Answer, fit: Fit) -> Sequence[str]:
    """Its parts, if they are everyday words that are known to go together. Capitals inside mark a name."""
    speller, pairs, parts = fit.speller, fit.speller.word_pairs, answer.parts
    if not pairs or not word[1:].islower() or word.lower() != "".join(parts):
        return ()
    known = speller.known
    if not all(part in known.places and known.log_probs.item(known.places[part]) > _EVERYDAY for part in parts):
        return ()
    is_derived = derivation(word.lower(), known.places, speller.language).after_prefix
    return parts if not is_derived and min(pairs.scores(list(pairwise(parts)), known), default=0) > 0 else ()


def respacings(
    words: Sequence[str], spaced: Sequence[bool], odd: Mapping[int, Answer], known: KnownWords, pairs: WordPairs
) -> Iterator[Respacing]:
    """Each of the `odd` tokens, which no source knows, is cut anew on its own and with either neighbour.

    One that is likely a typo is not cut on its own: "acount" is no "a count".
    """

    def written(i: int) -> float:
        place = known.places.get(words[i].lower())
        return _ODD + _PER_LETTER * len(words[i]) if i in odd or place is None else known.log_probs.item(place)

    reached = 0
    for i in sorted(odd):
        options = []
        for first, end in ((i - 1, i + 1), (i, i + 2), *([] if odd[i].correction else [(i, i + 1)])):
            if first < reached or end > len(words) or (end - first > 1 and not spaced[first]):
                continue
            text = "".join(words[first:end])
            parts = _everyday_words(text.lower(), known) if text.isalpha() and text[1:].islower() else []
            if not parts or {word.lower() for word in words[first:end]}.intersection((parts[0], parts[-1])):
                continue
            # Words that are really run together are known to go together. Those in a long term are not.
            links, logs = (
                pairs.scores(list(pairwise(parts)), known),
                [known.log_probs.item(known.places[p]) for p in parts],
            )
            if min(links) > 0 or (end - first > 1 and min(links) > _UNLIKELY and max(logs) > _FUNCTION_WORD):
                gain = sum(logs) + sum(links) - sum(map(written, range(first, end)))
                options.append((gain, Respacing(first, end, parts)))
        if options and max(options)[0] > _MARGIN:
            yield (best := max(options)[1])
            reached = best.end


def _everyday_words(text: str, known: KnownWords) -> list[str]:
    parts, places, _, skipped = known.split([text])[0]
    is_everyday = all(place >= 0 and known.log_probs.item(place) > _EVERYDAY for place in places)
    has_scrap = any(len(part) == 1 and part not in "ai" for part in parts)
    return parts if is_everyday and not skipped and not has_scrap and 1 < len(parts) <= _MOST_WORDS else []
