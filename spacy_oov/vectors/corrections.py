"""Hand the release's corrector what a fit knows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from spacy_oov.spelling.chat import Chat, kept_forms, listed_forms
from spacy_oov.spelling.correction.lookups import Lookups, Verdict
from spacy_oov.spelling.english import with_english_words
from spacy_oov.spelling.language import language_of
from spacy_oov.spelling.respellings import Searched
from spacy_oov.spelling.speller import Speller
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.shipped import builtin_fit
from spacy_oov.vectors.stages.inducer import Inducer


def lookups_of(inducer: Inducer, lang: str, has_row: Callable[[str], bool]) -> Lookups:
    """The scorer was trained with the English speller's chances, and in other languages without any."""
    speller = inducer.fit.speller
    vocabulary = _english(speller) if lang == "en" else _other(speller, lang)
    vocabulary = replace(vocabulary, dictionary=replace(vocabulary.dictionary, theirs=inducer.fit.recurring))
    keeps_rows = not (inducer.reader.corrects_rows and speller.judges_rows)
    return Lookups(
        vocabulary,
        inducer.reader.protected,
        own_forms=speller.known.own_forms,
        heeds_speller=lang == "en" and speller.has_words,
        keeps_row=lambda word: keeps_rows and has_row(word),
        is_on="features" in inducer.guesser.sources and bool(len(vocabulary.known.log_probs)),
    )


def verdicts_of(words: Sequence[str], answers: Sequence[Answer], inducer: Inducer) -> list[Verdict]:
    """From English words and their answers."""
    batch = inducer.guesser.batch(words)
    verdicts = []
    for i, answer in enumerate(answers):
        is_typo = bool(answer.options) and inducer.fit.speller.is_listed_typo(words[i])
        searched = answer.searched or Searched(None, None)
        in_lexicon = batch.in_lexicon.item(i)
        verdicts.append(Verdict(answer.options, answer.split, in_lexicon, batch.listed.item(i), is_typo, searched))
    return verdicts


def _english(speller: Speller) -> Vocabulary:
    """The fit's known words, with the release's dictionary, rules, chat forms and word pairs."""
    words = speller if speller.has_words else builtin_fit().fit.speller
    usable = [item for item in listed_forms() if item.is_among(words.known.places)]
    clipped = [item for item in words.chat.forms if item.meant == item.form + "g"]
    return replace(
        with_english_words(words),
        language=language_of("en"),
        chat=Chat([*clipped, *usable], kept_forms()),
        edit_model=words.edit_model or builtin_fit().fit.speller.edit_model,
    )


def _other(speller: Speller, lang: str) -> Vocabulary:
    """A fit that lacks a part of its language's lists is given the release's, which take some seconds to gather."""
    if speller.morphology is not None:
        return speller
    from spacy_oov.spelling.building.vocabulary import listed_vocabulary

    own = tuple(speller.known.spelt(place) for place in speller.known.own.tolist())
    return listed_vocabulary(lang, own) or replace(speller, language=language_of(lang))
