"""Gather a language's words for spelling. None of this needs a table."""

import json
import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from spacy_oov.sources.knowledge import word_lists
from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.spelling.candidates import SIZES, Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.correction.words import UNKNOWN
from spacy_oov.spelling.dictionary import Dictionary, WordScores, among, key_set, keys_of
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.english import english_pairs, english_words
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import language_of
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.morphology import Morphology
from spacy_oov.spelling.orthography import Orthography
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array, Strings
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.languages import unmarked
from spacy_oov.util.text import fold, has_inner_capital, is_letters, transliterations

SPELLER_FILE = DATA / "speller.json"
_LANGUAGES = "cs da de en es fi fr hu id it nb nl pl pt ro sv tr".split()  # that are written in Latin letters
# Of each; English turns up in every language's texts:
_FOREIGN_WORDS = 12_000
_ENGLISH_WORDS = 30_000
_MOST_WORDS = 180_000  # that typos are corrected to
_MOST_ACCENTED = 250_000  # the rank up to which accents are restored
_LETTER_MODEL_WORDS = 70_000
_COMMON = 5_000  # a rank
_STRAY_WORDS = 100  # a list may have this many of another language
_OWN_LOG_PROB = -11.3  # how common a word of the user's terms is taken to be
_SLIP_RATIO = 22  # a listed form is a slip for one with accents that is this much commoner
_NAME_RATIO = 5  # the same, if it is listed only as a name and the other is an ordinary word
_SHORT_RANKS = (0, 60, 1_500, 15_000)  # by length: a short string that is rarer than this is mostly an abbreviation


class KnownWord(NamedTuple):
    """A known word."""

    log_prob: float
    spelling: str
    table_entry: int = -1
    in_lexicon: bool = False


class LanguageWords(NamedTuple):
    dictionary: Dictionary
    foreign: Array
    entries: dict[str, KnownWord]  # by folded form: the common words that the dictionary has, or that have accents
    morphology: Morphology | None  # None where there is no dictionary


def language_words(lang: str) -> LanguageWords:
    """English takes its common words from the table."""
    if lang == "en":
        english = english_words()
        return LanguageWords(english.dictionary, english.foreign, {}, english.morphology)
    words = words_from_lists(lang, word_lists.frequencies(lang), word_lists.lemmas(lang))
    word_lists.lemmas.cache_clear()
    return words


def words_from_lists(lang: str, shares: Mapping[str, float], lemmas: Mapping[str, str]) -> LanguageWords:
    """`shares` has folded words with their frequencies, the commonest first, and `lemmas` every right spelling."""
    orthography = language_of(lang).orthography
    common = {form: share for form, share in shares.items() if is_letters(form) and len(form) <= SIZES[-1]}
    keys, spellings = _listed_words(lemmas, common, orthography)
    slips = _bare_slips(common, spellings, lemmas, lang)
    spellings = {form: unmarked(word) for form, word in spellings.items() if form not in slips}
    entries = _entries(common, spellings, orthography)
    if not lemmas:
        return LanguageWords(Dictionary.empty(), foreign_words(lang), entries, None)
    english = english_words().dictionary
    keys = np.setdiff1d(keys, key_set(slips))
    keys = np.union1d(keys, key_set(_bare_words(common, spellings, lang)))
    usage = {orthography.lower(spellings[form]) if form in spellings else form: common[form] for form in common}
    dictionary = replace(dictionary_of(keys, usage), jargon=english.jargon, camel_case=english.camel_case)
    morphology = Morphology.fit([orthography.lower(spellings[form]) for form in common if form in spellings], keys)
    return LanguageWords(dictionary, foreign_words(lang), entries, morphology)


def _listed_words(
    lemmas: Mapping[str, str], common: Container[str], orthography: Orthography
) -> tuple[Array, dict[str, str]]:
    """The keys of all the words, and the usual spelling of each of the `common` forms that is among them."""
    spellings: dict[str, str] = {}
    keys = [key_set([])]
    words = iter(lemmas)
    while part := list(islice(words, 100_000)):
        lowered = list(map(orthography.lower, part))
        keys.append(keys_of(lowered))
        for word, form in zip(part, map(fold, lowered), strict=True):
            if form in common:
                spellings[form] = min(word, spellings.get(form, word), key=lambda own: _oddity(own, lemmas))
    return np.concatenate(keys), spellings


def _entries(common: Mapping[str, float], spellings: dict[str, str], orthography: Orthography) -> dict[str, KnownWord]:
    """The listed words, and the unlisted ones with special letters whose spelling can be told from their form."""
    has_sharp_s = sum("ß" in word for word in spellings.values()) > _STRAY_WORDS
    entries: dict[str, KnownWord] = {}
    for rank, (form, share) in enumerate(common.items()):
        if form not in spellings and has_sharp_s and "ss" in form:
            continue
        is_listed = form in spellings or not spellings
        if (is_listed and len(entries) < _MOST_WORDS) or (not form.isascii() and rank < _MOST_ACCENTED):
            entries[form] = KnownWord(math.log(share), spellings.get(form) or orthography.spelling(form))
    return entries


def dictionary_of(words: Array, shares: Mapping[str, float]) -> Dictionary:
    """From a `key_set`, and the frequencies of the language's strings."""
    forms = list(shares)
    frequency = np.array(list(shares.values()))
    is_missing = ~among(keys_of(forms), words)
    usage = {forms[i]: math.log10(frequency[i]) + 9 for i in np.flatnonzero(is_missing).tolist()}
    gaps = float(frequency[_COMMON:] @ is_missing[_COMMON:] / max(frequency[_COMMON:].sum(), 1e-9))
    return replace(Dictionary.empty(), words=words, usage=WordScores.of(usage), gaps=round(gaps, 3))


def foreign_words(lang: str) -> Array:
    sizes = {other: _ENGLISH_WORDS if other == "en" else _FOREIGN_WORDS for other in _LANGUAGES if other != lang}
    return key_set(word for other, size in sizes.items() for word in word_lists.commonest(other, size))


def _oddity(word: str, lemmas: Mapping[str, str]) -> tuple[bool, ...]:
    """For choosing among a word's spellings. The list has Swiss ones and those from before a reform, too."""
    before, sharp_s, _ = word.partition("ß")
    # The reform of 1996 kept "ß" only where it also stands between vowels: "groß" and "große", but "Fluss".
    is_current = bool(sharp_s) and any(f"{before}ß{ending}" in lemmas for ending in ("e", "en"))
    return not is_current, bool(sharp_s), has_inner_capital(word) or word.isupper(), not word.islower()


def _bare_words(shares: Mapping[str, float], spellings: Container[str], lang: str) -> set[str]:
    """Forms that the list lacks, but which are as common without their last accent as with it: Romanian "afara"."""
    accented = [form for form in islice(shares, _COMMON) if form in spellings and not form[-1].isascii()]
    pairs = ((form[:-1] + transliterations(form[-1], lang)[-1], form) for form in accented)
    return {bare for bare, form in pairs if bare != form and shares.get(bare, 0) >= shares[form]}


def _bare_slips(
    shares: Mapping[str, float], spellings: dict[str, str], lemmas: Mapping[str, str], lang: str
) -> set[str]:
    """The list was gathered from text, and so has some words without their accents too: "fuer", "etre"."""
    slips = set()
    for rank, form in enumerate(islice(shares, _MOST_WORDS)):
        for bare in () if form.isascii() else transliterations(form, lang):
            if bare in spellings:
                ratio = shares[form] / shares[bare]
                if ratio > 1:
                    word = spellings[bare]
                    lemma = fold(lemmas[spellings[bare]])
                    is_far_rarer = ratio > _SLIP_RATIO
                    if form.startswith(lemma) and not bare.startswith(lemma):
                        # Its own lemma has the accent. But a last letter may lose one as it inflects: Romanian "casa".
                        is_slip = is_far_rarer or bare[:-1] != form[:-1]
                    elif spellings.get(form, form).islower() and not word.islower():
                        is_slip = ratio > _NAME_RATIO
                    else:  # an inflected form is in use, as "anos" is beside "años"
                        is_slip = rank < _COMMON and is_far_rarer and (lemma == bare or len(bare) <= 3)
                    slips.update([bare] if is_slip else [])
    return slips


def vocabulary_of(
    lang: str, words: LanguageWords, entries: Mapping[str, KnownWord], own: set[str], chat: Chat
) -> Vocabulary:
    """`entries` has the known words by their folded form, and `own` those of the user's terms."""
    entries = entries or {"a": KnownWord(UNKNOWN, "a")}  # a table of tagged keys has no word, and the indexes need one
    ordered = sorted((form for form in entries if not chat.sure(form)), key=lambda form: -entries[form].log_prob)
    log_probs, spellings, table_entries, in_lexicon = zip(*(entries[form] for form in ordered), strict=True)
    limits = np.array([*_SHORT_RANKS, np.inf])[[min(len(form), len(_SHORT_RANKS)) for form in ordered]]
    fragments = (np.arange(len(ordered)) >= limits) * np.where(np.array(in_lexicon) & (limits > 2_000), 1.0, 2.0)
    known = KnownWords(
        lines=np.frombuffer("\n".join(ordered).encode("utf8", "surrogatepass"), dtype=np.uint8),
        spellings=Strings.of("" if word == form else word for word, form in zip(spellings, ordered, strict=True)),
        entries=np.array(table_entries, dtype=np.int32),
        log_probs=(np.array(log_probs) - fragments).astype(np.float16),
        in_lexicon=np.array(in_lexicon),
        own=np.flatnonzero([form in own for form in ordered]).astype(np.int32),
    )
    language = language_of(lang)
    return Vocabulary(
        known=known,
        language=language,
        candidates=Candidates.fit(ordered, language),
        letter_model=LetterModel.fit(ordered[:_LETTER_MODEL_WORDS:2] if len(ordered) > 20_000 else ordered),
        dictionary=words.dictionary,
        foreign=words.foreign,
        word_pairs=english_pairs() if lang == "en" else WordPairs.empty(),
        chat=chat,
        accented=_accented(spellings, lang) if lang != "en" and len(words.dictionary.words) else None,
        edit_model=EditModel(**shipped_speller()["edits"]),
        morphology=words.morphology,
        name_letters=english_words().name_letters,
    )


@lru_cache(maxsize=2)
def listed_vocabulary(lang: str, own: tuple[str, ...] = ()) -> Vocabulary | None:
    """For a pipeline without a table, with the user's `own` words. None unless both libraries cover the language."""
    words = language_words(lang)
    entries = words.entries or {
        form: KnownWord(math.log(share), form)
        for form, share in islice(word_lists.frequencies(lang).items(), _LETTER_MODEL_WORDS)
        if form.isalpha()
    }
    if not entries or not len(words.dictionary.words):
        return None
    theirs = {fold(word): KnownWord(_OWN_LOG_PROB, word, in_lexicon=True) for word in own}
    return vocabulary_of(lang, words, theirs | entries, set(theirs), Chat([], []))


def _accented(spellings: Sequence[str], lang: str) -> HashIndex:
    lower = language_of(lang).orthography.lower
    marked = ((place, lower(word)) for place, word in enumerate(spellings) if not word.isascii())
    pairs = [(bare, place) for place, word in marked for bare in transliterations(word, lang) if bare != word]
    return place_index(pairs)


def place_index(pairs: Sequence[tuple[str, int]]) -> HashIndex:
    return HashIndex.of(hashes([form for form, _ in pairs]), np.array([place for _, place in pairs], dtype=np.int32))


def shipped_speller() -> Any:
    """The content of speller.json."""
    return json.loads(SPELLER_FILE.read_text("utf8"))
