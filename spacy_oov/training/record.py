"""What a model from `train` remembers of its data, in its `meta`: the columns, and a sketch of the texts."""

import base64
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import xxhash
from scipy.special import bdtrc
from spacy.language import Language

from spacy_oov.errors import FormatError
from spacy_oov.training.near_copies import plain_text
from spacy_oov.training.reading.records import Choices
from spacy_oov.util.arrays import Array

_KEY = "spacy_oov"
_VERSION = 1
_FILLED = 0.25  # the share of all possible texts that the sketch takes for learned ones
_LEAST_BYTES = 64
_BY_CHANCE = 1e-3


@dataclass(frozen=True)
class TrainingRecord:
    """The sketch has one bit for each learned text, and a quarter of its bits are set. So it confirms no text, but
    many hits among many texts show how many were learned."""

    choices: Choices
    sketch: Array  # bits

    @classmethod
    def of(cls, choices: Choices, texts: Iterable[str], seed: int) -> Self:
        keys = np.unique(_keys(texts))
        size = 8 * max(math.ceil(len(keys) / -math.log1p(-_FILLED) / 8), _LEAST_BYTES)
        sketch = np.zeros(size, dtype=bool)
        sketch[keys % np.uint64(size)] = True
        # The spare bits are drawn by the texts themselves, so that nobody can draw them again.
        spare = np.random.default_rng([seed, *keys[:8].tolist()]).permutation(np.flatnonzero(~sketch))
        sketch[spare[: max(int(_FILLED * size - sketch.sum()), 0)]] = True
        return cls(choices, sketch)

    @classmethod
    def read(cls, nlp: Language) -> Self | None:
        stored = nlp.meta.get(_KEY)
        if stored is None:
            return None
        if stored["version"] > _VERSION:
            raise FormatError(f"This model has a training record of format {stored['version']}. Upgrade spacy-oov.")
        bits = np.unpackbits(np.frombuffer(base64.b64decode(stored["sketch"]), dtype=np.uint8))
        return cls(Choices(**stored["choices"]), bits.astype(bool))

    def write(self, nlp: Language) -> None:
        sketch = base64.b64encode(np.packbits(self.sketch).tobytes()).decode()
        nlp.meta[_KEY] = {"version": _VERSION, "choices": asdict(self.choices), "sketch": sketch}

    def learned(self, texts: Sequence[str]) -> tuple[int, Array]:
        """About how many of the distinct `texts` were learned, and which may have been. 0 if it may all be chance."""
        keys = _keys(texts)
        hits = self.sketch[keys % np.uint64(len(self.sketch))]
        firsts = np.unique(keys, return_index=True)[1]
        count = int(hits[firsts].sum())
        filled = self.sketch.mean()
        if not count or bdtrc(count - 1, len(firsts), filled) > _BY_CHANCE:
            return 0, np.zeros(len(texts), dtype=bool)
        return round((count - filled * len(firsts)) / (1 - filled)), hits


def _keys(texts: Iterable[str]) -> Array:
    return np.fromiter(
        (xxhash.xxh3_64_intdigest(plain_text(text).encode(errors="replace")) for text in texts), np.uint64
    )
