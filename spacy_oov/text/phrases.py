"""Find the runs of tokens that a lexicon, the table or the corpus knows as one phrase."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from spacy_oov.sources.knowledge.glosses import FUNCTION_WORDS
from spacy_oov.util.hashing import Letters
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.stages.guesser import Guesser

_MOST_WORDS = 5


def known_phrases(forms: Sequence[str], spaced: Sequence[bool], guesser: Guesser) -> list[tuple[int, int, bool]]:
    """Each phrase's first token, the one past its last, and whether it is the table's with underscores.

    `forms` are the folded tokens, and `spaced` says which have a space after them. Of phrases that overlap, the
    first and longest is kept. One that opens or closes with a function word ("have on") is mostly there by chance.
    """
    tokens = [i for i, form in enumerate(forms) if form != "-" or spaced[i] or (i and spaced[i - 1])]
    words = [forms[i] for i in tokens]
    runs = _runs(words, tokens)
    if not runs:
        return []
    first, last, is_hyphenated = np.fromiter(chain.from_iterable(runs), np.int64).reshape(-1, 3).T
    # The words are laid out twice, with hyphens and then with underscores, as word2vec's tables join their phrases.
    letters = Letters.of([word + "-" for word in words] + [word + "_" for word in words])
    starts = letters.starts.take(np.concatenate([first, first + len(words)]))
    ends = letters.ends.take(np.concatenate([last, last + len(words)])) - 1
    keys = letters.span(starts, ends)
    size = len(runs)
    in_table = guesser.fit.table_index.forms.find_all(keys)[0].tolist()
    underscored = {i - size for i in in_table if i >= size}
    known = underscored | {i for i in in_table if i < size and is_hyphenated[i]}
    senses = guesser.fit.senses
    if senses is not None:
        (plurals,) = (letters.codes.take(ends[:size] - 1) == ord("s")).nonzero()
        singulars = letters.span(starts.take(plurals), ends.take(plurals) - 1) if len(plurals) else keys[:0]
        asked, found = senses.index.find_all(np.concatenate([keys[:size], singulars]))
        usable = asked[guesser.lexicons[senses.source_of(senses.synsets[found])]].tolist() if len(asked) else ()
        known.update(i if i < size else plurals.item(i - size) for i in usable)
    if guesser.fit.in_corpus is not None and SOURCE in guesser.sources:
        known.update(guesser.fit.in_corpus.has_phrases(keys[:size]).tolist())
    phrases = []
    reached = -1
    for i in sorted(known, key=lambda i: (runs[i][0], -runs[i][1])):
        if runs[i][0] > reached:
            reached = runs[i][1]
            phrases.append((tokens[runs[i][0]], tokens[reached] + 1, i in underscored))
    return phrases


def _runs(words: list[str], tokens: list[int]) -> list[tuple[int, int, bool]]:
    """The first and the last word of each run that may be a phrase, and whether hyphens join all its words."""
    content = [i for i, word in enumerate(words) if word not in FUNCTION_WORDS and word[:1].isalnum()]
    runs = [
        (first, last, False)
        for step in range(1, _MOST_WORDS)
        for first, last in zip(content, content[step:], strict=False)
        if last - first < _MOST_WORDS
    ]
    if not tokens or tokens[-1] < len(tokens):  # no hyphen was left out
        return runs
    before_hyphen = {i for i, (token, following) in enumerate(pairwise(tokens)) if following > token + 1}
    for first in before_hyphen:
        last = first
        while last in before_hyphen and last - first + 1 < _MOST_WORDS:
            last += 1
            runs.append((first, last, True))
    return runs
