"""The clipped -ing forms that a table shows to be chat."""

import numpy as np

from spacy_oov.sources.table.space import Space
from spacy_oov.spelling.chat import ChatForm
from spacy_oov.util.arrays import dots, unit

_VERBS = 12_000  # the -ing forms among this many words are clipped
_LEAST_LIKENESS = 0.35  # of a clipped form's row with its word's; "Irvin" is not "Irving"


def clipped_forms(words: list[str], lexicon: set[str], space: Space) -> list[ChatForm]:
    """ "goin" for "going". `words` come commonest first, and `lexicon` holds those that a lexicon has."""
    common = set(words[:_VERBS])
    index = space.table_index
    verbs = [word for word in words[:_VERBS] if word.endswith("ing") and len(word) > 4 and word[:-1] not in lexicon]
    verbs = [verb for verb in verbs if verb.endswith("thing") or {verb[:-3], verb[:-4], verb[:-3] + "e"} & common]
    if not verbs:
        return []
    whole = index.find(verbs)
    clipped = index.find([verb[:-1] for verb in verbs])
    likeness = dots(unit(space.vectors(whole) + index.mean), unit(space.vectors(clipped) + index.mean))
    return [ChatForm(verbs[i][:-1], verbs[i]) for i in np.flatnonzero((clipped < 0) | (likeness > _LEAST_LIKENESS))]
