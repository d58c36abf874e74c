"""The chat forms of a new fit: the shipped list, and the table's own clipped -ing forms."""

from collections.abc import Iterator

import numpy as np

from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.sources.table.space import Space
from spacy_oov.spelling.chat import ChatForm
from spacy_oov.util.arrays import dots, unit

_LIST = DATA / "chat.txt"
_VERBS = 12_000  # the -ing forms among this many words are clipped
_LEAST_LIKENESS = 0.35  # of a clipped form's row with its word's; "Irvin" is not "Irving"


def listed_forms() -> Iterator[ChatForm]:
    for meant, *forms in (line for line in _lines() if line[0] != "="):
        for form, _, doubt in (entry.partition(":") for entry in forms):
            yield ChatForm(form, meant.replace("_", " "), float(doubt) if doubt else None)


def kept_forms() -> list[str]:
    return [form for meant, *forms in _lines() if meant == "=" for form in forms]


def _lines() -> list[list[str]]:
    return [line.split() for line in _LIST.read_text("utf8").splitlines() if not line.startswith("#")]


def clipped_forms(words: list[str], lexicon: set[str], space: Space) -> list[ChatForm]:
    """ "goin" for "going". `words` come commonest first, and `lexicon` holds those that a lexicon has."""
    common, index = set(words[:_VERBS]), space.table_index
    verbs = [word for word in words[:_VERBS] if word.endswith("ing") and len(word) > 4 and word[:-1] not in lexicon]
    verbs = [verb for verb in verbs if verb.endswith("thing") or {verb[:-3], verb[:-4], verb[:-3] + "e"} & common]
    if not verbs:
        return []
    whole, clipped = index.find(verbs), index.find([verb[:-1] for verb in verbs])
    likeness = dots(unit(space.vectors(whole) + index.mean), unit(space.vectors(clipped) + index.mean))
    return [ChatForm(verbs[i][:-1], verbs[i]) for i in np.flatnonzero((clipped < 0) | (likeness > _LEAST_LIKENESS))]
