"""The parts of a phrase (`solar_wind`, `DeepSpeech`) or of a closed compound (`bronchoalveolar`)."""

from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array, running, runs, spread
from spacy_oov.util.hashing import Letters
from spacy_oov.util.text import pieces
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot

_MOST_PIECES = 12
_COMPOUND_SIZES = range(5, 65)
_PART_SIZES = np.arange(2, 21)
_SKIP_COST = 3.0  # of a letter that belongs to no part, such as the linking s of German compounds


@dataclass(frozen=True)
class PartsV1(Evidence):
    """Punctuation, digits and capitals cut a word into pieces; a piece that the table lacks is cut further."""

    name = "parts"
    slots = (
        Slot("last part", ("marked", "size", "commonness", "cut", "covered"), prior=1.0),
        Slot("other parts", ("count", "size", "commonness"), prior=1.0),
    )

    def estimate(self, batch: Batch) -> list[Estimate]:
        split = [pieces(word)[:_MOST_PIECES] for word in batch.words]
        flat = [piece for word in split for piece in word]
        counts = np.array([len(word) for word in split])
        letters = Letters.of(flat)
        words = np.arange(len(split)).repeat(counts)
        whole, whole_entries = batch.table_words(words, letters.whole())
        is_compound = np.array([len(piece) in _COMPOUND_SIZES and piece.isalpha() for piece in flat], dtype=bool)
        is_compound[whole] = False
        cut, cut_sizes, cut_entries = _cut(batch, letters, words, is_compound.nonzero()[0])
        if not len(whole) + len(cut):
            return []
        origins = np.concatenate([whole, cut])
        order = origins.argsort(kind="stable")
        owners = words[origins[order]]
        sizes = np.concatenate([letters.lengths[whole], cut_sizes])[order]
        entries = np.concatenate([whole_entries, cut_entries])[order]
        commonness = batch.space.table_index.commonness[entries].astype(np.float64)

        answered, places = runs(owners)
        last = running(np.bincount(places)) - 1
        covered = np.bincount(places, sizes) / np.bincount(words, letters.lengths)[answered]
        last_cues = [counts[answered] > 1, np.log(sizes[last]), commonness[last], order[last] >= len(whole), covered]

        weights = np.minimum(sizes, 6) * np.exp(-0.25 * commonness)
        weights[last] = 0
        (rest,) = weights.nonzero()
        modified, others, totals = batch.space.means(owners[rest], entries[rest], weights[rest])
        places = modified.searchsorted(owners[rest])
        size, common = (np.bincount(places, (weights * cue)[rest]) / totals for cue in (np.log(sizes), commonness))
        return [
            Estimate(
                answered, batch.space.vectors(entries[last]), dict(zip(self.slots[0].cues, last_cues, strict=True))
            ),
            Estimate(modified, others, {"count": np.log(np.bincount(places)), "size": size, "commonness": common}),
        ]


def _cut(batch: Batch, letters: Letters, words: Array, chosen: Array) -> tuple[Array, Array, Array]:
    """The cheapest way to cut each chosen piece into table words, where long and common parts are cheap.

    Returns each part's piece, length and entry, in reading order.
    """
    if not len(chosen):
        return chosen, chosen, chosen
    lengths = letters.lengths[chosen]
    owners, offsets = spread(lengths)
    room = np.minimum(lengths[owners] - offsets - 1, len(_PART_SIZES))
    at, size = spread(room)
    starts = (letters.starts[chosen][owners] + offsets).take(at)
    asked, entries = batch.table_words(
        words[chosen][owners].take(at), letters.span(starts, starts + _PART_SIZES.take(size))
    )
    owners = owners[at[asked]]
    sizes = _PART_SIZES[size[asked]]
    ends = offsets[at[asked]] + sizes

    # costs[end, size, piece]; size 1 is a skipped letter.
    longest = max(lengths.tolist())
    widest = int(np.maximum.reduce(sizes, initial=1))
    costs = np.full((longest + 1, widest + 1, len(chosen)), np.inf, dtype=np.float32)
    costs[:, 1] = _SKIP_COST
    commonness = np.minimum(batch.space.table_index.commonness[entries].astype(np.float32), 3)
    costs[ends, sizes, owners] = 3 - 0.5 * commonness + 3 / sizes
    best = np.zeros((longest + 1, len(chosen)), dtype=np.float32)
    for end in range(1, longest + 1):
        options = costs[end, 1 : end + 1]
        options += best[end - 1 :: -1][: len(options)]
        np.minimum.reduce(options, out=best[end])
    steps = costs.argmin(axis=1)
    steps[0] = 0
    taken = np.zeros(steps.shape, dtype=np.int64)
    position = lengths
    everyone = np.arange(len(chosen))
    while np.count_nonzero(position):
        taken[position, everyone] = step = steps[position, everyone]
        position = position - step
    used = taken[ends, owners] == sizes
    return chosen[owners[used]], sizes[used], entries[used]
