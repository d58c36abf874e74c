"""How common a table's words are: by its order, by the wordfreq library, or else by signs in the word list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice, pairwise

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import HashIndex, Letters, hashes
from spacy_oov.util.languages import code_among

_SAMPLE = 60_000
_HEAD = 300
_ALPHABETICAL = 0.8  # the share of neighbours that are in order; by chance it is a half
_MARK = 1e-3  # the frequency of a punctuation mark
_CLITIC = re.compile(r"[^\W\d]{0,6}['’][^\W\d]{0,2}")


def in_frequency_order(words: Sequence[str]) -> bool:
    """Common words are short, so a table that starts with short words of mixed lengths starts with common ones.

    So does an alphabetical one, with "a, aa, aaa".
    """
    first = list(islice(filter(str.isalpha, words), _HEAD))
    head = np.array([len(word) for word in first])
    rest = [len(word) for word in words[:: len(words) // 5_000 + 1] if word.isalpha()]
    if len(rest) <= 3 * _HEAD or np.mean([a.lower() <= b.lower() for a, b in pairwise(first)]) > _ALPHABETICAL:
        return False
    return bool(head.mean() < 0.85 * np.mean(rest) and (np.diff(head) < 0).any())


def estimated_frequency(forms: list[str], index: HashIndex, casings: Array, lang: str) -> Array:
    """A score per form that is higher for commoner words, where the table's order says nothing."""
    import wordfreq  # slow to import, and most tables are in order

    signs = _signs_of_use(forms, index, casings)
    lang = code_among(lang, wordfreq.available_languages()) or ""
    if not lang:
        return signs
    listed = wordfreq.get_frequency_dict(lang)
    shares = np.array([listed.get(form) or (0.0 if form.isalpha() else _of_token(form, lang)) for form in forms])
    return np.log(shares + 1e-10) + 0.2 * signs


def _of_token(form: str, lang: str) -> float:
    """wordfreq lists words, and not the marks, numbers and clitics that are spaCy's tokens too: "…", "2010", "'ll"."""
    import wordfreq

    if len(form) <= 3 and all(unicodedata.category(char)[0] == "P" for char in form):
        return _MARK / 10 ** (len(set(form)) - 1)
    if len(form) <= 4 and form.isascii() and form.isdigit():
        return float(wordfreq.word_frequency(form, lang)) if lang not in ("ja", "ko", "zh") else _MARK / 100
    if _CLITIC.fullmatch(form):
        form = form.replace("’", "'")
        listed = wordfreq.get_frequency_dict(lang)
        if form.endswith("'"):
            return float(listed.get(form[:-1], 0.0)) if len(form) < 4 else 0.0
        return _clitics(lang).get(form, 0.0)
    return 0.0


@cache
def _clitics(lang: str) -> dict[str, float]:
    """The frequencies of the endings that the tokenizer cuts off words with an apostrophe."""
    import wordfreq

    shares = defaultdict[str, float](float)
    for word, share in wordfreq.get_frequency_dict(lang).items():
        at = word.rfind("'")
        if at > 0:
            shares[word[at - word.endswith("n't") :]] += share
    return shares


def _signs_of_use(forms: list[str], index: HashIndex, casings: Array) -> Array:
    """A rough log frequency from the word list alone.

    A common word comes in several casings, and many words are a slip away from it or built on it.
    """
    leads = index.find(hashes(forms))
    sizes = np.minimum([len(form) for form in forms], 14)
    slips, built = np.zeros((2, len(forms)))
    for start in range(0, len(forms), _SAMPLE):
        letters = Letters.of(forms[start : start + _SAMPLE])
        owners, deletions = letters.deletions()
        longer, shorter = index.find_all(deletions)
        cuts = np.arange(len(owners))
        _, stems = index.find_all(letters.span(letters.starts[owners], cuts))
        _, heads = index.find_all(letters.span(cuts + 1, letters.ends[owners]))
        slips += np.bincount(np.concatenate([shorter, start + owners[longer]]), minlength=len(forms))
        built += np.bincount(np.concatenate([stems, heads]), minlength=len(forms))
    signs = np.log(casings).astype(np.float64)
    for related in (slips, built):
        counts = np.log1p(related)[leads]
        usual = np.bincount(sizes, counts) / np.maximum(np.bincount(sizes), 1)
        signs += counts - usual[sizes]  # short words have many relatives by chance
    return standard(signs).astype(np.float32)


def standard(values: Array) -> Array:
    return (values - values.mean()) / max(float(values.std()), 1e-6)
