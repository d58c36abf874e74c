"""From an entity's cues to the chance that it is right: logistic regression on held-out predictions."""

import numpy as np
from scipy.special import expit

from spacy_oov.util.arrays import Array

# As fitted on recognisers from a few hundred texts of BC5CDR, WNUT-17 and fashion posts, by their training splits.
USUAL_WEIGHTS = (-1.89, 0.55, 1.59, 0.15, 0.51, -0.17, -0.51, 0.74, -0.43, -0.45)
# On the same data, a model that has learned from all the texts is right more often than those that each lacked a third.
ALL_DATA_BONUS = 0.3  # in log odds
_PENALTY = 5.0  # holds the weights near those, where few entities were predicted
_BIAS_PENALTY = 0.3
_STEPS = 25


def calibrated(cues: Array, are_right: Array) -> list[float]:
    """(entities, cues), (entities,) -> a weight for each cue, by Newton's method."""
    usual = np.array(USUAL_WEIGHTS)
    penalties = np.append(_BIAS_PENALTY, np.full(len(usual) - 1, _PENALTY))
    weights = usual.copy()
    for _ in range(_STEPS):
        chances = expit(cues @ weights)
        gradient = cues.T @ (chances - are_right) + penalties * (weights - usual)
        curvature = (cues.T * (chances * (1 - chances))) @ cues + np.diag(penalties)
        weights -= 0.5 * np.linalg.solve(curvature, gradient)
    return [round(weight, 4) for weight in weights.tolist()]
