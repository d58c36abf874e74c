"""How common a table's words are: by its order, by the wordfreq library, or else by signs in the word list."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import HashIndex, Letters, hashes

_SAMPLE = 60_000
_HEAD = 300


def in_frequency_order(words: Sequence[str]) -> bool:
    """Common words are short, so a table that starts with short words of mixed lengths starts with common ones."""
    head = np.array([len(word) for word in islice(filter(str.isalpha, words), _HEAD)])
    rest = [len(word) for word in words[:: len(words) // 5_000 + 1] if word.isalpha()]
    return len(rest) > 3 * _HEAD and bool(head.mean() < 0.85 * np.mean(rest) and (np.diff(head) < 0).any())


def estimated_frequency(forms: list[str], index: HashIndex, casings: Array, lang: str) -> Array:
    """A score per form that is higher for commoner words, where the table's order says nothing."""
    import wordfreq  # slow to import, and most tables are in order

    signs = _signs_of_use(forms, index, casings)
    if lang not in wordfreq.available_languages():
        return signs
    listed = wordfreq.get_frequency_dict(lang)
    shares = np.array([listed.get(form, 0.0) for form in forms])
    return np.log(shares + 1e-10) + 0.2 * signs


def _signs_of_use(forms: list[str], index: HashIndex, casings: Array) -> Array:
    """A rough log frequency from the word list alone.

    A common word comes in several casings, and many words are a slip away from it or built on it.
    """
    leads, sizes = index.find(hashes(forms)), np.minimum([len(form) for form in forms], 14)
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
