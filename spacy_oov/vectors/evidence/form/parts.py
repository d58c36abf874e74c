"""The parts of a phrase (`solar_wind`, `DeepSpeech`) or of a closed compound (`bronchoalveolar`)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import running, runs
from spacy_oov.util.hashing import Letters
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData


@dataclass(frozen=True)
class Parts(Evidence):
    name = "parts"
    slots = (
        Slot("last part", ("marked", "size", "commonness", "covered"), prior=1.0),
        Slot("other parts", ("count", "size", "commonness"), prior=1.0),
    )

    @classmethod
    def fit(cls, training: TrainingData) -> Self | None:
        """English has few closed compounds, and there the split reading does the same job at less cost."""
        return None if training.is_rich_english else cls()

    def estimate(self, batch: Batch) -> list[Estimate]:
        splits = batch.splits(range(len(batch.words)))
        letters = Letters.of([part for split in splits for part in split.parts])
        words = np.arange(len(splits)).repeat([len(split.parts) for split in splits])
        found, entries = batch.table_words(words, letters.whole())
        if not len(found):
            return []
        owners = words[found]
        sizes = letters.lengths[found]
        commonness = batch.space.table_index.commonness[entries].astype(np.float64)

        answered, places = runs(owners)
        last = running(np.bincount(places)) - 1
        covered = np.bincount(places, sizes) / batch.letters.lengths[answered]
        marked = np.array([split.pieces > 1 for split in splits])[answered]
        cues = {"marked": marked, "size": np.log(sizes[last]), "commonness": commonness[last], "covered": covered}

        weights = np.minimum(sizes, 6) * np.exp(-0.25 * commonness)
        weights[last] = 0
        (rest,) = weights.nonzero()
        modified, others, totals = batch.space.means(owners[rest], entries[rest], weights[rest])
        places = modified.searchsorted(owners[rest])
        size, common = (np.bincount(places, (weights * cue)[rest]) / totals for cue in (np.log(sizes), commonness))
        return [
            Estimate(answered, batch.space.vectors(entries[last]), cues),
            Estimate(modified, others, {"count": np.log(np.bincount(places)), "size": size, "commonness": common}),
        ]
