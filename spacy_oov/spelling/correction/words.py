"""What a word may be meant as, whatever stands around it, and the cues to each option."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.candidates import SIZES
from spacy_oov.spelling.correction.edits import Kind, Lookups
from spacy_oov.spelling.cues import error_cues
from spacy_oov.spelling.derivation import Derivation, derivation, may_correct
from spacy_oov.spelling.dictionary import among, keys_of
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.spelling.word_pairs import BOUNDARY, as_neighbour
from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import STRETCH, fold, has_inner_capital
from spacy_oov.vectors.answers import NOTHING, Answer

UNKNOWN = -20.0  # the log probability of a string that is no known word
LISTED = "listed as a typo"  # such an option is sure, and the network is not asked
_SHORTLIST = 5
_SURE_CHAT = 4.0  # the log odds of a chat form that has no other meaning
_LAUGHTER = re.compile(r"(?:h+[ae]+){3}")  # it has no right spelling
_MOST_CACHED = 60_000

Cues = dict[str, float]


class Option(NamedTuple):
    kind: Kind
    meant: tuple[str, ...]  # the words, as they are spelt
    cues: Cues
    before: int = 0  # how many tokens it covers on each side of its own
    after: int = 0


class Word(NamedTuple):
    form: str  # as a neighbour: folded, a boundary or ""
    log_prob: float
    is_word: bool  # the dictionary, a lexicon or the user has it
    is_foreign: bool
    is_plain: bool  # it gives no cause to look at it together with its neighbours
    is_chat: bool = False
    suspicion: float = 0.0  # from 0 to 1: how far it looks like a typo by itself
    cues: Mapping[str, float] = {}
    options: Sequence[Option] = ()


def words_of(words: set[str], lookups: Lookups, *, heeds_speller: bool) -> dict[str, Word]:
    """Each is worked out once, as long as the cache has room."""
    cache = lookups.cache
    found = {word: known for word in words if (known := cache.get(word))}
    if fresh := list(words - found.keys()):
        found |= zip(fresh, _read(fresh, lookups, heeds_speller), strict=True)
        if len(cache) + len(fresh) > _MOST_CACHED:
            cache.clear()
        cache.update((word, found[word]) for word in fresh[:_MOST_CACHED])
    return found


def log_prob_of(form: str, vocabulary: Vocabulary) -> float:
    place = vocabulary.known.places.get(form)
    return UNKNOWN if place is None else vocabulary.known.log_probs.item(place)


def _read(words: list[str], lookups: Lookups, heeds_speller: bool) -> list[Word]:
    vocabulary, keys = lookups.vocabulary, keys_of(words)
    listed, foreign = vocabulary.dictionary.has(keys).tolist(), among(keys, vocabulary.foreign).tolist()
    found, doubted = [], []
    for i, word in enumerate(words):
        form = as_neighbour(word)
        is_theirs = form in vocabulary.known.own_forms or word in lookups.protected
        is_plain = word not in vocabulary.language.clitics and (listed[i] or form == BOUNDARY or word.isdigit())
        found.append(Word(form, log_prob_of(form, vocabulary), listed[i] or is_theirs, foreign[i], is_plain))
        if is_theirs or len(word) > SIZES[-1] or _LAUGHTER.search(form):
            continue
        if chat := vocabulary.chat.sure(word) or vocabulary.chat.ambiguous(word):
            cues = {"chat: log odds": _SURE_CHAT if chat.log_odds is None else chat.log_odds}
            option = Option(Kind.CHAT, (chat.meant,), cues)
            options = [] if lookups.keeps_row(word) else [option]
            found[i] = found[i]._replace(is_chat=chat.log_odds is None, options=options)
        elif not listed[i] and word not in vocabulary.chat and word.lower() != word.upper():  # an alphabet with cases
            doubted.append(i)
    if doubted:
        described = _described([words[i] for i in doubted], [found[i] for i in doubted], lookups, heeds_speller)
        for i, item in zip(doubted, described, strict=True):
            found[i] = item
    return found


def _described(words: list[str], plain: list[Word], lookups: Lookups, heeds_speller: bool) -> list[Word]:
    """Of strings that the dictionary lacks."""
    vocabulary, keys, forms = lookups.vocabulary, keys_of(words), list(map(fold, words))
    answers = lookups.answers(words) if heeds_speller and lookups.answers else [NOTHING] * len(words)
    in_lexicon = listed = [False] * len(words)
    if heeds_speller and lookups.inducer:
        batch = lookups.inducer.guesser.batch(words)
        in_lexicon, listed = batch.in_lexicon.tolist(), batch.listed.tolist()
    likelihood, least_likely = (part.tolist() for part in vocabulary.letter_model.score(forms))
    usage, jargon = vocabulary.dictionary.usage(keys).tolist(), vocabulary.dictionary.jargon(keys).tolist()
    is_open = [not is_listed and not lookups.keeps_row(word) for word, is_listed in zip(words, listed, strict=True)]
    near = _near_words(words, forms, answers, is_open, vocabulary)
    described = []
    for i, (word, form, answer) in enumerate(zip(words, forms, answers, strict=True)):
        parts, split = derivation(form, vocabulary.known.places, vocabulary.language), best_split(form, vocabulary)
        options = [option for option in near[i] if _is_allowed(word, form, option, parts, vocabulary)]
        if split and is_open[i] and word.isalpha() and not has_inner_capital(word):
            options.append(Option(Kind.SPLIT, tuple(answer.parts) if len(answer.parts) == 3 else split, {}))
        typo_chance = sum(chance for _, chance in answer.options)
        is_slip = not usage[i] and word.islower() and any(option.cues.get("one edit") for option in options)
        cues = {
            "typed: usage": usage[i],
            "typed: jargon": jargon[i],
            "typed: in a lexicon": in_lexicon[i],
            "typed: letters' likelihood": likelihood[i] / (len(form) + 1),
            "typed: least likely letter": least_likely[i],
            "typed: after a prefix": math.log1p(len(parts.after_prefix)),
            "typed: before an ending": math.log1p(len(parts.before_ending)),
            "typed: shorter part": math.log1p(min(map(len, split), default=0)),
            "typed: rarer part": min((log_prob_of(part, vocabulary) - UNKNOWN for part in split), default=0),
            "typed: options": len(options),
            "speller: speaks": answer is not NOTHING,
            "speller: typo": typo_chance,
            "speller: split": answer.split,
            LISTED: bool(answer.options) and vocabulary.is_listed_typo(word),
        }
        suspicion = typo_chance if answer is not NOTHING else float(is_slip)
        described.append(plain[i]._replace(is_word=listed[i], suspicion=suspicion, cues=cues, options=options))
    return described


def _near_words(
    words: list[str], forms: list[str], answers: list[Answer], is_open: list[bool], vocabulary: Vocabulary
) -> list[list[Option]]:
    """Each word with its special letters put back; and, if it `is_open`, the words that it may misspell."""
    known, kinds = vocabulary.known, [dict[int, Kind]() for _ in words]
    squeezed = [STRETCH.sub(r"\1\1", form) for form in forms]
    if chosen := [i for i, form in enumerate(squeezed) if is_open[i] and form.isalpha() and len(form) in SIZES]:
        floors = np.full(len(chosen), -np.inf)
        owners, places = vocabulary.candidates.find([squeezed[i] for i in chosen], known, vocabulary.language, floors)
        for owner, place in zip(owners.tolist(), places.tolist(), strict=True):
            if len(kinds[chosen[owner]]) < _SHORTLIST and known.forms[place] != forms[chosen[owner]]:
                kinds[chosen[owner]][place] = Kind.RESPELLING
    chances = [{known.places.get(fold(word), -1): chance for word, chance in answer.options} for answer in answers]
    for i, suggested in enumerate(chances):
        kinds[i] |= {place: Kind.RESPELLING for place in list(suggested)[:_SHORTLIST] if place >= 0 and is_open[i]}
    if vocabulary.accented is not None:
        owners, places = vocabulary.accented.find_all(hashes([word.lower() for word in words]))
        for owner, place in zip(owners.tolist(), places.tolist(), strict=True):
            if known.spelt(place).lower() != words[owner].lower():
                kinds[owner][place] = Kind.ACCENTS
    meant = list({place for found in kinds for place in found})
    is_listed = dict(
        zip(meant, vocabulary.dictionary.has(keys_of(list(map(known.spelt, meant)))).tolist(), strict=True)
    )
    return [
        [
            Option(kind, (known.spelt(place),), _option_cues(squeezed[i], place, vocabulary) | {
                "meant: in the dictionary": is_listed[place] or place in known.own_places,
                "speller: chance": chances[i].get(place, 0.0),
                "speller: log chance": math.log1p(1e3 * chances[i].get(place, 0.0)),
                "stretched": len(forms[i]) > len(squeezed[i]),
            })
            for place, kind in found.items()
        ]
        for i, found in enumerate(kinds)
    ]  # fmt: skip


def _option_cues(typed: str, place: int, vocabulary: Vocabulary) -> Cues:
    meant = vocabulary.known.forms[place]
    costs = vocabulary.edit_model.cues(typed, meant) if vocabulary.edit_model else {}
    return error_cues(typed, meant, vocabulary.language) | costs


def _is_allowed(word: str, form: str, option: Option, parts: Derivation, vocabulary: Vocabulary) -> bool:
    """With a capital inside it is an identifier, unless the dictionary writes the meant word that way too."""
    if has_inner_capital(word) and not among(keys_of(option.meant), vocabulary.dictionary.humped).item():
        return False
    return option.kind == Kind.ACCENTS or may_correct(form, fold(option.meant[0]), parts, vocabulary.language)


def best_split(form: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The likeliest two known words that make it, if any do."""
    places = vocabulary.known.places
    cuts = [(form[:at], form[at:]) for at in range(1, len(form)) if form[:at] in places and form[at:] in places]
    return max(cuts, key=lambda cut: sum(log_prob_of(part, vocabulary) for part in cut), default=())
