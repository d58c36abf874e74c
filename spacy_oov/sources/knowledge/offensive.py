"""The words that WordNet marks as slurs or as obscene."""

from functools import cache

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.util.text import fold

_USAGES = ("07124340-n", "06718862-n", "06717170-n")  # obscenity, ethnic slur and disparagement
_EVERYDAY = 3  # occurrences of its other senses in the sense-tagged corpus, for a word to count as harmless


@cache
def offensive_words() -> frozenset[str]:
    """Folded, with their plurals. A word that mostly means something else, such as "screw", is none."""
    lexicon = read_pack(WORDNET_PACK)
    ids = lexicon.ids.tolist()
    usages = [ids.index(key) for key in _USAGES]
    links = lexicon.edges[lexicon.edges[:, 2] == Relation.OTHER, :2]
    marked = np.setdiff1d(links[np.isin(links, usages).any(axis=1)], usages)
    is_marked = np.isin(np.arange(len(ids)), marked).repeat(lexicon.members.sizes)  # per sense

    forms, lemmas = np.unique([fold(word) for word in lexicon.words.take(lexicon.members.values)], return_inverse=True)
    comes_first = np.bincount(lemmas, is_marked & (lexicon.sense_ranks == 0)) > 0
    is_often = 2 * np.bincount(lemmas, is_marked) > np.bincount(lemmas)
    is_everyday = np.bincount(lemmas, lexicon.sense_counts * ~is_marked) >= _EVERYDAY
    found = forms[(comes_first | is_often) & ~is_everyday].tolist()
    return frozenset(word + ending for word in found for ending in ("", "s", "es"))
