"""Build the shipped English dictionary: SCOWL's words, and how much use other strings have."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from experiments.command import run
from experiments.datasets.manuals import technical_texts
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.word_lists import frequencies
from spacy_oov.spelling import english
from spacy_oov.spelling.building.vocabulary import dictionary_of, foreign_words
from spacy_oov.spelling.dictionary import WordScores, among, key_set, keys_of
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import has_inner_capital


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


def english_words(debian: Path, out: Path = english.WORDS_FILE) -> None:
    """DEBIAN is the folder that `experiments/datasets/manuals.py` describes."""
    lists = (debian / f"usr/share/dict/{kind}-english-large" for kind in ("american", "british"))
    listed = [word for path in lists for word in path.read_text("utf8").split()]
    words = [word for word in listed if not word.endswith("'s")]
    counts = word_counts(text for texts in technical_texts(debian).values() for text in texts)
    dictionary = dictionary_of(
        key_set(words), {word: share for word, share in frequencies("en").items() if word.isalpha()}
    )
    dictionary = replace(
        dictionary,
        camel_case=key_set(word for word in words if has_inner_capital(word) and not word[:-1].isupper()),
        jargon=jargon(counts, dictionary.words),
    )
    write_whole(out, english.words_file_content(english.EnglishWords(dictionary, foreign_words("en"))))
    print(f"Wrote {out}: {len(dictionary.words):,} words, and {len(dictionary.jargon.keys):,} of jargon")


if __name__ == "__main__":
    run(english_words)
