"""What a word may be meant as, whatever stands around it, and the cues to each option."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from spacy_oov.spelling.candidates import SIZES
from spacy_oov.spelling.correction.edits import Kind, Tokens
from spacy_oov.spelling.correction.lookups import Lookups, Verdict
from spacy_oov.spelling.derivation import derivation
from spacy_oov.spelling.dictionary import among, keys_of
from spacy_oov.spelling.respellings import Pair, edit_cues, respellings, search, unstretched
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.spelling.word_pairs import BOUNDARY, as_neighbour
from spacy_oov.util.hashing import hashes
from spacy_oov.util.text import fold, has_inner_capital, is_letters

UNKNOWN = -20.0  # the log probability of a string that is no known word
LISTED = "listed as a typo"  # such an option is sure, and the network is not asked
# Of a split. Many a long word is three short ones by chance:
_MOST_PARTS = 3
_MOST_PARTS_WITHOUT_PAIRS = 2
_SURE_CHAT = 4.0  # the log odds of a chat form that has no other meaning
_LAUGHTER = re.compile(r"(?:h+[ae]+){3}")  # it has no right spelling
_LISTED_CHAT = 2  # letters. A dictionary has most strings as short as "u" and "ur", as symbols or abbreviations
_FIRST_SYLLABLE = "\u2e80"  # where the scripts of East Asia begin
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


class Glance:
    """Some texts' words after a look in the dictionary. Each is worked out once, as long as the cache has room."""

    def __init__(self, texts: Sequence[Tokens], lookups: Lookups) -> None:
        self.lookups = lookups
        written = {word for text in texts for word in text.composed().words} if lookups.is_on else set()
        self._cached = {word: known for word in written if (known := lookups.cache.get(word))}
        self._fresh, self.doubted = _read(list(written - self._cached.keys()), lookups)

    def words(self, verdicts: Sequence[Verdict] | None = None) -> dict[str, Word]:
        """`verdicts` are a fit's, on the `doubted` words."""
        fresh = self._fresh
        if self.doubted:
            plain = [fresh[word] for word in self.doubted]
            described = _described(self.doubted, plain, verdicts or [Verdict()] * len(plain), self.lookups)
            fresh = fresh | dict(zip(self.doubted, described, strict=True))
        cache = self.lookups.cache
        if len(cache) + len(fresh) > _MOST_CACHED:
            cache.clear()
        cache.update(islice(fresh.items(), _MOST_CACHED))
        return self._cached | fresh


def log_prob_of(form: str, vocabulary: Vocabulary) -> float:
    place = vocabulary.known.places.get(form)
    return UNKNOWN if place is None else vocabulary.known.log_probs.item(place)


def _read(words: list[str], lookups: Lookups) -> tuple[dict[str, Word], list[str]]:
    """What the dictionary says of each, and those that it leaves in doubt."""
    if not words:
        return {}, []
    vocabulary = lookups.vocabulary
    orthography = lookups.vocabulary.language.orthography
    lowered = list(map(orthography.lower, words))
    keys = keys_of(lowered)
    listed = vocabulary.dictionary.has(keys).tolist()
    foreign = among(keys, vocabulary.foreign).tolist()
    found = []
    doubted = []
    for i, word in enumerate(words):
        form = as_neighbour(lowered[i] or word)
        is_theirs = fold(word) in lookups.own_forms or word in lookups.protected
        is_plain = word not in vocabulary.language.clitics and (listed[i] or form == BOUNDARY or word.isdigit())
        found.append(Word(form, log_prob_of(form, vocabulary), listed[i] or is_theirs, foreign[i], is_plain))
        if is_theirs or len(word) > SIZES[-1] or _LAUGHTER.search(form) or (listed[i] and len(word) > _LISTED_CHAT):
            continue
        chat = vocabulary.chat.sure(word) or vocabulary.chat.ambiguous(word)
        if chat:
            cues = {"chat: log odds": _SURE_CHAT if chat.log_odds is None else chat.log_odds}
            option = Option(Kind.CHAT, (chat.meant,), cues)
            options = [] if lookups.keeps_row(word) else [option]
            found[i] = found[i]._replace(is_chat=chat.log_odds is None and word.islower(), options=options)
        elif not listed[i] and word not in vocabulary.chat and _has_letters(word) and orthography.can_check(word):
            doubted.append(word)
    return dict(zip(words, found, strict=True)), doubted


def _has_letters(word: str) -> bool:
    """Of an alphabet. A word of Chinese or Japanese has too few characters for a slip to be told."""
    return word.lower() != word.upper() or (word[0] < _FIRST_SYLLABLE and is_letters(word))


def _described(words: list[str], plain: list[Word], verdicts: Sequence[Verdict], lookups: Lookups) -> list[Word]:
    """Of strings that the dictionary lacks."""
    vocabulary = lookups.vocabulary
    lowered = list(map(vocabulary.language.orthography.lower, words))
    forms = list(map(fold, lowered))
    is_open = [
        not (verdict.is_listed or lookups.keeps_row(word)) for word, verdict in zip(words, verdicts, strict=True)
    ]
    near = _near_words(lowered, verdicts, is_open, vocabulary)
    cuts = _cuts(forms, verdicts, vocabulary)
    described = []
    most_parts = _MOST_PARTS if vocabulary.word_pairs else _MOST_PARTS_WITHOUT_PAIRS
    for i, form_cues in enumerate(_form_cues(lowered, vocabulary)):
        word = words[i]
        form = forms[i]
        verdict = verdicts[i]
        parts = derivation(form, vocabulary.known.places, vocabulary.language)
        split = cuts[i] if "".join(cuts[i]) == form and len(cuts[i]) <= most_parts else []
        options = [option for option in near[i] if _suits_capitals(word, option, vocabulary)]
        if split and is_open[i] and is_letters(word) and not has_inner_capital(word):
            options.append(Option(Kind.SPLIT, _spelt(split, lowered[i], vocabulary), {}))
        typo_chance = sum(chance for _, chance in verdict.options)
        is_unused = not form_cues["typed: usage"] and word == word.lower()
        is_slip = is_unused and any(option.cues.get("one edit") for option in options)
        cues = form_cues | {
            "typed: in a lexicon": verdict.in_lexicon,
            "typed: after a prefix": math.log1p(len(parts.after_prefix)),
            "typed: before an ending": math.log1p(len(parts.before_ending)),
            "typed: shorter part": math.log1p(min(map(len, split), default=0)),
            "typed: rarer part": min((log_prob_of(part, vocabulary) - UNKNOWN for part in split), default=0),
            "typed: options": len(options),
            "speller: present": lookups.heeds_speller,
            "speller: typo": typo_chance,
            "speller: split": verdict.split,
            LISTED: verdict.is_listed_typo,
        }
        suspicion = typo_chance if lookups.heeds_speller else float(is_slip)
        described.append(plain[i]._replace(is_word=verdict.is_listed, suspicion=suspicion, cues=cues, options=options))
    return described


def _cuts(forms: list[str], verdicts: Sequence[Verdict], vocabulary: Vocabulary) -> list[list[str]]:
    """The likeliest known words in each form. Those that the speller has cut are not cut again."""
    uncut = [form for form, verdict in zip(forms, verdicts, strict=True) if verdict.searched.cut is None]
    fresh = iter(vocabulary.known.cuts(uncut))
    return [next(fresh) if verdict.searched.cut is None else verdict.searched.cut for verdict in verdicts]


def _form_cues(lowered: list[str], vocabulary: Vocabulary) -> list[Cues]:
    """Per word: how much use it has, and how far its letters and parts are those of a word or a name."""
    dictionary = vocabulary.dictionary
    forms = list(map(fold, lowered))
    keys = keys_of(forms)
    cues = {"usage": dictionary.usage(keys), "jargon": dictionary.jargon(keys)}
    cues |= vocabulary.letter_cues(forms)
    if vocabulary.morphology is not None:
        cues |= vocabulary.morphology.word_cues(lowered, dictionary.words)
    names = [f"typed: {name}" for name in cues]
    return [dict(zip(names, row, strict=True)) for row in np.column_stack(list(cues.values())).tolist()]


def _spelt(parts: list[str], lowered: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The folded `parts` of a word as spellings: "straße" is folded to "strasse", and German writes it "Straße"."""
    if vocabulary.accented is None and lowered.isascii():
        return tuple(parts)
    return tuple(vocabulary.known.spelt(vocabulary.known.places[part]) for part in parts)


def _near_words(
    lowered: list[str], verdicts: Sequence[Verdict], is_open: list[bool], vocabulary: Vocabulary
) -> list[list[Option]]:
    """Each word with its special letters put back; and, if it `is_open`, the words that it may misspell."""
    known = vocabulary.known
    forms = list(map(fold, lowered))
    chances = [{known.places.get(fold(word), -1): chance for word, chance in verdict.options} for verdict in verdicts]
    opened = [i for i in range(len(forms)) if is_open[i]]
    pairs = {(i, place) for i in opened for place in chances[i] if place >= 0}
    pairs.update(_shortlists([i for i in opened if _is_searched(forms[i])], forms, verdicts, vocabulary))
    found = {pair: (Kind.RESPELLING, cues) for pair, cues in respellings(forms, sorted(pairs), vocabulary).items()}
    if vocabulary.accented is not None:
        owners, places = vocabulary.accented.find_all(hashes(lowered))
        for i, place in zip(owners.tolist(), places.tolist(), strict=True):
            if vocabulary.language.orthography.lower(known.spelt(place)) != lowered[i]:
                found[i, place] = Kind.ACCENTS, edit_cues(forms[i], known.forms[place], vocabulary)
    spellings = [known.spelt(place) for _, place in found]
    in_dictionary = vocabulary.dictionary.has(vocabulary.keys_of(spellings)).tolist()
    alternations = [0.0] * len(found)
    if vocabulary.morphology is not None:
        alternations = vocabulary.morphology.alternation([(forms[i], known.forms[at]) for i, at in found]).tolist()
    options: list[list[Option]] = [[] for _ in lowered]
    for number, ((i, place), (kind, cues)) in enumerate(found.items()):
        chance = chances[i].get(place, 0.0)
        cues["meant: in the dictionary"] = in_dictionary[number] or place in known.own_places
        cues["meant: another form"] = alternations[number]
        cues["speller: chance"] = chance
        cues["speller: log chance"] = math.log1p(1e3 * chance)
        options[i].append(Option(kind, (spellings[number],), cues))
    return options


def _shortlists(chosen: list[int], forms: list[str], verdicts: Sequence[Verdict], vocabulary: Vocabulary) -> list[Pair]:
    """Of the `chosen` forms. Those that the speller has searched for are not searched for again."""
    unsearched = [i for i in chosen if verdicts[i].searched.shortlist is None]
    fresh, _ = search([forms[i] for i in unsearched], vocabulary, np.full(len(unsearched), -np.inf))
    handed = [(i, place) for i in chosen for place in verdicts[i].searched.shortlist or ()]
    return handed + [(unsearched[at], place) for at, place in fresh]


def _is_searched(form: str) -> bool:
    return is_letters(form) and len(unstretched(form)) in SIZES


def _suits_capitals(word: str, option: Option, vocabulary: Vocabulary) -> bool:
    """With a capital inside it is an identifier, unless the dictionary writes the meant word that way too."""
    return not has_inner_capital(word) or among(keys_of(option.meant), vocabulary.dictionary.camel_case).item()
