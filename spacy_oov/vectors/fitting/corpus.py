"""Decide what the user's corpus changes: which terms move, and how far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.corpus.stream import Stream
from spacy_oov.sources.corpus.terms import LEAST_MENTIONS, may_keep
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.util.arrays import Array, Quantised, Strings, dots, lengths_of, unit
from spacy_oov.util.hashing import HashIndex
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.contexts.blend import Placed, mixed, own_cues
from spacy_oov.vectors.contexts.corpus import CorpusTerms, keys_of
from spacy_oov.vectors.contexts.document import Mapped
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.corpus_places import Places, places_of
from spacy_oov.vectors.fitting.new_meanings import NewMeanings
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_FULL_SHARE = 0.85  # of the contexts, in a term that is used very often
_HALF = (2.5, 6.0)  # the mentions that give half of that: against a blind guess, and against a sure vector
# The confidences of those:
_BLIND = 0.2
_SURE = 0.7
_MISLED = 0.4  # how much of what is left goes to the contexts too, where they disagree with the word's own vector
_LARGE_TABLE_SHARE = 0.45  # of all that, since a large table's other evidence for rare words is better
_LEAST_FOR_ROWS = 5  # mentions, for a word with a row to get another meaning
_CLEAR = 0.5  # and the chance that it has one
_BOTH_CASES = 0.75  # with a greater share of capitals, a known word's new meaning is not its lower-case form's
# For a term to be stored as text:
_LEAST_LISTED = 5
_LEAST_TEXTS = 3
_TYPO_RATIO = 50
_MANY_MENTIONS = 100
_CHUNK = 4_096


class _Own(NamedTuple):
    """Terms as the fit knows them without the corpus."""

    vectors: Array
    answers: list[Answer]
    in_lexicon: Array
    is_theirs: Array  # a glossary or an ontology of the user's has it


class _Trust(NamedTuple):
    """Per term."""

    shares: Array  # of its contexts
    confidences: Array  # in the result
    is_new: Array  # has it clearly another meaning than its own vector's?


def in_corpus(fit: Fit, training: TrainingData, contexts: Contexts, general: Mapped, *, keep_rows: bool) -> CorpusTerms:
    """`general` is what the fit knows of contexts without a corpus."""
    space = training.space
    places = places_of(contexts, space, general.mapping, training.rng, is_small=training.is_small)
    is_usable = (contexts.mentions >= LEAST_MENTIONS) & (contexts.weights[:, 0] > 0)
    kept = np.array([i for i in np.flatnonzero(is_usable).tolist() if may_keep(contexts.terms.spellings[i])], dtype=int)
    kept = kept[np.argsort(-contexts.mentions[kept], kind="stable")]
    words = [contexts.terms.spellings[i] for i in kept.tolist()]
    if not words:
        return CorpusTerms.empty(len(fit.table_index.mean))
    placed = _placed(places, contexts, kept)
    own = _own(words, fit, training)
    has_row = contexts.entries[kept] >= 0
    is_known = has_row | contexts.terms.is_phrase[kept]  # it keeps its vector exactly, unless it has a new meaning
    if places.has_learned:
        trust = _learned_trust(places, contexts, kept, own, training)
    else:
        blended = general.blend(own.vectors, own_cues(words, own.answers, own.in_lexicon.tolist()), placed, space)
        trust = _Trust(blended.shares, blended.confidences, np.zeros(len(kept), dtype=bool))
    shares, confidences, is_new = trust
    is_new &= ~(has_row & keep_rows)
    is_new &= np.array([word.isupper() or word.lower() not in contexts.terms.function_words for word in words], bool)
    if_restored = has_row & ~is_new & fit.table_index.shared[fit.table_index.rows[contexts.entries[kept]]]
    moves = (~is_known | is_new | if_restored) & ~own.is_theirs & (shares > 0)

    distances = 1 - dots(unit(own.vectors), mixed(own.vectors, placed.vectors, shares, space))
    is_listed = (contexts.mentions[kept] >= _LEAST_LISTED) & (contexts.texts[kept] >= _LEAST_TEXTS)
    order = np.argsort(-distances * (moves & ~if_restored) * np.log(placed.counts), kind="stable")
    return CorpusTerms(
        _index(contexts, kept[moves], is_known[moves]),
        Quantised.of(placed.vectors[moves]),
        shares[moves].astype(np.float32),
        confidences[moves].astype(np.float32),
        has_row[moves],
        if_restored[moves],
        Strings.of(words[i] for i in order[is_listed[order]].tolist()),
        texts=None,
    )


def _learned_trust(places: Places, contexts: Contexts, kept: Array, own: _Own, training: TrainingData) -> _Trust:
    """A likely typo goes on following its right word, unless its contexts speak against that."""
    space = training.space
    examples = places.examples
    rows = space.vectors(contexts.entries[examples])
    meanings = NewMeanings.learn(places.vectors[examples], rows, contexts.counts[examples], training.rng)
    counts = np.maximum(contexts.counts[kept], 1)
    is_missing = (contexts.entries[kept] < 0) & ~contexts.terms.is_phrase[kept]
    is_typo = np.array([answer.correction is not None for answer in own.answers], dtype=bool)
    is_unknown = is_missing & ~is_typo
    if not training.is_small:  # there, a lexicon's word has nearly as good a vector as a row is
        is_unknown &= ~own.in_lexicon
    may_be_name = (contexts.terms.capitals[kept] > _BOTH_CASES) | is_unknown
    centred = unit(own.vectors) - space.table_index.mean
    chances = meanings.chances(places.vectors[kept], centred, counts, may_be_name)
    is_new = (chances > _CLEAR) & (counts >= _LEAST_FOR_ROWS)

    confidences = np.array([answer.confidence for answer in own.answers])
    halves = np.interp(np.where(is_new, 0, confidences), (_BLIND, _SURE), _HALF)
    shares = _FULL_SHARE * counts / (counts + halves)
    shares += _MISLED * chances * (_FULL_SHARE - shares)
    shares *= is_new | ~is_typo
    if not training.is_small:
        shares *= np.where(is_new, 1, _LARGE_TABLE_SHARE)
    by_contexts = _expected_cosines(places, contexts, training, kept)
    return _Trust(shares, np.where(is_new, by_contexts, np.maximum(by_contexts, confidences)), is_new)


def _placed(places: Places, contexts: Contexts, terms: Array) -> Placed:
    return Placed(places.vectors[terms], np.maximum(contexts.counts[terms], 1), contexts.weights[terms, 0])


def _own(words: Sequence[str], fit: Fit, training: TrainingData) -> _Own:
    inducer = Inducer(fit, training.space.data, Settings(restore_pruned=True))
    answers = inducer.answers_of_any(words)
    in_lexicon = np.zeros(len(words), dtype=bool)
    is_theirs = np.zeros(len(words), dtype=bool)
    for start in range(0, len(words), _CHUNK) if fit.senses else ():
        assert fit.senses is not None
        batch = inducer.guesser.batch(words[start : start + _CHUNK])
        in_lexicon[start : start + _CHUNK] = batch.in_lexicon
        is_own = fit.senses.with_role(Role.OWN)[fit.senses.source_of(batch.senses.synsets)]
        is_theirs[start + batch.senses.owners[is_own]] = True
    vectors = np.array([answer.vector for answer in answers], dtype=np.float32)
    return _Own(vectors.reshape(len(words), len(fit.table_index.mean)), answers, in_lexicon, is_theirs)


def _expected_cosines(places: Places, contexts: Contexts, training: TrainingData, terms: Array) -> Array:
    """With the right vector, for terms that their contexts alone place.

    Table words show how that grows with a term's mentions, and with how clearly those point one way.
    """
    examples = places.examples
    mean = training.space.table_index.mean
    truth = training.space.vectors(contexts.entries[examples]) + mean
    cosines = dots(mixed(truth, places.vectors[examples], np.ones(len(examples)), training.space), truth)
    mentions = np.log(np.clip(contexts.counts, 1, _MANY_MENTIONS))
    cues = np.column_stack([np.ones(len(mentions)), mentions, lengths_of(places.vectors)])
    weights = np.linalg.lstsq(cues[examples], cosines)[0]
    expected: Array = np.clip(cues[terms] @ weights, *np.percentile(cosines, (5, 95)))
    return np.maximum(expected, 0)


def _index(contexts: Contexts, terms: Array, is_known: Array) -> HashIndex:
    """A term serves its other casing too, unless that is a term of its own, or a known word that the corpus lacks."""
    keys = keys_of([contexts.terms.spellings[i] for i in terms.tolist()]).tolist()
    is_parted = np.pad(contexts.terms.is_parted, (0, contexts.terms.size))[terms]
    is_name = is_known & (contexts.terms.capitals[terms] > _BOTH_CASES)
    places: dict[int, int] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, place)
    for place in np.flatnonzero(~is_parted & ~is_name).tolist():
        places.setdefault(keys[place] ^ (2**64 - 1), place)
    return HashIndex.of(np.array(list(places), dtype=np.uint64), np.array(list(places.values()), dtype=int))


def recurring(stream: Stream) -> list[str]:
    """The corpus's own words. A large corpus repeats its typos too, but far less often than the right words."""
    chosen = np.flatnonzero(stream.counts >= LEAST_MENTIONS).tolist()
    counts = {stream.forms[i]: stream.counts.item(i) for i in chosen if may_keep(stream.forms[i])}
    commonest: dict[str, int] = {}
    for form in (form for form, count in counts.items() if count >= LEAST_MENTIONS * _TYPO_RATIO):
        for key in _less_one(form):
            commonest[key] = max(counts[form], commonest.get(key, 0))
    return [
        form for form, n in counts.items() if all(commonest.get(key, 0) < n * _TYPO_RATIO for key in _less_one(form))
    ]


def _less_one(form: str) -> list[str]:
    """Two words share one of these if they are one slip apart."""
    return [form, *(form[:at] + form[at + 1 :] for at in range(len(form)))]
