"""Texts' vectors with a corpus in mind: what all its texts share counts for little."""

from dataclasses import dataclass

import numpy as np

from spacy_oov.util.arrays import Array, lengths_of, project, unit


@dataclass(frozen=True)
class TextSpace:
    centre: Array  # (d,): what is taken from a text's unit vector
    transform: Array  # (d, d): it damps the directions in which the corpus's texts vary most, and turns nothing

    def __call__(self, means: Array) -> Array:
        """(texts, d) -> (texts, d), each as long as it was."""
        moved = unit(project(unit(means) - self.centre, self.transform))
        scaled: Array = moved * lengths_of(means)[:, None].astype(np.float32)
        return scaled
