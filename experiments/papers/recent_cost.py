"""What pruning and quantising cost the recent pack, against the table that it is made from."""

from functools import partial
from pathlib import Path

import numpy as np

from experiments.command import run
from experiments.measuring.headline import words_by_rank
from experiments.results import Results
from spacy_oov.cli.reports.evaluation import lookup
from spacy_oov.sources.knowledge.pack import RECENT_PACK
from spacy_oov.sources.knowledge.readers.donor import read_donor
from spacy_oov.sources.table.spacy_tables import read_table, vectors_of
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array, dots, ridge, unit, unpack_triples


def _measure(source: Table, pack: Table, table: Table) -> dict[str, float]:
    """Map each into `table` by ridge regression on the same words, and compare on the hidden words that both have."""
    hidden, packed = words_by_rank(table, 0), set(pack.words)
    both = packed.intersection(source.words, table.words)
    bridges, tested = sorted(both.difference(hidden))[::2], [word for word in hidden if word in both]

    def cosine(donor: Table) -> float:
        def inputs(words: list[str]) -> Array:
            return np.pad(unit(lookup(donor)(words)), ((0, 0), (0, 1)), constant_values=1)

        mapping = ridge(inputs(bridges), unit(lookup(table)(bridges)), penalty=0.2)
        return float(dots(unit(inputs(tested) @ mapping), unit(lookup(table)(tested))).mean())

    forms = {word.lower() for word in source.words}
    return {
        "source words": len(forms),
        "pack words": len(packed),
        "source covers": float(np.mean([word in forms for word in hidden])),
        "pack covers": float(np.mean([word in packed for word in hidden])),
        "source cosine": cosine(source),
        "pack cosine": cosine(pack),
    }


def recent_cost(source: str, out: Path, pack: Path = RECENT_PACK, model: str = "en_core_web_lg") -> None:
    """SOURCE is the folder of en_core_web_lg 3.5.0."""
    donor = read_donor(str(pack), "en")
    packed = Table(donor.words.tolist(), np.arange(len(donor.codes)), unpack_triples(donor.codes).astype(np.float32))
    original, table = (read_table(*vectors_of(name)[:2]) for name in (source, model))
    Results(out, {"model": model, "bytes": pack.stat().st_size}).get("cost", partial(_measure, original, packed, table))


if __name__ == "__main__":
    run(recent_cost)
