"""Tell when a corpus uses a known word in another meaning.

Most table words mean in a corpus what their rows say, and so show how well contexts and vector usually agree. Their
contexts beside other words' rows show how a new meaning looks. Both depend on the number of mentions.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from spacy_oov.util.arrays import Array, dots, unit

# The odds of a new meaning before any context is seen.
_ODDS = 0.02
_NAME_ODDS = 1.0
_BANDS = (5, 10, 30, 100)  # mentions
_FEW = 30  # words in a band
_NORMAL_MAD = 1.4826  # a normal distribution's deviation, over its median absolute one


class Agreement(NamedTuple):
    """The cosine of contexts with a vector, by the number of mentions. Words that have new meanings hardly sway it."""

    log_counts: Array
    centres: Array
    spreads: Array

    @classmethod
    def of(cls, cosines: Array, counts: Array) -> Self:
        bands = np.digitize(counts, _BANDS)
        chosen = [bands == band for band in np.flatnonzero(np.bincount(bands) >= _FEW)]
        centres = np.array([np.median(cosines[band]) for band in chosen])
        deviations = [np.median(np.abs(cosines[band] - centre)) for band, centre in zip(chosen, centres, strict=True)]
        log_counts = np.array([np.log(counts[band]).mean() for band in chosen])
        return cls(log_counts, centres, np.maximum(_NORMAL_MAD * np.array(deviations), 1e-3))

    def at(self, counts: Array) -> tuple[Array, Array]:
        log_counts = np.log(counts)
        return np.interp(log_counts, self.log_counts, self.centres), np.interp(
            log_counts, self.log_counts, self.spreads
        )


class NewMeanings(NamedTuple):
    same: Agreement
    other: Agreement

    @classmethod
    def learn(cls, contexts: Array, rows: Array, counts: Array, rng: np.random.Generator) -> Self:
        """From table words' contexts (n, d) and rows (n, d), in the units of `Space`, and their mentions (n,)."""
        same = dots(unit(contexts), unit(rows))
        other = dots(unit(contexts), unit(rows[rng.permutation(len(rows))]))
        return cls(Agreement.of(same, counts), Agreement.of(other, counts))

    def chances(self, contexts: Array, own: Array, counts: Array, may_be_name: Array) -> Array:
        """`own` (n, d) has the terms' vectors without the corpus. This is a linear discriminant."""
        same, same_spread = self.same.at(counts)
        other, other_spread = self.other.at(counts)
        variance = (same_spread**2 + other_spread**2) / 2
        evidence = (same - other) * ((same + other) / 2 - dots(unit(contexts), unit(own))) / variance
        chances: Array = expit(evidence + np.log(np.where(may_be_name, _NAME_ODDS, _ODDS)))
        return chances
