"""The commonest rows, revised once in fitting, so that no process has to do it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.util.arrays import Array, lengths_of
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.vectors.answers import NOTHING, Answer

_SOURCES = ("table", "revised", "restored")
_SAMPLED = 3


@dataclass(frozen=True)
class RevisedRows:
    """As `revise=["weak"]` gives them with all the fit's sources."""

    index: HashIndex  # a word as it is spelt -> its place in the rest
    samples: Array  # (words, _SAMPLED): the start of its row, which shows if the user has changed that since
    directions: Array  # (words, d), in half precision
    lengths: Array
    confidences: Array
    sources: Array  # places in _SOURCES

    @classmethod
    def of(cls, words: Sequence[str], rows: Array, answers: Sequence[Answer]) -> Self:
        vectors = np.array([answer.vector for answer in answers], dtype=np.float32)
        lengths = lengths_of(vectors)
        return cls(
            HashIndex.of(hashes(words)),
            rows[:, :_SAMPLED].copy(),
            (vectors / lengths[:, None]).astype(np.float16),
            lengths,
            np.array([answer.confidence for answer in answers], dtype=np.float32),
            np.array([_SOURCES.index(str(answer.source)) for answer in answers], dtype=np.uint8),
        )

    def find(self, words: Sequence[str], rows: Array, data: Array) -> dict[int, Answer]:
        """By the word's position. `rows` has each one's in `data`. `NOTHING` stands for a row that is left as it is."""
        asked, places = self.index.find_all(hashes(words))
        is_same = (data[rows[asked], :_SAMPLED] == self.samples[places]).all(axis=1)
        asked = asked[is_same]
        places = places[is_same]
        vectors = self.directions[places].astype(np.float32) * self.lengths[places, None]
        sources = self.sources[places].tolist()
        confidences = self.confidences[places].tolist()
        found = zip(asked.tolist(), vectors, sources, confidences, strict=True)
        return {i: Answer(vector, _SOURCES[source], sure) if source else NOTHING for i, vector, source, sure in found}
