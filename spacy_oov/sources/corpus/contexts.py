"""What stands around each term of a corpus: the sums of its neighbours' vectors, and the neighbours' counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.sources.corpus.stream import BREAK, WINDOW, Chunk, Stream
from spacy_oov.sources.corpus.terms import LEAST_MENTIONS, Mentions, Terms
from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, ranked
from spacy_oov.util.hashing import hashes

_VIEWS = 3  # the window on both sides, which tells the topic; the word before and the word after, the grammar
_PLACES = (-2, -1, 1, 2)  # whose words are counted apart from the window's
_COMMON = 1e-4  # in the window, a neighbour with this share of the corpus counts half
_SAME_AROUND = 3  # tokens on each side
_STIR = np.uint64(0x9FB21C651E98DF25)
_MOST_NEIGHBOURS = 10_000  # the commonest forms, which are counted


@dataclass(frozen=True)
class Contexts:
    """Each array has a row per term."""

    terms: Terms
    entries: Array  # its table entry, or -1
    counts: Array  # of the mentions that count: not all copies, nor a table word's inside phrases
    mentions: Array  # of all
    texts: Array  # how many have it
    sums: Array  # (terms, views, d), in the units of `Space`
    weights: Array  # (terms, views): the total weight in each sum
    neighbours: list[sparse.csr_array]  # (terms, the commonest forms): in the window, and then at each of four places

    @classmethod
    def read(cls, stream: Stream, space: Space, lang: str, least: int = LEAST_MENTIONS) -> Self:
        of_forms = space.table_index.forms.find(hashes(stream.forms))
        of_forms[BREAK] = -1
        terms = Terms(stream, lang, of_forms >= 0, least)
        entries = np.where(terms.is_phrase, -1, space.table_index.find(terms.spellings))
        commonest = np.argsort(-stream.counts, kind="stable")[:_MOST_NEIGHBOURS]
        commonest = commonest[stream.counts[commonest] > 1]
        rarity = 1 / (1 + stream.counts / max(stream.counts.sum(), 1) / _COMMON)
        contexts = cls(
            terms,
            entries,
            np.zeros(terms.size, dtype=np.int64),
            np.zeros(terms.size, dtype=np.int64),
            np.zeros(terms.size, dtype=np.int64),
            np.zeros((terms.size, _VIEWS, space.data.shape[1]), dtype=np.float32),
            np.zeros((terms.size, _VIEWS), dtype=np.float32),
            [sparse.csr_array((terms.size, len(commonest)), dtype=np.float32)] * (1 + len(_PLACES)),
        )
        for chunk in stream:
            mentions = contexts._count(chunk)
            shape = terms.size, len(stream.forms)
            window = _beside(mentions, chunk, [*range(-WINDOW, 0), *range(1, WINDOW + 1)], shape)
            placed = [_beside(mentions, chunk, [place], shape) for place in _PLACES]
            for block, counted in enumerate([window, *placed]):
                contexts.neighbours[block] = contexts.neighbours[block] + counted[:, commonest]
            contexts._add_sums([window * rarity, placed[1], placed[2]], of_forms, space)
        return contexts

    def _count(self, chunk: Chunk) -> Mentions:
        """Add the chunk's mentions, and return those that count.

        A set phrase does not show how its words are used alone: "pull request" gives "pull" no new meaning.
        """
        words = self.terms.words_in(chunk)
        phrases = self.terms.phrases_in(chunk)
        places = np.flatnonzero(words >= 0)
        found = Mentions(*map(np.concatenate, zip((words[places], places, places), phrases, strict=True)))
        self.mentions[:] += np.bincount(found.terms, minlength=self.terms.size)
        in_texts = np.unique(chunk.texts[found.firsts] * self.terms.size + found.terms)
        self.texts[:] += np.bincount(in_texts % max(self.terms.size, 1), minlength=self.terms.size)

        in_phrase = np.zeros(len(words), dtype=bool)
        in_phrase[np.concatenate([phrases.firsts, phrases.firsts + 1, phrases.lasts])] = True
        counts = (self.entries[found.terms] < 0) | ~in_phrase[found.firsts]
        counts &= _are_first_copies(found, chunk)
        self.counts[:] += np.bincount(found.terms[counts], minlength=self.terms.size)
        return Mentions(*(part[counts] for part in found))

    def _add_sums(self, views: list[sparse.csr_array], of_forms: Array, space: Space) -> None:
        for view, nearness in enumerate(views):
            nearness = sparse.csr_array(nearness, dtype=np.float32)
            rows = np.flatnonzero(np.diff(nearness.indptr))
            columns = np.flatnonzero(np.bincount(nearness.indices, minlength=len(of_forms)) * (of_forms >= 0))
            used = nearness[rows][:, columns]
            self.sums[rows, view] += used @ space.vectors(of_forms[columns])
            self.weights[rows, view] += used.sum(axis=1)


def _are_first_copies(mentions: Mentions, chunk: Chunk) -> Array:
    """Of n mentions with the same words around them, as in a signature or a form, the root of n count."""
    keys = mentions.terms.astype(np.uint64)
    for step in range(1, _SAME_AROUND + 1):
        for places in (mentions.firsts - step, mentions.lasts + step):
            keys = keys * _STIR + chunk.forms[places].astype(np.uint64)
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    order, ranks = ranked(groups, np.zeros(len(groups)))
    are_first = np.empty(len(groups), dtype=bool)
    are_first[order] = ranks**2 < sizes[groups[order]]
    return are_first


def _beside(mentions: Mentions, chunk: Chunk, places: list[int], shape: tuple[int, int]) -> sparse.csr_array:
    """(terms, forms): the forms at these places from the mentions' edges, each by how near it is."""
    neighbours = np.stack([chunk.forms[(mentions.firsts if at < 0 else mentions.lasts) + at] for at in places], axis=1)
    # A word is no neighbour of its own: a table word would give its vector away.
    is_other = (neighbours != BREAK) & (neighbours != chunk.forms[mentions.firsts, None])
    owners, steps = is_other.nonzero()
    nearness = (1 / np.abs(places)).astype(np.float32)
    return sparse.csr_array((nearness[steps], (mentions.terms[owners], neighbours[is_other])), shape=shape)
