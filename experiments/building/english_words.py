"""Build the shipped English dictionary: SCOWL's words, and how much use other strings have."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from experiments.command import run
from experiments.datasets.manuals import technical_texts
from experiments.datasets.names import is_for_letters, names_to_learn
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.word_lists import frequencies
from spacy_oov.spelling import english
from spacy_oov.spelling.building.vocabulary import dictionary_of, foreign_words
from spacy_oov.spelling.dictionary import WordScores, among, key_set, keys_of
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.morphology import Morphology
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import fold, has_inner_capital

_NAMES_OF_A_KIND = 40_000


def listed_typos() -> dict[str, str]:
    """codespell's, where it has one answer."""
    lines = (files("codespell_lib") / "data" / "dictionary.txt").read_text("utf8").splitlines()
    return {wrong: right for wrong, _, right in (line.partition("->") for line in lines) if "," not in right}


def word_counts(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts have each word."""
    return Counter(word for text in texts for word in set(re.findall(r"[a-z]{2,}", text.lower())))


def jargon(counts: Mapping[str, int], dictionary: Array) -> WordScores:
    words = [word for word, count in counts.items() if count > 1]
    unlisted = (word for word, has in zip(words, among(keys_of(words), dictionary), strict=True) if not has)
    return WordScores.of({word: math.log1p(counts[word]) for word in unlisted})


def name_letters(data: Path, brands: Path) -> LetterModel:
    """Places would outnumber all other names."""
    rng, chosen = random.Random(0), list[str]()
    for names in names_to_learn(data, brands).values():
        words = sorted({fold(word) for name in names for word in name.split() if is_for_letters(word)})
        chosen += rng.sample(words, min(len(words), _NAMES_OF_A_KIND))
    return LetterModel.fit(chosen)


def english_words(data: Path, debian: Path, brands: Path, out: Path = english.WORDS_FILE) -> None:
    """DEBIAN is the folder that `experiments/datasets/manuals.py` describes, and BRANDS the file of `names.py`."""
    lists = (debian / f"usr/share/dict/{kind}-english-large" for kind in ("american", "british"))
    listed = [word for path in lists for word in path.read_text("utf8").split()]
    words = [word for word in listed if not word.endswith("'s")]
    counts = word_counts(text for texts in technical_texts(debian).values() for text in texts)
    shares = {word: share for word, share in frequencies("en").items() if word.isalpha()}
    dictionary = dictionary_of(key_set(words), shares)
    dictionary = replace(
        dictionary,
        camel_case=key_set(word for word in words if has_inner_capital(word) and not word[:-1].isupper()),
        jargon=jargon(counts, dictionary.words),
    )
    ordinary = set(words)
    morphology = Morphology.fit([word for word in shares if word in ordinary], dictionary.words)
    shipped = english.EnglishWords(dictionary, foreign_words("en"), morphology, name_letters(data, brands))
    write_whole(out, english.words_file_content(shipped))
    print(f"Wrote {out}: {len(dictionary.words):,} words, and {len(dictionary.jargon.keys):,} of jargon")


if __name__ == "__main__":
    run(english_words)
