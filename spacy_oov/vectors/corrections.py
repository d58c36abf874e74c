"""Hand the release's corrector what a fit knows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from spacy_oov.spelling.chat import Chat, kept_forms, listed_forms
from spacy_oov.spelling.correction.lookups import Lookups, Verdict
from spacy_oov.spelling.english import with_english_words
from spacy_oov.spelling.language import language_of
from spacy_oov.spelling.speller import Speller
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.shipped import builtin_fit
from spacy_oov.vectors.stages.inducer import Inducer

Answering = Callable[[Sequence[str]], list[Answer]]


def lookups_of(inducer: Inducer, lang: str, answers: Answering, has_row: Callable[[str], bool]) -> Lookups:
    """The scorer was trained with the English speller's chances, and in other languages without any."""
    speller = inducer.fit.speller
    vocabulary = _english(speller) if lang == "en" else _other(speller, lang)
    vocabulary = replace(vocabulary, dictionary=replace(vocabulary.dictionary, theirs=inducer.fit.recurring))
    keeps_rows = not (inducer.reader.corrects_rows and speller.judges_rows)
    return Lookups(
        vocabulary,
        inducer.reader.protected,
        own_forms=speller.known.own_forms,
        verdicts=partial(_verdicts, inducer, answers) if lang == "en" and speller.has_words else None,
        keeps_row=lambda word: keeps_rows and has_row(word),
        is_on="features" in inducer.guesser.sources and bool(len(vocabulary.known.log_probs)),
    )


def _verdicts(inducer: Inducer, answers: Answering, words: Sequence[str]) -> list[Verdict]:
    batch, speller = inducer.guesser.batch(words), inducer.fit.speller
    found = zip(words, answers(words), batch.in_lexicon.tolist(), batch.listed.tolist(), strict=True)
    return [
        Verdict(answer.options, answer.split, in_lexicon, listed, bool(answer.options) and speller.is_listed_typo(word))
        for word, answer, in_lexicon, listed in found
    ]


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
