"""Embed a lexicon's graph with node2vec (Grover and Leskovec 2016)."""

import importlib.util
import sys
import warnings
from dataclasses import replace
from functools import cache
from types import ModuleType

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.lexicon import Lexicon
from spacy_oov.util.arrays import Quantised
from spacy_oov.util.extras import require
from spacy_oov.util.progress import progress

_MOST_NODES = 200_000
_WALK_STEPS = 4_000_000  # in all, for a user's graph: about half a minute


def adjacency(lexicon: Lexicon) -> sparse.csr_array:
    """(synsets, synsets): 1 where two synsets are linked, in either direction."""
    size = len(lexicon.ids)
    origins = lexicon.edges[:, 0]
    targets = lexicon.edges[:, 1]
    graph = sparse.csr_array((np.ones(len(origins), np.float32), (origins, targets)), shape=(size, size))
    return (graph + graph.T).sign()


def node2vec(
    lexicon: Lexicon,
    *,
    walks: int = 10,
    walk_length: int = 100,
    window: int = 10,
    dimensions: int = 100,
    workers: int = 1,
    seed: int = 0,
) -> Lexicon:
    """The lexicon with a vector for each synset, from unbiased walks (p = q = 1).

    A synset with no edge gets zeros. The seed repeats a run only with one worker.
    """
    graph = adjacency(lexicon)
    names = [str(node) for node in range(graph.shape[0])]
    degrees = np.diff(graph.indptr)
    walker = _import_pecanpy().FirstOrderUnweighted()
    walker.set_node_ids(names)
    walker.indptr = graph.indptr.astype(np.uint32)
    walker.indices = graph.indices.astype(np.uint32)
    walker.data = graph.data
    # Each call of these makes a new function, for which numba would compile the walks again.
    walker.get_move_forward = cache(walker.get_move_forward)
    walker.get_has_nbrs = cache(walker.get_has_nbrs)
    numba = require("numba", extra="graph")
    numba.set_num_threads(min(workers, numba.config.NUMBA_NUM_THREADS))

    model = require("gensim.models", extra="graph").Word2Vec(
        vector_size=dimensions, window=window, sg=1, min_count=0, workers=workers, seed=seed
    )
    # A long walk visits each node in proportion to its degree, so the walks need no counting.
    model.build_vocab_from_freq(dict(zip(names, (degrees * walk_length + 1).tolist(), strict=True)))
    rates = np.linspace(model.alpha, model.min_alpha, walks + 1)
    for turn in progress(range(walks), "node2vec", unit="round"):
        walker.random_state = seed + turn * workers
        state = np.random.get_state()  # pecanpy seeds numpy's global generator
        try:
            sentences = walker.simulate_walks(num_walks=1, walk_length=walk_length)
        finally:
            np.random.set_state(state)
        model.train(
            sentences, total_examples=len(sentences), epochs=1, start_alpha=rates[turn], end_alpha=rates[turn + 1]
        )
    return replace(lexicon, nodes=Quantised.of(model.wv[names] * (degrees > 0)[:, None], steps=5))


def with_nodes(lexicon: Lexicon, seed: int = 0) -> Lexicon:
    """A lexicon as large as Wiktionary is left as it is: its graph would take hours to walk."""
    if lexicon.nodes.codes.size or not len(lexicon.edges) or len(lexicon.ids) > _MOST_NODES:
        return lexicon
    if not can_embed():
        warnings.warn(
            f"'{lexicon.name}' is used through its synonyms, definitions and links. To align its graph as well, "
            f"install spacy-oov with its [graph] extra.",
            stacklevel=2,
        )
        return lexicon
    walks = min(10, max(2, _WALK_STEPS // (40 * len(lexicon.ids))))
    return node2vec(lexicon, walks=walks, walk_length=40, window=5, dimensions=64, seed=seed)


def can_embed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("pecanpy", "gensim"))


def _import_pecanpy() -> ModuleType:
    """pecanpy imports nptyping for its annotations alone, and nptyping fails under numpy 2."""
    stand_in = ModuleType("nptyping")
    vars(stand_in).update(NDArray=tuple, Bool=bool, Float32=float, UInt32=int, UInt64=int, Shape=list)
    present = sys.modules.setdefault("nptyping", stand_in)
    try:
        return require("pecanpy.pecanpy", extra="graph")
    finally:
        if present is stand_in:
            del sys.modules["nptyping"]
