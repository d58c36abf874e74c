"""Train the blend of a word's own vector with its contexts'.

Each example is a table word with its real contexts, under a name: its own, a typo of it, a word derived from it, or a
name that has nothing to do with it. Most words that a table really lacks are of the last kind.
"""

import random

import numpy as np

from spacy_oov.spelling.building import synthetic
from spacy_oov.util.arrays import Array, dots, unit
from spacy_oov.vectors.combiner import Combiner
from spacy_oov.vectors.contexts.blend import SLOTS, Placed, laid_out, own_cues
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.combiner import Examples, train_combiner
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_COUNT_BANDS = (2, 4, 10, 40)  # mentions. Each band gives equally many examples, though most words are rare
_PER_BAND = 500
_REUSE = 4  # a misleading name stands for this many words
_SHORTEST = 5  # letters, of a word that is misspelt or derived from
_CAPITALS_IN_NAMES = 0.6
_CAPITALS_IN_WORDS = 0.15
_OTHER_SENSE = 0.4  # the share of the telling names that also stand for an unrelated word
_RIVALS = 10
_STEPS = 1_500


def train_blend(fit: Fit, training: TrainingData, entries: Array, placed: Placed) -> Combiner:
    """`entries` are table words, and `placed` is what their contexts say without having learned from them."""
    rng = training.rng
    draws = random.Random(int(training.rng.integers(2**32)))
    words = [training.spellings[entry] for entry in entries.tolist()]
    is_plain = np.array([word.isalpha() for word in words])
    is_held_out = ~np.isin(entries, training.entries)
    is_long = np.array([len(word) >= _SHORTEST for word in words])
    hidden = _sample(np.flatnonzero(is_plain & is_held_out), placed.counts, 2 * _PER_BAND, rng)
    altered = _sample(np.flatnonzero(is_plain & is_long), placed.counts, _PER_BAND, rng)
    pool = [words[i] for i in altered.tolist()]
    endings = _endings(pool, fit)
    derived = [word + draws.choice(endings) for word in pool[::2]]
    typos = [synthetic.typo(word, draws) for word in pool[1::2]]
    coined = [synthetic.coined_name(pool, draws) for _ in pool]
    if training.recent:  # most of its words are names that the table lacks
        listed = training.recent[0].words
        coined[::3] = listed.take(rng.integers(len(listed), size=len(coined[::3])))

    # Without "variant" among the sources, a table word is read as if it had no row.
    inducer = Inducer(fit, training.space.data, Settings(sources=["features", *fit.source_names]))
    made_up = [*derived, *typos, *coined]
    is_missing = fit.table_index.find(made_up) < 0
    names = [*(words[i] for i in hidden.tolist()), *np.array(made_up, dtype=object)[is_missing]]
    meant = np.concatenate([hidden, np.concatenate([altered[::2], altered[1::2], np.full(len(pool), -1)])[is_missing]])
    has_capital = rng.random(len(names)) < np.where(meant < 0, _CAPITALS_IN_NAMES, _CAPITALS_IN_WORDS)
    names = [name.capitalize() if capital else name for name, capital in zip(names, has_capital, strict=True)]
    answers = inducer.answers(names, [-1] * len(names))
    in_lexicon = inducer.guesser.batch(names).in_lexicon
    own = np.array([answer.vector for answer in answers])
    cues = own_cues(names, answers, in_lexicon.tolist())

    # A coined name misleads. So may a word that a donor knows in another sense, or one that only looks like a typo.
    (telling,) = (meant >= 0).nonzero()
    (others,) = ((meant >= 0) & ~in_lexicon).nonzero()
    others = others[rng.random(len(others)) < _OTHER_SENSE]
    misleading = np.concatenate([np.flatnonzero(meant < 0).repeat(_REUSE), others])
    candidates = _sample(np.flatnonzero(is_plain), placed.counts, 4 * _PER_BAND, rng)
    unrelated = _unrelated(unit(own[misleading]) - fit.table_index.mean, candidates, placed, rng)
    named = np.concatenate([telling, misleading])
    placings = np.concatenate([meant[telling], unrelated])
    truth = training.space.vectors(entries[placings]) + fit.table_index.mean
    estimates, cues = laid_out(own[named], cues[named], placed.take(placings), training.space)
    examples = Examples(estimates @ estimates.transpose(0, 2, 1), cues, np.einsum("nad,nd->na", estimates, truth))
    return train_combiner(SLOTS, examples, rng, steps=_STEPS)


def _endings(words: list[str], fit: Fit) -> list[str]:
    """What is left of some words after another table word, as often as it is so."""
    cuts = [(word[:-size], word[-size:]) for word in words for size in (3, 4, 5) if len(word) - size >= _SHORTEST - 1]
    is_word = fit.table_index.find([stem for stem, _ in cuts]) >= 0
    return [ending for (_, ending), found in zip(cuts, is_word, strict=True) if found] or [""]


def _unrelated(own: Array, pool: Array, placed: Placed, rng: np.random.Generator) -> Array:
    """For each misleading vector (n, d), a word of the `pool` to stand for.

    Half take the one among several whose contexts happen to agree best, since a real name often hints at its field and
    still misleads: "webpack" has to do with the web, and is no pack.
    """
    drawn = rng.choice(pool, (len(own), _RIVALS))
    directions = unit(placed.vectors)
    agreements = np.stack([dots(own, directions[column]) for column in drawn.T], axis=1)
    picks = np.where(rng.random(len(own)) < 0.5, agreements.argmax(axis=1), 0)
    chosen: Array = drawn[np.arange(len(own)), picks]
    return chosen


def _sample(pool: Array, counts: Array, size: int, rng: np.random.Generator) -> Array:
    """Up to `size` of the `pool` from each band of counts, in random order."""
    pool = rng.permutation(pool)
    bands = np.digitize(counts[pool], _COUNT_BANDS)
    return rng.permutation(np.concatenate([pool[bands == band][:size] for band in range(len(_COUNT_BANDS) + 1)]))
