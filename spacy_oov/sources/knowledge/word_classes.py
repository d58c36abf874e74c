"""WordNet's 45 broad classes, such as person, substance or verb of motion. It keeps each class's synsets together."""

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.util.arrays import Array

_NOUNS = """34479 1313093 2665985 4615866 5216365 5611302 6251781 7283364 7479926 7555863 7938773 8489497 9178727
9186064 9483738 11408559 11529603 13240514 13423405 13575869 13780449 13860793 13920012 14580597 15113229"""
_VERBS = "109660 588221 740577 1072262 1156834 1205696 1617192 1759326 1831531 2105810 2199590 2367032 2603699 2756558"
_OFFSETS = {"a": "2598608 3147281", "n": _NOUNS, "r": "", "v": _VERBS}  # in WordNet 3.0, where a class starts
_STARTS = np.array([f"{pos}{int(start):08}" for pos, starts in _OFFSETS.items() for start in f"0 {starts}".split()])
CLASSES = len(_STARTS) + 1


def word_classes(index: SenseIndex, synsets: Array) -> Array:
    """From 1. Another wordnet's synset has its part of speech's first class, and any other synset has 0."""
    is_shipped = np.array([source.name == "wordnet" and source.role == Role.WORDNET for source in index.sources])
    letters = index.parts_of_speech[synsets].tobytes().decode().replace("s", "a")
    places = [
        pos + (synset[:8] if has_offset else "0" * 8) if pos in _OFFSETS else ""
        for pos, synset, has_offset in zip(
            letters, index.ids.take(synsets), is_shipped[index.source_of(synsets)], strict=True
        )
    ]
    return _STARTS.searchsorted(np.array(places, dtype=str), "right")
