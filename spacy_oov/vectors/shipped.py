"""The builtin table's fit, which ships with the package. `experiments/building/builtin_fit.py` makes it.

Its file leaves out what the packs and the English word lists hold already.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from spacy_oov.sources.knowledge.pack import DATA, recent_pack
from spacy_oov.sources.table.builtin import builtin_table
from spacy_oov.sources.table.space import Space
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.english import with_english_words
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.combiner import Combiner
from spacy_oov.vectors.contexts.document import Mapped
from spacy_oov.vectors.evidence.donor import Donor
from spacy_oov.vectors.evidence.lexical.definition import Definition
from spacy_oov.vectors.evidence.lexical.synonyms import Synonyms
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.stored import FORMAT, StoredFit

FILE = DATA / "builtin.fit"
_DEFINITION_WEIGHT = 0.5


@cache
def builtin_fit() -> StoredFit:
    stored = FORMAT.map(FILE, verify=False)
    speller = with_english_words(stored.fit.speller)
    return replace(stored, fit=_with_donor_codes(replace(stored.fit, speller=speller), recent_pack().codes))


def builtin_blend() -> Combiner:
    in_document = builtin_fit().fit.in_document
    assert isinstance(in_document, Mapped)
    return in_document.blend.combiner


def file_content(stored: StoredFit) -> bytes:
    none = np.zeros(0, dtype=np.uint8)
    speller = replace(stored.fit.speller, dictionary=Dictionary.empty(), foreign=none, word_pairs=WordPairs.empty())
    speller = replace(speller, morphology=None, name_letters=None)
    return FORMAT.dumps(replace(stored, fit=_with_donor_codes(replace(stored.fit, speller=speller), none)))


def _with_donor_codes(fit: Fit, codes: Array) -> Fit:
    return replace(
        fit, evidence=[replace(kind, codes=codes) if isinstance(kind, Donor) else kind for kind in fit.evidence]
    )


def synset_vectors(synsets: Array) -> Array:
    """(synsets, d), for places in the WordNet pack: mostly its words' mean in the builtin table."""
    fit = builtin_fit().fit
    space = Space(fit.table_index, builtin_table().data)
    vectors = np.zeros((len(synsets), space.data.shape[1]), dtype=np.float32)
    for kind in fit.evidence:
        if isinstance(kind, Synonyms | Definition):
            owners, places = kind.lists.entries.locate(synsets)
            weights = kind.lists.weights[places].astype(np.float64)
            answered, means, _ = space.means(owners, kind.lists.entries.values[places], weights)
            vectors[answered] += unit(means) * (1 if isinstance(kind, Synonyms) else _DEFINITION_WEIGHT)
    return unit(vectors)
