"""Where a corpus's contexts put each of its terms, in the table's space.

There are two estimates. The mapped mean of a term's neighbours sees only the table's words, in their everyday meanings,
and needs few mentions. The corpus's own space sees all its words, and so keeps jargon apart, but needs many.
"""

import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.corpus.own_space import own_space, rotation
from spacy_oov.sources.corpus.terms import LEAST_MENTIONS
from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, lengths_of, unit
from spacy_oov.vectors.contexts.mapping import ContextMap, Views, usual_context
from spacy_oov.vectors.fitting.contexts import FEW_EXAMPLES

_MOST_EXAMPLES = 60_000
_MOST_IN_OWN_SPACE = 60_000  # terms, the commonest
_TRUSTED = 20  # mentions; a word with fewer counts for less in learning the map and the rotation
_PENALTY = 0.5
_CAPITALS_PENALTY = 5.0
_FOLDS = 4
_OWN_SHARE = 0.9  # of the own space, for a common term of a large corpus
_OWN_MENTIONS = 5  # a term with so many gets half of that
_OWN_TOKENS = 300_000  # and so does a corpus with so many
_CHUNK = 4_096


class Places(NamedTuple):
    """Per term, in the units of `Space`. No term's row has helped to place it."""

    vectors: Array
    examples: Array  # the terms that have a row and neighbours, the commonest first
    has_learned: bool  # were those enough to learn from?


def places_of(
    contexts: Contexts, space: Space, general: ContextMap, rng: np.random.Generator, *, is_small: bool
) -> Places:
    """`general` is what the fit knows of contexts without a corpus."""
    views = Views(contexts.sums, contexts.weights, np.maximum(contexts.counts, 1))
    seen = np.argsort(-contexts.counts, kind="stable")
    seen = seen[contexts.weights[seen, 0] > 0]
    examples = seen[contexts.entries[seen] >= 0][:_MOST_EXAMPLES]
    if len(examples) < FEW_EXAMPLES:
        warnings.warn(_too_small(len(examples)), stacklevel=2)
        return Places(_mapped(general, views), examples, has_learned=False)

    start = replace(general, centres=usual_context(views))
    truth = space.vectors(contexts.entries[examples])
    mapping, left_out = start.fitted(views.take(examples), truth, _trust(contexts.counts[examples]), _PENALTY)
    vectors = _mapped(mapping, views)
    vectors[examples] = left_out

    recurring = seen[contexts.counts[seen] >= LEAST_MENTIONS][:_MOST_IN_OWN_SPACE]
    if np.count_nonzero(contexts.entries[recurring] >= 0) >= FEW_EXAMPLES:
        counts = contexts.counts[recurring, None]
        tokens = contexts.mentions.sum()
        shares = (_OWN_SHARE * tokens / (tokens + _OWN_TOKENS) * counts / (counts + _OWN_MENTIONS)).astype(np.float32)
        direction = unit((1 - shares) * unit(vectors[recurring]) + shares * _rotated(contexts, recurring, space, rng))
        vectors[recurring] = direction * lengths_of(vectors[recurring])[:, None]
    if is_small:  # in a large table, both of these take rare words far from where their rows would be
        errors = truth - vectors[examples]
        vectors += _by_capitals(contexts.terms.capitals, examples, errors, contexts.counts[examples])
        vectors -= vectors[examples].mean(axis=0)  # else all that moves would be alike, for being this corpus's
    return Places(vectors, examples, has_learned=True)


def _by_capitals(capitals: Array, examples: Array, errors: Array, counts: Array) -> Array:
    """(terms, d): what the share of capitals adds, which says that a term is a name. `errors` are the examples'."""
    centred = capitals - capitals[examples].mean()
    inputs = centred[examples] * (counts > 1)
    products = inputs @ errors
    squares = inputs @ inputs + _CAPITALS_PENALTY
    added: Array = np.outer(centred, products / squares).astype(np.float32)
    # An example learns only from the others.
    added[examples] = centred[examples, None] * (products - inputs[:, None] * errors) / (squares - inputs**2)[:, None]
    return added


def _mapped(mapping: ContextMap, views: Views) -> Array:
    starts = range(0, len(views.counts) + 1, _CHUNK)
    return np.concatenate([mapping(views.take(slice(start, start + _CHUNK))) for start in starts])


def _rotated(contexts: Contexts, terms: Array, space: Space, rng: np.random.Generator) -> Array:
    """(terms, d): the own space, turned into the table's. A word with a row is turned as the other words say."""
    own = own_space([block[terms] for block in contexts.neighbours], contexts.counts[terms], rng)
    anchors = np.flatnonzero(contexts.entries[terms] >= 0)
    truth = space.vectors(contexts.entries[terms[anchors]])
    trust = _trust(contexts.counts[terms[anchors]])
    rotated = own @ rotation(own[anchors], truth, trust)
    for fold in range(_FOLDS):
        is_out = np.arange(len(anchors)) % _FOLDS == fold
        turn = rotation(own[anchors[~is_out]], truth[~is_out], trust[~is_out])
        rotated[anchors[is_out]] = own[anchors[is_out]] @ turn
    return unit(rotated)


def _trust(counts: Array) -> Array:
    trust: Array = np.minimum(counts, _TRUSTED).astype(np.float32) / _TRUSTED
    return trust


def _too_small(examples: int) -> str:
    return (
        f"The corpus is too small to learn from: it has {examples:,} of the table's words, and {FEW_EXAMPLES:,} are "
        f"needed. Its contexts count only as those of one document would. Give more text, some 10,000 words at least."
    )
