"""Encode a catalogue's names, a chunk at a time so that memory stays near the index's own size."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from spacy_oov.search import letters
from spacy_oov.search.clusters import Clusters
from spacy_oov.search.encoder import Encoder
from spacy_oov.search.names import LONGEST, read_name
from spacy_oov.search.segment import COMPARED, Segment, Words, joined, name_means
from spacy_oov.search.short_forms import initials_of
from spacy_oov.util.arrays import Array, Quantised, Ragged, Strings, runs, unit, weighted_sums
from spacy_oov.util.batches import slices_by_size
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.progress import progress
from spacy_oov.util.text import fold
from spacy_oov.vectors.stages.inducer import Inducer

_CHUNK = 20_000  # names
_CHUNK_SIZE = 2_000_000  # characters
_MOST_LEARNED = 200_000  # names; beyond that, a sample of the concepts is learned from
_CLUSTER_SIZE = 150
_CONCEPT_SHARE = 0.4  # of a name's vector, for the mean of its concept's names


def build_segment(
    texts: Sequence[str],
    concepts: Array,
    inducer: Inducer,
    seed: int,
    model: tuple[Array, Encoder] | None = None,
    *,
    of_documents: bool,
) -> tuple[Segment, Array, Encoder]:
    """The segment, its letter features' rarities and its encoder. Those two are learned, unless `model` has them."""
    rng = np.random.default_rng(seed)
    parts = list(slices_by_size(texts, _CHUNK, _CHUNK_SIZE))
    spellings: dict[str, None] = {}
    chunks = []
    for part in parts:
        names = list(map(read_name, texts[part]))
        spellings |= dict.fromkeys(word for name in names for word in name.words)
        chunks.append(letters.features(names, of_documents=of_documents))
    found = sparse.vstack(chunks, format="csr")
    del chunks
    rarity = model[0] if model else letters.rarities(found)
    found = letters.weigh(found, rarity)
    words = Words.of(list(spellings), inducer, rarity)
    shown = progress(parts, "reading the catalogue", unit=" chunks") if len(parts) > 1 else parts
    means = joined(
        [Quantised.of(name_means(texts[p], list(map(read_name, texts[p])), [words], inducer)) for p in shown]
    )
    with threadpool_limits(1, "blas"):  # BLAS rounds by how it splits the work, and training would magnify that
        encoder = model[1] if model else _learned(means, found, concepts, rng)
        vectors = joined([Quantised.of(encoder(means.take(part), found[part])) for part in parts])
        _draw_to_concepts(vectors, concepts)
        count = len(texts) // _CLUSTER_SIZE if len(texts) > COMPARED else 1
        clusters = Clusters.of(vectors.take(rng.permutation(len(texts))[:_CHUNK]), count, rng)
        owners = np.concatenate([clusters.assign(vectors.take(part)) for part in parts])
    postings = found.tocsc()
    features = np.flatnonzero(np.diff(postings.indptr)).astype(np.int32)
    initials = [
        (short, place) for place, text in enumerate(texts) if len(text) <= LONGEST for short in initials_of(text)
    ]
    segment = Segment(
        names=Strings.of(texts),
        concepts=concepts,
        exact=HashIndex.of(hashes(list(map(fold, texts)))),
        words=words,
        vectors=vectors,
        clusters=clusters,
        members=Ragged.grouping(owners, np.arange(len(texts)), len(clusters.centres)),
        features=features,
        postings=Ragged(np.append(postings.indptr[features], postings.nnz), postings.indices.astype(np.int32)),
        posting_weights=postings.data,
        initials=HashIndex.of(
            hashes([short for short, _ in initials]), np.array([place for _, place in initials], int)
        ),
    )
    return segment, rarity, encoder


def _draw_to_concepts(vectors: Quantised, concepts: Array) -> None:
    """In place. A name's synonyms tell what it means."""
    order = concepts.argsort(kind="stable")
    order = order[np.bincount(concepts)[concepts[order]] > 1]
    ends = concepts[order].searchsorted(concepts[order[_CHUNK::_CHUNK]])
    for names in (part for part in np.split(order, ends) if len(part)):
        own = vectors.take(names)
        (distinct, owners) = runs(concepts[names])
        centres = unit(weighted_sums(owners, np.arange(len(names)), np.ones(len(names)), own, len(distinct)))
        drawn = Quantised.of(own + _CONCEPT_SHARE * (centres[owners] - own))
        vectors.codes[names] = drawn.codes
        vectors.scales[names] = drawn.scales


def _learned(means: Quantised, found: sparse.csr_array, concepts: Array, rng: np.random.Generator) -> Encoder:
    sizes = np.bincount(concepts)
    order = (rng.random(len(sizes)) + (sizes < 2)).argsort()  # those with several names first
    taken = order[: sizes[order].cumsum().searchsorted(_MOST_LEARNED) + 1]
    chosen = np.flatnonzero(np.isin(concepts, taken))[: 2 * _MOST_LEARNED]
    return Encoder.learn(means.take(chosen), found[chosen], concepts[chosen], rng)
