"""How much each word tells of its text's subject."""

import re
from collections.abc import Sequence

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.util.arrays import Array
from spacy_oov.util.token_classes import token_class
from spacy_oov.vectors.stages.guesser import Guesser

_RAREST = 200_000  # a frequency rank
_WELL_KNOWN = 20_000  # a name or a code that is commoner than this has a meaning: "Paris", "mp3"
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(r"\d{4,}")


def word_weights(words: Sequence[str], confidences: Array, guesser: Guesser) -> Array:
    """From 0 to 1, by rarity. Punctuation, codes and unknown names count for little, unless they are own terms."""
    tuning = guesser.fit.tuning
    index = guesser.fit.table_index
    entries = index.find(words)
    ranks = np.where(entries >= 0, np.minimum(np.exp(index.log_ranks[entries].astype(np.float32)), _RAREST), _RAREST)
    ranks[[word.isascii() and not any(map(str.isalnum, word)) for word in words]] = 1
    weights = np.log1p(ranks / tuning.common_rank) / np.log1p(_RAREST / tuning.common_rank)
    weights *= np.minimum(confidences / tuning.full_confidence, 1)
    odd = [
        i for i, word in enumerate(words) if _is_odd(word) and (ranks[i] > _WELL_KNOWN or _LONG_NUMBER.fullmatch(word))
    ]
    if odd:
        weights[odd] *= _shares([words[i] for i in odd], entries[odd] >= 0, guesser)
    return weights


def _is_odd(word: str) -> bool:
    return word[:1].isupper() or _is_code(word)


def _is_code(word: str) -> bool:
    return bool(_DIGIT.search(word) or (any(map(str.isalpha, word)) and token_class(word.lower())))


def _shares(words: list[str], has_row: Array, guesser: Guesser) -> Array:
    tuning = guesser.fit.tuning
    senses = guesser.fit.senses
    batch = guesser.batch([word[:256] for word in words])
    is_known = has_row.copy()
    for owners, _, _ in batch.main_estimates(guesser.evidence, "donor"):
        is_known[owners] = True
    is_code, is_number = (np.array(list(map(test, words))) for test in (_is_code, str.isdigit))
    # Where nouns have capitals, a capital does not mark a name.
    is_name = ~is_code & (guesser.fit.table_index.lang not in ("de", "lb"))
    shares = np.where(is_name, np.where(is_known, tuning.rare_name_weight, tuning.unknown_name_weight), 1.0)
    shares[is_code] = np.where(is_known & ~is_number, tuning.known_code_weight, tuning.code_weight)[is_code]
    if senses is not None:
        shares[batch.in_lexicon & ~is_number] = 1
        shares[batch.senses.owners[senses.with_role(Role.OWN)[senses.source_of(batch.senses.synsets)]]] = 1
    shares[[form in guesser.fit.speller.known.own_forms for form in batch.forms]] = 1
    return shares
