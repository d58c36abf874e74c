"""Learn what a corpus's texts have in common, and in which directions they differ most."""

import numpy as np
from scipy import sparse

from spacy_oov.sources.corpus.stream import BREAK, Stream
from spacy_oov.sources.corpus.terms import Terms
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.contexts.texts import TextSpace
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.weights import word_weights

_FEW_TEXTS = 100  # fewer say too little of what texts have in common
# Evening out the directions brings out a long text's details. In a short text it brings out noise.
_WHITENING = 0.8  # the power by which a direction's spread is damped, for very long texts
_HALF_LENGTH = 40  # tokens; texts so long get half of that
_FLOOR = 1.0  # of the mean variance. Directions with less are hardly changed
_SAMPLE = 300_000  # tokens
_LEAST_SAMPLED = 1_000  # texts, however long they are
_CHUNK = 8_192  # words


def text_space(stream: Stream, terms: Terms, inducer: Inducer) -> TextSpace | None:
    """`inducer` gives the vectors that the corpus has taught. The texts' means are nearly those of `oov_context`."""
    texts, phrases = _sample(stream, terms)
    count = texts.shape[0]
    if count < _FEW_TEXTS:
        return None
    sums = np.zeros((count, inducer.space.data.shape[1]))
    used = np.unique(texts.indices)
    for part in np.array_split(used, len(used) // _CHUNK + 1):
        vectors, weights = _weighted([stream.spellings[i] for i in part.tolist()], inducer)
        sums += texts[:, part] @ (vectors * weights[:, None])
    used = np.unique(phrases.indices)
    sums += phrases[:, used] @ _shifts([terms.spellings[i] for i in used.tolist()], inducer)
    means = unit(sums)
    centre = means.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(means, rowvar=False))
    if variances.mean() < 1e-6:  # the texts are all alike
        return None
    length = float(np.median(texts.sum(axis=1)))
    power = _WHITENING * length / (length + _HALF_LENGTH) * count / (count + _FEW_TEXTS)
    scales = (1 + np.maximum(variances, 0) / (_FLOOR * variances.mean())) ** -power
    return TextSpace(centre.astype(np.float32), (axes * scales) @ axes.T)


def _weighted(words: list[str], inducer: Inducer) -> tuple[Array, Array]:
    """Their unit vectors, and their weights in a text."""
    found = inducer.vectors_of(words)
    meant = [correction or word for word, correction in zip(words, found.corrections, strict=True)]
    return unit(found.vectors), word_weights(meant, found.confidences, inducer.guesser)


def _shifts(phrases: list[str], inducer: Inducer) -> Array:
    """(phrases, d): what a mention of each adds to its words' sum, if the corpus has given it a meaning."""
    if not phrases:
        return np.zeros((0, inducer.space.data.shape[1]))
    whole = inducer.vectors_of(phrases)
    sizes = np.array([len(phrase.split()) for phrase in phrases])
    vectors, weights = _weighted([word for phrase in phrases for word in phrase.split()], inducer)
    share = inducer.fit.tuning.phrase_share
    moved = unit(share * unit(whole.vectors).repeat(sizes, axis=0) + (1 - share) * vectors)
    shifts: Array = np.add.reduceat((moved - vectors) * weights[:, None], sizes.cumsum() - sizes)
    return shifts * np.array([source == SOURCE for source in whole.sources])[:, None]


def _sample(stream: Stream, terms: Terms) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(texts, spellings) and (texts, terms): the counts of words and of phrases, in texts from all over the corpus."""
    step = max(min(int(stream.counts.sum()) // _SAMPLE, stream.size // _LEAST_SAMPLED), 1)
    words = []
    phrases = []
    for chunk in stream:
        is_chosen = (chunk.forms != BREAK) & (chunk.texts % step == 0)
        texts = np.unique(chunk.texts[is_chosen])
        words.append(_counts(texts, chunk.texts[is_chosen], chunk.spellings[is_chosen], len(stream.spellings)))
        found = terms.phrases_in(chunk)
        is_inside = is_chosen[found.firsts]
        phrases.append(_counts(texts, chunk.texts[found.firsts[is_inside]], found.terms[is_inside], terms.size))
    return sparse.vstack(words, format="csr"), sparse.vstack(phrases, format="csr")


def _counts(texts: Array, owners: Array, items: Array, width: int) -> sparse.csr_array:
    layout = np.ones(len(items), dtype=np.float32), (texts.searchsorted(owners), items)
    return sparse.csr_array(layout, shape=(len(texts), width))
