"""The lemma of an inflected or derived form, and its other relatives.

The table itself teaches which endings replace which ("ies" and "y"), how alike the two words then
are, and how the vector moves. So this works in any language that inflects by suffix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.util.arrays import Array, Quantised, Ragged, dots, ranked, runs, unit, weighted_sums
from spacy_oov.util.hashing import HashIndex, Letters
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData

_MOST_ENTRIES = 200_000
_LONGEST_ENDING = 6
_SHORTEST_STEM = 3
_FITTING_LENGTHS = _SHORTEST_STEM + np.arange(_LONGEST_ENDING + 1)  # of a word, for each size of ending
_ENDINGS = 1_000
_RULES_PER_ENDING = 14
_PAIRS_PER_RULE = 150
_LEAST_LIKENESS = 0.2


@dataclass(frozen=True)
class Rules:
    endings: HashIndex  # an ending -> the rules that replace it
    replacements: Array  # per rule: the hash of the other ending

    def apply(self, letters: Letters) -> tuple[Array, Array, Array, Array]:
        """For every rule that fits a word: the word, the rule, the stem's length and the result's hash."""
        owners, cuts = _cuts(letters)
        asked, rules = self.endings.find_all(letters.span(cuts, letters.ends[owners]))
        owners = owners[asked]
        cuts = cuts[asked]
        starts = letters.starts[owners]
        return owners, rules, cuts - starts, letters.extended(starts, cuts, self.replacements[rules])


@dataclass(frozen=True)
class Lemma(Evidence):
    name = "lemma"
    slots = (
        Slot("lemma", ("likeness", "stem", "commonness"), prior=1.0),
        Slot("relatives", ("support",)),
        Slot("ending"),
    )

    rules: Rules
    likeness: Array  # per rule: the mean cosine of the pairs that it links
    shifts: Quantised  # per rule: what the relative's vector leaves out

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        space = training.space
        entries = np.array([e for e in training.entries.tolist() if training.forms[e].isalpha()], dtype=np.int64)
        entries = np.sort(entries[np.argsort(-space.table_index.commonness[entries], kind="stable")[:_MOST_ENTRIES]])
        letters = Letters.of([training.forms[entry] for entry in entries.tolist()])
        endings, replacements, words, relatives, rules = _discover(letters)
        if not len(rules):
            return None
        counts = np.bincount(rules)
        shifts = np.zeros((len(counts), space.data.shape[1]), dtype=np.float32)
        likeness = np.zeros(len(counts))
        for part in np.array_split(np.arange(len(rules)), len(rules) // 5_000 + 1):
            own = space.vectors(entries[words[part]])
            other = space.vectors(entries[relatives[part]])
            cosines = dots(unit(own), unit(other))
            likeness += np.bincount(rules[part], cosines, minlength=len(counts))
            shifts += weighted_sums(
                rules[part], np.arange(len(part)), np.ones(len(part)), own - 0.6 * other, len(counts)
            )
        likeness /= counts + 3
        kept = np.flatnonzero(likeness > _LEAST_LIKENESS)
        return cls(
            Rules(HashIndex.of(endings[kept]), replacements[kept]),
            likeness[kept].astype(np.float32),
            Quantised.of(shifts[kept] / (counts[kept, None] + 10)),
        )

    def estimate(self, batch: Batch) -> list[Estimate]:
        owners, rules, stems, keys = self.rules.apply(batch.letters)
        asked, entries = batch.table_words(owners, keys)
        if not len(asked):
            return []
        owners = owners[asked]
        rules = rules[asked]
        stems = stems[asked]
        commonness = batch.space.table_index.commonness[entries].astype(np.float64)
        # A relative is worth more by a reliable rule, with a long stem, and if it is a common word.
        scores = 6.0 * self.likeness[rules] + 2.5 * np.log(stems) + 0.2 * commonness
        order, ranks = ranked(owners, scores)
        best = order[ranks == 0]
        kept = order[ranks < 8]
        weights = np.exp(scores[kept] - 8)
        answered, relatives, totals = batch.space.means(owners[kept], entries[kept], weights)
        _, places = runs(owners[kept])
        shifts = self.shifts.weighted_sums(places, rules[kept], weights / totals[places], len(answered))
        cues = {"likeness": self.likeness[rules[best]], "stem": np.log(stems[best]), "commonness": commonness[best]}
        return [
            Estimate(answered, batch.space.vectors(entries[best]), cues),
            Estimate(answered, relatives, {"support": np.log(totals)}),
            Estimate(answered, shifts, {}),
        ]


def _cuts(letters: Letters) -> tuple[Array, Array]:
    owners, sizes = (letters.lengths[:, None] >= _FITTING_LENGTHS).nonzero()
    return owners, letters.ends[owners] - sizes


def _discover(letters: Letters) -> tuple[Array, Array, Array, Array, Array]:
    """Find the pairs of endings that share many stems.

    Returns each rule's two endings as hashes, then example pairs of words with their rule, sorted by rule.
    """
    owners, cuts = _cuts(letters)
    keys, first, endings, counts = np.unique(
        letters.span(cuts, letters.ends[owners]), return_index=True, return_inverse=True, return_counts=True
    )
    common = np.argsort(-counts, kind="stable")[:_ENDINGS]
    initials = np.where(cuts < letters.ends[owners], np.pad(letters.codes, (0, 1))[cuts], 0)[first[common]]
    numbers = np.full(len(keys), -1)
    numbers[common] = np.arange(len(common))
    used = numbers[endings] >= 0
    owners = owners[used]
    cuts = cuts[used]
    endings = numbers[endings[used]]
    stem_keys, stems = np.unique(letters.span(letters.starts[owners], cuts), return_inverse=True)
    # Short stems pair up by chance.
    long = (cuts - letters.starts[owners] > _SHORTEST_STEM).astype(np.float32)
    has = sparse.csr_array((long, (stems, endings)), shape=(len(stem_keys), len(common)))
    together = (has.T @ has).tocoo()
    frequent = (together.data >= min(20, 3 + len(letters.lengths) // 5_000)) & (
        initials[together.row] != initials[together.col]
    )
    left, right = together.row[frequent], together.col[frequent]
    order, ranks = ranked(left, together.data[frequent])
    chosen = order[ranks < _RULES_PER_ENDING]
    left, right = left[chosen], right[chosen]

    # The rarer ending's stems are each looked up with the commoner ending.
    rarer = np.maximum(left, right)
    commoner = np.minimum(left, right)
    by_ending = Ragged.grouping(endings, np.arange(len(endings)), len(common))
    rules, places = by_ending.locate(rarer)
    items = by_ending.values[places]
    others = letters.extended(letters.starts[owners[items]], cuts[items], keys[common[commoner[rules]]])
    asked, found = HashIndex.of(letters.whole()).find_all(others)
    # A hash orders the pairs as a shuffle would.
    order, ranks = ranked(rules[asked], (others[asked] >> 40).astype(np.int64))
    picked = order[ranks < _PAIRS_PER_RULE]
    rules = rules[asked[picked]]
    own = owners[items[asked[picked]]]
    found = found[picked]
    turned = (left != rarer)[rules]
    return keys[common[left]], keys[common[right]], np.where(turned, found, own), np.where(turned, own, found), rules
