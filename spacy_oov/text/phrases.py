"""Find the runs of tokens that a lexicon or the table knows as one phrase."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.sources.knowledge.glosses import FUNCTION_WORDS
from spacy_oov.util.arrays import Array
from spacy_oov.util.hashing import Letters
from spacy_oov.vectors.stages.guesser import Guesser

_SIZES = np.arange(2, 6)  # in words


def known_phrases(forms: Sequence[str], spaced: Array, guesser: Guesser) -> list[tuple[int, int, bool]]:
    """Each phrase's first token, the one past its last, and whether it is the table's with underscores.

    `forms` are the folded tokens, and `spaced` says which have a space after them. Of phrases that overlap, the
    first and longest is kept. One that opens or closes with a function word ("have on") is mostly there by chance.
    """
    tokens = np.array(
        [i for i, form in enumerate(forms) if form != "-" or spaced[i] or (i and spaced[i - 1])], np.int64
    )
    words = [forms[i] for i in tokens.tolist()]
    if len(words) < 2:
        return []
    letters = Letters.of([f"{word}-" for word in words])
    content = np.array([word not in FUNCTION_WORDS and word[:1].isalnum() for word in words])
    gaps = np.concatenate([[0], np.cumsum(np.diff(tokens) == 1)])  # joints that are no hyphen
    first, sizes = np.divmod(np.arange(len(words) * len(_SIZES)), len(_SIZES))
    last = np.minimum(first + _SIZES.take(sizes) - 1, len(words) - 1)
    hyphenated = gaps.take(last) == gaps.take(first)
    usable = (last - first == _SIZES.take(sizes) - 1) & (hyphenated | (content.take(first) & content.take(last)))
    first, last, hyphenated = first[usable], last[usable], hyphenated[usable]
    starts, ends = letters.starts.take(first), letters.ends.take(last) - 1
    keys, index, senses = letters.span(starts, ends), guesser.fit.table_index.forms, guesser.fit.senses
    known = hyphenated & (index.find(keys) >= 0)
    if senses is not None:
        singular = letters.span(starts, ends - (letters.codes.take(ends - 1) == ord("s")))
        asked, found = senses.index.find_all(np.concatenate([keys, singular]))
        known[asked[guesser.lexicons[senses.source_of(senses.synsets[found])]] % len(keys)] = True
    codes = letters.codes.copy()
    codes[letters.ends - 1] = ord("_")  # word2vec's tables join their phrases so
    underscored = index.find(Letters(codes, letters.lengths).span(starts, ends)) >= 0
    phrases, reached = [], -1
    for i in sorted((known | underscored).nonzero()[0].tolist(), key=lambda i: (first[i], -last[i])):
        if first[i] > reached:
            phrases.append((int(tokens[first[i]]), int(tokens[last[i]]) + 1, bool(underscored[i])))
            reached = last[i]
    return phrases
