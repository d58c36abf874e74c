"""Choose among a token's readings by the document that it stands in."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.word_pairs import BOUNDARY, as_neighbour
from spacy_oov.util.text import fold
from spacy_oov.vectors.answers import NOTHING, Answer
from spacy_oov.vectors.stages.inducer import Inducer

if TYPE_CHECKING:
    from spacy_oov.formats.rules.correctors import RuleCorrector

_SENTENCE_STARTS = frozenset(".!?…:\"'“‘([-–—•*\n")  # a token that ends in one of these may come before a capital
_USUAL_RATE, _FEW_WORDS = 0.01, 20  # of typos among tokens; a document of that many says as much
_CLEANEST = -0.3  # log odds
_LIKELY, _SLIP = 0.2, 0.2  # chances
_REACH = 3  # tokens
_SHORT = (3, 4)  # letters
_RARE, _EVERYDAY = -12.5, -11.0  # log probabilities
_CHATTY = 2.0  # added to an ambiguous chat form's log odds, if the document has another chat form


class Choice(NamedTuple):
    correction: str | None  # None: the word is right as it stands
    confidence: float  # in the correction


class _Option(NamedTuple):
    word: str  # folded
    correction: str | None
    log_odds: float


def choose(
    words: Sequence[str], answers: Mapping[int, Answer], inducer: Inducer, tuning: "RuleCorrector"
) -> dict[int, Choice]:
    """For each token with several readings. `answers` has those of the tokens with options, by position."""
    fit = inducer.fit
    if answers and inducer.reader.corrects_rows:
        answers = _short_neighbours(words, answers, inducer) | dict(answers)
    counts = Counter(fold(words[i]) for i in answers)
    chances = {i: sum(chance for _, chance in answer.options) for i, answer in answers.items()}
    total = sum(chances.values())
    chat, options = fit.speller.chat, {}
    for i, answer in answers.items():
        caution = tuning.recurring_caution * math.log(counts[fold(words[i])])
        caution += tuning.name_caution * _looks_like_name(words, i)
        # Where the other words are often misspelt, so is this one.
        others = total - chances[i] * counts[fold(words[i])]
        rate = (max(others, 0) + _USUAL_RATE * _FEW_WORDS) / (len(words) + _FEW_WORDS)
        caution -= tuning.noise_weight * max(math.log(rate / _USUAL_RATE), _CLEANEST)
        rest = max(1 - chances[i], 1e-6)
        # The word alone tells better whether it is a typo than of which word.
        shares = [chance**tuning.option_tempering for _, chance in answer.options]
        options[i] = [
            _Option(fold(word), word, math.log(chances[i] * share / sum(shares)))
            for (word, _), share in zip(answer.options, shares, strict=True)
        ]
        options[i].append(_Option(fold(words[i]), None, math.log(rest) + (0 if chat.sure(words[i]) else caution)))
    if inducer.reader.corrects_rows:
        options |= {i: found for i, found in _chat_options(words, chat) if not inducer.reader.is_protected(words[i])}
    if not options:
        return {}

    def neighbour(i: int, step: int) -> str:
        i += step
        while 0 <= i < len(words) and words[i].isspace():
            i += step
        if i in options:
            return max(options[i], key=lambda option: option.log_odds).word
        return as_neighbour(words[i]) if 0 <= i < len(words) else BOUNDARY

    pairs = [p for i in options for o in options[i] for p in ((neighbour(i, -1), o.word), (o.word, neighbour(i, 1)))]
    scores = iter(fit.speller.word_pairs.scores(pairs, fit.speller.known))
    choices = {}
    for i, found in options.items():
        odds = [math.exp(o.log_odds + tuning.neighbour_weight * (next(scores) + next(scores))) for o in found]
        chance, best = max(odds[:-1]) / sum(odds), found[odds.index(max(odds[:-1]))]
        is_typo = 1 - odds[-1] / sum(odds) >= tuning.least_typo and chance >= tuning.least_choice
        choices[i] = Choice(best.correction if is_typo else None, tuning.confidence(chance))
    return choices


def _short_neighbours(words: Sequence[str], answers: Mapping[int, Answer], inducer: Inducer) -> dict[int, Answer]:
    """A short, rare word says little by itself. Near a likely typo, it may be a slip for an everyday word too."""
    speller, known = inducer.fit.speller, inducer.fit.speller.known
    typos = [i for i, answer in answers.items() if sum(chance for _, chance in answer.options) > _LIKELY]
    near = sorted(
        {j for i in typos for j in range(max(i - _REACH, 0), min(i + _REACH + 1, len(words)))} - answers.keys()
    )
    short = [i for i in near if len(word := words[i]) in _SHORT and word.isalpha() and word.islower()]
    rare = [i for i in short if (place := known.places.get(words[i])) is None or known.log_probs[place] < _RARE]
    rare = [i for i in rare if words[i] not in speller.chat and not inducer.reader.is_protected(words[i])]
    if not rare:
        return {}
    batch, found = inducer.guesser.batch([words[i] for i in rare]), dict[int, dict[str, float]]()
    owners, places = speller.candidates.find(batch.forms, known, speller.language, np.full(len(rare), _EVERYDAY))
    for owner, place in zip(owners.tolist(), places.tolist(), strict=True):
        if not batch.in_lexicon[owner] and speller.edit_model:
            cost = speller.edit_model.cues(batch.forms[owner], known.forms[place])["cost of the edits"]
            found.setdefault(rare[owner], {})[known.spelt(place)] = math.exp(known.log_probs.item(place) - 2 * cost)
    return {
        i: NOTHING._replace(options=[(word, _SLIP * odds / sum(options.values())) for word, odds in options.items()])
        for i, options in found.items()
    }


def _looks_like_name(words: Sequence[str], i: int) -> bool:
    """Is it capitalised in mid-sentence, and not in a heading whose every word is?"""
    if not i or not words[i].istitle() or words[i - 1][-1] in _SENTENCE_STARTS:
        return False
    return any(word.islower() for word in words[max(i - 4, 0) : i + 4])


def _chat_options(words: Sequence[str], chat: Chat) -> Iterator[tuple[int, list[_Option]]]:
    """Forms such as "u" and "2" count only among words: never in "n = 20", "10 u" or "(b)"."""
    found = {i: item for i, word in enumerate(words) if (item := chat.ambiguous(word)) and _is_among_words(words, i)}
    if not found:
        return
    signs = sum((item.log_odds or 0) > 1 for item in found.values()) + sum(bool(chat.sure(word)) for word in words)
    for i, item in found.items():
        log_odds = (item.log_odds or 0) + _CHATTY * (signs > ((item.log_odds or 0) > 1))
        yield i, [_Option(item.meant, item.meant, log_odds), _Option(item.literal or "", None, 0.0)]


def _is_among_words(words: Sequence[str], i: int) -> bool:
    before, after = words[i - 1] if i else BOUNDARY, words[i + 1] if i + 1 < len(words) else BOUNDARY
    kinds = [as_neighbour(word.lstrip("@#") or word) for word in (before, after)]
    if len(words[i]) > 1:
        return not before[-1].isdigit() and not {before, after} & {"=", "<", ">", "-", "/"}
    return all(kinds) and kinds != [BOUNDARY, BOUNDARY]
