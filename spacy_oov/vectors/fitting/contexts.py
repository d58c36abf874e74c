"""Learn what contexts say of a word: in the user's corpus, and in one document."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from spacy_oov.files.disk import gunzipped
from spacy_oov.files.storage import Format
from spacy_oov.sources.corpus import Contexts
from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.util.arrays import Array, Quantised, Strings
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.vectors.combiner import Combiner
from spacy_oov.vectors.contexts.blend import Blend, Placed
from spacy_oov.vectors.contexts.corpus import InCorpus
from spacy_oov.vectors.contexts.document import Mapped, views_of
from spacy_oov.vectors.contexts.mapping import VIEWS, ContextMap, Views, usual_context
from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.blending import train_blend
from spacy_oov.vectors.stages.guesser import Guesser
from spacy_oov.vectors.weights import word_weights

SAMPLE_FILE = DATA / "contexts.sample"
FEW_EXAMPLES = 1_000  # distinct table words; a corpus or a sample with fewer teaches too little
_MOST_WORDS, _MOST_EXAMPLES = 200_000, 60_000  # of a corpus: those that the table lacks, and those that it has
_TRUSTED = 20  # mentions; a word with fewer counts for less in learning the map
_CORPUS_PENALTY, _SAMPLE_PENALTY = 0.5, 4.0
_DOCUMENT_MENTIONS = 3
_COMMON_WORDS = 20_000
_CHUNK = 4_096
_RECURS, _TYPO_RATIO = 3, 50


@dataclass(frozen=True)
class Sample:
    """The neighbours of a few mentions each of some English words. `experiments/building/contexts.py` counts them."""

    words: Strings
    targets: Array  # per example: its word
    counts: Array  # per example: its mentions
    # A sparse matrix (examples * views, words) of how near each neighbour is, in tenths.
    starts: Array
    neighbours: Array
    tenths: Array


SAMPLE_FORMAT = Format("sample of contexts", Sample, "Reinstall spacy-oov.")


def in_document(fit: Fit, training: TrainingData, combiner: Combiner | None) -> Mapped:
    """In English the map learns from the shipped sample. The `combiner` sees no vector, so any fit's will do."""
    space, index = training.space, fit.table_index
    if training.lang == "en":
        sample = SAMPLE_FORMAT.loads(gunzipped(SAMPLE_FILE), SAMPLE_FILE)
        words = sample.words.tolist()
        entries = index.find(words)
        (known,) = (entries[sample.targets] >= 0).nonzero()
        if len(np.unique(sample.targets[known])) >= FEW_EXAMPLES:
            layout = sample.tenths / np.float32(10), sample.neighbours.astype(np.int32), sample.starts
            nearness = sparse.csr_array(layout, shape=(VIEWS * len(sample.targets), len(words)))
            vectors = space.data[index.rows[entries]] * (entries >= 0)[:, None]
            weights = word_weights(words, np.ones(len(words)), Guesser(fit, space.data))
            views = views_of(nearness, sample.counts.astype(np.float32), vectors, weights, space).take(known)
            targets, trust = entries[sample.targets[known]], np.ones(len(known), dtype=np.float32)
            start = ContextMap.plain(usual_context(views))
            mapping, left_out = start.fitted(views, space.vectors(targets), trust, _SAMPLE_PENALTY)
            placed = Placed(left_out, views.counts, views.weights[:, 0])
            return Mapped(mapping, Blend(combiner or train_blend(fit, training, targets, placed), _DOCUMENT_MENTIONS))
    assert combiner is not None, "only the builtin table is fitted without one"
    return Mapped(ContextMap.plain(_expected_context(training)), Blend(combiner, _DOCUMENT_MENTIONS))


def _expected_context(training: TrainingData) -> Array:
    """(views, d), if words occurred by Zipf's law and counted by their rarity."""
    ranks = np.exp(training.space.table_index.log_ranks.astype(np.float32))
    common = np.flatnonzero(ranks < _COMMON_WORDS)
    shares = np.log1p(ranks[common] / 30) / ranks[common]
    return np.tile(shares @ training.space.vectors(common) / shares.sum(), (VIEWS, 1))


def in_corpus(fit: Fit, training: TrainingData, contexts: Contexts, general: Mapped) -> InCorpus:
    """`general` is what the fit knows of contexts without a corpus."""
    index, views = fit.table_index, Views(contexts.sums, contexts.weights, contexts.counts)
    seen = np.argsort(-contexts.counts, kind="stable")
    seen = seen[contexts.weights[seen, 0] > 0]
    examples = seen[contexts.entries[seen] >= 0][:_MOST_EXAMPLES]
    missing, entries = seen[contexts.entries[seen] < 0][:_MOST_WORDS], contexts.entries[examples]
    if len(examples) >= FEW_EXAMPLES:
        trust = np.minimum(contexts.counts[examples], _TRUSTED).astype(np.float32) / _TRUSTED
        start = replace(general.mapping, centres=usual_context(views))
        mapping, left_out = start.fitted(views.take(examples), training.space.vectors(entries), trust, _CORPUS_PENALTY)
        placed = Placed(left_out, contexts.counts[examples], contexts.weights[examples, 0])
        blend = Blend(train_blend(fit, training, entries, placed))
    else:
        warnings.warn(_too_small(len(examples)), stacklevel=2)
        mapping, blend = general.mapping, general.blend
        left_out = mapping(views.take(examples))
    shares_row = index.shared[index.rows[entries]]
    kept = np.concatenate([examples[shares_row], missing])
    mapped = (mapping(views.take(missing[start : start + _CHUNK])) for start in range(0, len(missing), _CHUNK))
    return InCorpus(
        HashIndex.of(hashes([contexts.forms[i] for i in kept.tolist()])),
        Quantised.of(np.concatenate([left_out[shares_row], *mapped])),
        contexts.counts[kept].astype(np.float32),
        contexts.weights[kept, 0],
        blend,
    )


def _too_small(examples: int) -> str:
    return (
        f"The corpus is too small to learn from: it has {examples:,} of the table's words, and {FEW_EXAMPLES:,} are "
        f"needed. Its contexts count only as those of one document would. Give more text, some 10,000 words at least."
    )


def recurring(contexts: Contexts) -> list[str]:
    """The corpus's own words. A large corpus repeats its typos too, but far less often than the right words."""
    counts = {form: n for form, n in zip(contexts.forms, contexts.counts.tolist(), strict=True) if n >= _RECURS}
    commonest: dict[str, int] = {}
    for form in (form for form, count in counts.items() if count >= _RECURS * _TYPO_RATIO):
        for key in _less_one(form):
            commonest[key] = max(counts[form], commonest.get(key, 0))
    return [
        form for form, n in counts.items() if all(commonest.get(key, 0) < n * _TYPO_RATIO for key in _less_one(form))
    ]


def _less_one(form: str) -> list[str]:
    """Two words share one of these if they are one slip apart."""
    return [form, *(form[:at] + form[at + 1 :] for at in range(len(form)))]
