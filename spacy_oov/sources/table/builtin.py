"""The small English table that ships with the package, for pipelines that have none."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from spacy_oov.files.disk import gunzipped
from spacy_oov.files.storage import Format
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, Strings, lengths_of, unit

MODEL = "builtin"  # what commands and `load` call it
NAME = "spacy_oov_builtin"  # its name in a pipeline's meta.json
FILE = Path(__file__).parents[2] / "data" / "builtin.table"

SAVED_FILE = "oov_table.safetensors"  # in a saved pipeline's vocab folder, in the place of spaCy's larger files
_CHUNK = 256  # rows; few enough to stay in the processor's cache
_HALF = [0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326]
_LEVELS = np.array([-level for level in reversed(_HALF)] + _HALF, dtype=np.float32)  # Lloyd-Max, for a standard normal
_PAIRS = _LEVELS[np.stack(np.divmod(np.arange(256), 16), axis=1)]


@dataclass(frozen=True)
class PackedTable:
    """A table at four bits a number. A row is `(levels * scales + mean) * length`."""

    words: Strings  # the commonest first
    rows: Array
    codes: Array  # (rows, d / 2)
    scales: Array  # (d,)
    mean: Array  # (d,), of the unit vectors
    lengths: Array
    typos: Strings  # rows that were left out
    corrections: Strings

    @classmethod
    def of(cls, table: Table, typos: dict[str, str]) -> Self:
        units = unit(table.data)
        mean = units.mean(axis=0)
        scales = units.std(axis=0)
        steps = ((_LEVELS[1:] + _LEVELS[:-1]) / 2).searchsorted((units - mean) / scales).astype(np.uint8)
        codes = steps[:, 0::2] * 16 + steps[:, 1::2]
        lengths = lengths_of(table.data).astype(np.float16)
        spelt = Strings.of(typos), Strings.of(typos.values())
        return cls(Strings.of(table.words), table.rows.astype(np.int32), codes, scales, mean, lengths, *spelt)

    def unpacked(self) -> Table:
        """Only elementwise arithmetic, so that every machine gets the same bits."""
        data = np.empty((len(self.codes), len(self.mean)), np.float32)
        lengths = self.lengths.astype(np.float32)
        for part in (slice(start, start + _CHUNK) for start in range(0, len(data), _CHUNK)):
            rows = data[part]
            _PAIRS.take(self.codes[part], axis=0, out=rows.reshape(len(rows), -1, 2), mode="clip")
            rows *= self.scales
            rows += self.mean
            rows *= lengths[part, None]
        return Table(self.words.tolist(), self.rows.astype(np.int64), data)


FORMAT = Format("packed table", PackedTable, "Reinstall spacy-oov.")


def is_builtin(model: str | Path) -> bool:
    """A file or folder of that name comes first."""
    return model == MODEL and not Path(model).exists()


def builtin_table() -> Table:
    return packed_table().unpacked()


def builtin_typos() -> dict[str, str]:
    """The misspellings that its source had rows for, each with the word that was meant. All are folded."""
    packed = packed_table()
    return dict(zip(packed.typos.tolist(), packed.corrections.tolist(), strict=True))


def builtin_size() -> tuple[int, int, int]:
    """Its keys, rows and width."""
    packed = packed_table()
    return len(packed.words), len(packed.codes), len(packed.mean)


@cache
def packed_table() -> PackedTable:
    return FORMAT.loads(gunzipped(FILE), FILE)
