"""Numbers, dates, URLs and emoji: the mean of the table's tokens of the same kind."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from spacy_oov.arrays import Array, lengths_of
from spacy_oov.evidence.base import Batch, Estimate, Evidence, Material, Slot
from spacy_oov.text import SYMBOL

_KINDS = re.compile(
    r"((?:https?://|www\.)\S+|[\w.-]+\.(?:com|org|net|edu|gov|io)(?:/\S*)?)"  # URL
    r"|([\w.+-]+@[\w-]+\.[\w.]+)"  # e-mail address
    r"|(\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.z+-]+)?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?)"  # date
    r"|(\d\d?:\d\d(?::\d\d)?(?:[ap]m)?)"  # time
    r"|([-+]?\d*(?:[.,]\d+)+)"  # decimal, or thousands
    r"|([-+]?\d+)"  # integer
    rf"|({SYMBOL}+)"  # emoji
)


def kind_of(form: str) -> int:
    """1 and up, or 0 for an ordinary word."""
    match = None if form.isalpha() else _KINDS.fullmatch(form)
    return (match.lastindex or 0) if match else 0


@dataclass(frozen=True)
class Kind(Evidence):
    name = "kind"
    # Its weight is fixed: a table's few URLs and emoji are too unlike those of today's text to learn it from.
    slots = (Slot("kind", cues=0, prior=0.7, learned=False),)

    means: Array  # (kinds + 1, d); zeros where the table has no such token

    @classmethod
    def fit(cls, material: Material) -> Self:
        kinds = np.array([kind_of(material.forms[entry]) for entry in material.lessons.tolist()])
        order = np.argsort(kinds, kind="stable")[np.count_nonzero(kinds == 0) :]
        found, vectors, _ = material.space.means(kinds[order], material.lessons[order], np.ones(len(order)))
        means = np.zeros((_KINDS.groups + 1, vectors.shape[1]), dtype=np.float32)
        means[found] = vectors
        return cls(means)

    def estimate(self, batch: Batch) -> list[Estimate]:
        found = [kind_of(form) for form in batch.forms]
        if not any(found):
            return []
        kinds = np.array(found)
        (owners,) = lengths_of(self.means)[kinds].nonzero()
        return [Estimate(owners, self.means[kinds[owners]], [])]
