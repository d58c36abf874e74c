"""The table words that stand inside the word, whole or as their stems: dacryo-stenosis, chain-work, Kinder-wagen.

A small network says how much each tells of the whole. Its cues belong to no language.
`experiments/building/train_stems.py` trains it on words that the table really lacks, and on its rarest.
"""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.util.arrays import Array, Network, dots, lengths_of, ranked, runs, spread
from spacy_oov.util.hashing import HashIndex, Letters, hashes
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

NETWORK_FILE = DATA / "stems.json"
# Letters: of a whole word, of a stem, and of either:
_SHORTEST = 3
_SHORTEST_CUT = 4
_LONGEST = 20
_MOST_CUT = 6  # letters that a stem may leave off its word
_MOST_WORDS = 130_000  # of the table, and then of the recent pack
_LONGEST_WORD = 40
_MOST_PARTS = 5
_LONG_STEM = 8  # letters; from here on a word is found by its whole, and needs few stems
_SAMPLE = 40_000


class FoundStems(NamedTuple):
    """Some words' stems, sorted by word."""

    owners: Array
    entries: Array
    cues: Array  # (parts, cues)


@dataclass(frozen=True)
class Stems(Evidence):
    name = "stems"
    slots = (Slot("stems", ("support", "covered", "agreement"), prior=1.0),)

    index: HashIndex  # a word, or its beginning -> a stem
    entries: Array  # per stem: the table entry that stands for it, or ~ its row in the recent pack,
    log_ranks: Array  # that word's, in tenths,
    cuts: Array  # how many letters it leaves off that word,
    relatives: Array  # how many words begin with it,
    telling: Array  # and how like its word those are that hold it, in hundredths
    network: Network

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        forms, entries, log_ranks = _stem_words(training)
        letters = Letters.of(forms)
        owners, cuts = spread(np.clip(letters.lengths - _SHORTEST_CUT, 0, _MOST_CUT) + (letters.lengths >= _SHORTEST))
        keys = letters.span(letters.starts[owners], letters.ends[owners] - cuts)
        # A stem stands for the word that it is nearest to being: a common one, of which it leaves off little.
        order = np.lexsort((log_ranks[owners] + cuts + 2.0 * (cuts > 0), keys))
        distinct, first, relatives = np.unique(keys[order], return_index=True, return_counts=True)
        best = order[first]
        is_long = letters.lengths[owners[best]] - cuts[best] > _LONG_STEM
        kept = (cuts[best] <= np.where(is_long, 2, 3)) | ((relatives > 1) & ~is_long)
        if not kept.any():
            return None
        best = best[kept]
        network = Network.of(json.loads(NETWORK_FILE.read_text("utf8")))
        ranks, cut, related = (
            np.minimum(part, 255).astype(np.uint8)
            for part in (10 * log_ranks[owners[best]], cuts[best], relatives[kept])
        )
        stems = cls(HashIndex.of(distinct[kept]), entries[owners[best]], ranks, cut, related, best * 0, network)
        return replace(stems, telling=stems._telling(training))

    def _telling(self, training: TrainingData) -> Array:
        """A stem such as "cephal" says much of the words that hold it, and "ness" or "ring" little."""
        entries = training.sample(_SAMPLE)
        owners, stems, _, _ = self._matches(Letters.of([training.forms[entry][:_LONGEST_WORD] for entry in entries]))
        others = (self.entries[stems] != entries[owners]) & (self.entries[stems] >= 0)
        owners = entries[owners[others]]
        stems = stems[others]
        totals = np.zeros(len(self.entries))
        for part in np.array_split(np.arange(len(stems)), len(stems) // 2_000 + 1):
            cosines = dots(training.space.vectors(owners[part]), training.space.vectors(self.entries[stems[part]]))
            np.add.at(totals, stems[part], cosines)
        usual = totals.sum() / max(len(stems), 1)
        counts = np.bincount(stems, minlength=len(totals))
        shrunk = (totals - usual * counts) / (counts + 5)
        return np.clip(np.rint(100 * shrunk), -127, 127).astype(np.int8)

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, entries, cues = self.parts(batch)
        if not len(owners):
            return []
        weights = np.exp(np.minimum(self.network(cues)[:, 0], 10), dtype=np.float64)
        answered, places = runs(owners)
        totals = np.bincount(places, weights)
        vectors = weighted_vectors(batch, places, entries, weights / totals[places], len(answered))
        covered = np.bincount(places, cues[:, 0])
        return [
            Estimate(
                answered, vectors, {"support": np.log(totals), "covered": covered, "agreement": lengths_of(vectors)}
            )
        ]

    def parts(self, batch: Batch) -> FoundStems:
        """Of each word's stems, those that lie in no longer one, and then the longest others."""
        owners, stems, starts, ends = self._matches(batch.letters)
        entries = self.entries[stems]
        is_part = ends - starts < batch.letters.lengths[owners]
        is_donated = (batch.recent is not None) & (is_part | (self.cuts[stems] > 0))
        usable = np.where(entries >= 0, entries != batch.masked[owners], is_donated)
        owners, stems, starts, ends, entries = (part[usable] for part in (owners, stems, starts, ends, entries))
        # Matches are sorted by start, and the longer comes first.
        reach = np.maximum.accumulate(np.append(0, ends))[:-1]
        sizes = ends - starts
        lengths = batch.letters.lengths[owners]
        cuts = self.cuts[stems]
        is_outer = ends > reach
        is_start, is_end = np.zeros((2, len(batch.letters.codes) + 2), dtype=bool)
        is_start[starts[is_outer]] = True
        is_end[ends[is_outer]] = True
        before, after = starts - batch.letters.starts[owners], batch.letters.ends[owners] - ends
        longest = np.zeros(len(batch.words))
        np.maximum.at(longest, owners, sizes)
        cues = [
            is_outer * sizes / lengths,
            sizes / lengths,
            np.log(sizes),
            sizes / longest[owners],
            is_outer,
            np.clip(reach - starts, 0, 6),
            np.clip(reach - ends, 0, 4),
            np.minimum(before, 6),
            np.minimum(after, 6),
            before == 0,
            after == 0,
            is_end[starts] & (before > 0),
            is_start[ends] & (after > 0),
            is_start[ends + 1] & (after > 1),
            cuts,
            cuts == 0,
            np.log(self.relatives[stems], dtype=np.float32),
            self.telling[stems] / 10,
            self.log_ranks[stems] / 10,
            entries < 0,
        ]
        order, ranks = ranked(owners, _LONGEST * is_outer + sizes - cuts / 2)
        kept = order[ranks < _MOST_PARTS]
        return FoundStems(owners[kept], entries[kept], np.array(cues, dtype=np.float32).T[kept])

    def _matches(self, letters: Letters) -> tuple[Array, Array, Array, Array]:
        """Each stem that stands in a word: the word, the stem, and where it starts and ends."""
        owners = letters.owners()
        room = (letters.ends[owners] - np.arange(len(owners))) * (letters.lengths[owners] <= _LONGEST_WORD)
        room = np.minimum(room, _LONGEST)
        starts, steps = spread(np.maximum(room - _SHORTEST + 1, 0))
        ends = starts + room[starts] - steps
        found, stems = self.index.find_all(letters.span(starts, ends))
        return owners[starts[found]], stems, starts[found], ends[found]


def weighted_vectors(batch: Batch, owners: Array, entries: Array, weights: Array, size: int) -> Array:
    """(size, d): each of the sorted `owners`' weighted sum of some stems' words."""
    vectors = np.zeros((size, batch.space.data.shape[1]), dtype=np.float32)
    listed = entries >= 0
    answered, means, totals = batch.space.means(owners[listed], entries[listed], weights[listed])
    vectors[answered] = means * totals[:, None]
    if batch.recent is not None and not listed.all():
        answered, places = runs(owners[~listed])
        vectors[answered] += batch.recent.sums(places, ~entries[~listed], weights[~listed], len(answered))
    return vectors


def _stem_words(training: TrainingData) -> tuple[list[str], Array, Array]:
    """The commonest words, with their entries and log ranks. A small table has too few of the learned ones."""
    index = training.space.table_index
    leads = index.forms.buckets.values
    leads = leads[index.log_ranks[leads].argsort(kind="stable")].tolist()
    entries = [entry for entry in leads if training.forms[entry].isalpha()][:_MOST_WORDS]
    forms = [training.forms[entry] for entry in entries]
    log_ranks = index.log_ranks[entries].astype(np.float64)
    if training.recent is not None and len(entries) < _MOST_WORDS:
        donor = training.recent[0]
        rows = np.flatnonzero(~donor.capitalised)
        words = donor.words.take(rows)
        wanted = (index.forms.find(hashes(words)) < 0) & [
            len(word) > _SHORTEST_CUT + 1 and word.isalpha() for word in words
        ]
        more = np.flatnonzero(wanted)[: _MOST_WORDS - len(entries)]
        forms = [*forms, *(words[i] for i in more.tolist())]
        entries = [*entries, *~rows[more]]
        log_ranks = np.append(log_ranks, np.log(len(log_ranks) + 1.0 + np.arange(len(more))))
    return forms, np.array(entries, dtype=np.int32), log_ranks
