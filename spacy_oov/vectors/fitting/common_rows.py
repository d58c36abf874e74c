"""Revise a table's commonest rows beforehand."""

import numpy as np

from spacy_oov.vectors.evidence.base import TrainingData
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.revised_rows import RevisedRows
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_MOST_WORDS = 7_000  # and at most a tenth of the table


def revised_rows(fit: Fit, training: TrainingData) -> RevisedRows:
    index = fit.table_index
    data = training.space.data
    entries = np.argsort(index.log_ranks, kind="stable")[: min(_MOST_WORDS, len(index.rows) // 10)]
    common = [training.spellings[entry] for entry in entries.tolist()]
    opening = (word.title() for word in common[: len(common) // 5] if word.isascii())  # as they open a sentence
    words = list(dict.fromkeys([*common, *opening]))
    rows = index.rows[index.find(words)]
    inducer = Inducer(fit, data, Settings(revise=["weak"]))
    return RevisedRows.of(words, data[rows], inducer.answers(words, rows.tolist()))
