"""Corrections in each language that `assist` serves, and the names that it changes in English."""

import random
import re
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language

import spacy_oov
from experiments.assets import asset, nltk_corpus
from experiments.command import run
from experiments.datasets.names import names_for_scoring
from experiments.results import Results
from experiments.rivals.simple_tools import spell_checked
from spacy_oov.pipeline.context.corrected import changes
from spacy_oov.sources.knowledge.wordnets import shipped_links
from spacy_oov.spelling.building.vocabulary import listed_vocabulary
from spacy_oov.util.text import is_letters

# By spaCy's code: the language's name, and its file in nltk's udhr2.
_LISTED = """ar Arabic arb, bg Bulgarian bul, ca Catalan cat, hr Croatian hrv, cs Czech ces, da Danish dan,
    nl Dutch nld, fi Finnish fin, fr French fra, de German deu, el Greek ell_monotonic, he Hebrew heb,
    hi Hindi hin, hu Hungarian hun,
    is Icelandic isl, id Indonesian ind, it Italian ita, lv Latvian lav, lt Lithuanian lit, mk Macedonian mkd,
    ms Malay mly_latn, nb Norwegian nob, fa Persian pes_1, pl Polish pol, pt Portuguese por_BR, ro Romanian ron,
    ru Russian rus, sr Serbian srp_latn, sk Slovak slk, sl Slovenian slv, es Spanish spa, sv Swedish swe,
    tl Tagalog tgl, tr Turkish tur, uk Ukrainian ukr"""
LANGUAGES = {code: (name, file) for code, name, file in map(str.split, _LISTED.split(","))}
_WITH_SENTENCES, _WITH_PUD = ("ar", "hi", "nl", "ro", "sv", "tr"), ("de", "fr", "pl")
_TYPOS = 200
_FRAMES = {"people": "I spoke to {} about it.", "cities": "We moved to {} last year.", "drugs": "He was given {}."}


def edited_text(data: Path, lang: str) -> tuple[str, list[str]]:
    """What it is, and its sentences."""
    if lang in _WITH_SENTENCES:
        return "UD", asset(data, f"sentences/{lang}.txt").read_text("utf8").splitlines()
    if lang in _WITH_PUD:
        return "UD", re.findall(r"# text = (.*)", asset(data, f"languages/{lang}_pud-ud-test.conllu").read_text("utf8"))
    lines = nltk_corpus("udhr2").raw(f"{LANGUAGES[lang][1]}.txt").splitlines()
    return "UDHR", [line.strip() for line in lines if line.strip()]


def recall(nlp: Language, sentences: list[str]) -> float:
    """Of slips in words of six letters or more: a letter is dropped, doubled or swapped with the next."""
    rng, split = random.Random(0), [sentence.split() for sentence in sentences]
    places = [(words, i) for words in split for i, word in enumerate(words) if len(word) > 5 and is_letters(word)]
    mended = []
    for words, i in rng.sample(places, min(len(places), _TYPOS)):
        word = words[i]
        at = rng.randrange(1, len(word) - 1)
        letter, following = word[at], word[at + 1]
        typo = word[:at] + rng.choice([following, letter + letter + following, following + letter]) + word[at + 2 :]
        if typo != word:
            doc = nlp(" ".join([*words[:i], typo, *words[i + 1 :]]))
            mended.append(any(change.correction == word for change in changes(doc)))
    return float(np.mean(mended))


def language(data: Path, lang: str) -> dict[str, object]:
    nlp, (source, sentences) = spacy_oov.assist(spacy.blank(lang)), edited_text(data, lang)
    made = [f"{change.text}>{change.correction}" for doc in nlp.pipe(sentences) for change in changes(doc)]
    listed_vocabulary.cache_clear()
    return {
        "name": LANGUAGES[lang][0],
        "links": len(shipped_links(lang)),
        "source": source,
        "words": sum(len(sentence.split()) for sentence in sentences),
        "changes": len(made),
        "recall": recall(nlp, sentences),
        "changed": " ".join(made),
    }


def changed_names(data: Path) -> dict[str, float]:
    """The share of the names that are changed."""
    nlp, names = spacy_oov.assist(spacy.blank("en")), names_for_scoring(data)
    alone = [name for kind in names.values() for name in kind]
    framed = [_FRAMES[kind].format(name) for kind in names for name in names[kind]]
    ways = {"alone": alone, "sentence": framed, "lower": [text.lower() for text in framed]}
    found = {way: float(np.mean([any(changes(doc)) for doc in nlp.pipe(texts)])) for way, texts in ways.items()}
    rival = np.mean([any(spell_checked(word) != word for word in name.lower().split()) for name in alone])
    return found | {"words": len(alone), "rival": float(rival)}


def every_language(data: Path, out: Path) -> None:
    results = Results(out, {})
    results.get("names", partial(changed_names, data))
    for lang in LANGUAGES:
        results.get(f"language/{lang}", partial(language, data, lang))


if __name__ == "__main__":
    run(every_language)
