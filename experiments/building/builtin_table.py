"""Build the shipped English table from en_core_web_lg's vectors, which are CC0."""

import gzip
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import spacy_oov
from experiments.command import run
from spacy_oov.embedder import Embedder
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import read_table
from spacy_oov.sources.table.table import Table
from spacy_oov.util.text import STRETCH, fold

_REVISION: dict[str, Any] = {"revision": 3.0, "revision_rank": 100.0}  # stronger than `revise`'s; chosen on MTurk-771
_SURE = 0.7  # a chance
_DOUBTED = 0.3  # a word that is this likely to be a typo is left out; the speller will judge it anew


def small_table(embedder: Embedder, size: int) -> Table:
    """The commonest words that are rightly spelt, each in its spellings, with the vectors that `embedder` gives."""
    source, spellings = read_table(embedder.vectors, embedder.strings), dict[int, list[str]]()
    for word, row in zip(source.words, source.rows.tolist(), strict=True):
        spellings.setdefault(row, []).append(word)
    groups = list(spellings.values())[: 2 * size]
    leads = [next((word for word in words if word.islower()), words[0]) for words in groups]
    kept = [
        (words, lead)
        for words, lead, answer in zip(groups, leads, embedder.answers(leads), strict=True)
        if sum(chance for _, chance in answer.options) < _DOUBTED and not (lead.isalpha() and _is_stretched(lead))
    ][:size]
    rows = {word: row for row, (words, _) in enumerate(kept) for word in words}
    words = [word for word in source.words if word in rows]
    return Table(words, np.array([rows[word] for word in words]), embedder.batch([lead for _, lead in kept]))


def misspelt_rows(embedder: Embedder) -> dict[str, str]:
    words = sorted({fold(word) for word in read_table(embedder.vectors, embedder.strings).words if word.isalpha()})
    found = zip(words, embedder.answers(words), strict=True)
    return {word: fold(a.correction) for word, a in found if a.correction and a.options[0][1] > _SURE}


def _is_stretched(word: str) -> bool:
    return len(word) > 4 and bool(STRETCH.search(word))


def builtin_table(out: Path = builtin.FILE, model: str = "en_core_web_lg", size: int = 70_000) -> None:
    """Revise MODEL's rows, and write the SIZE commonest at four bits a number."""
    embedder = spacy_oov.load(model, revise=["typos", "weak"])
    stored = embedder.current_fit()
    embedder.source.stored = replace(
        stored, fit=replace(stored.fit, revised_rows=None, tuning=replace(stored.fit.tuning, **_REVISION))
    )
    embedder.forget()
    packed = builtin.PackedTable.of(small_table(embedder, size), misspelt_rows(spacy_oov.load(model, revise=["typos"])))
    write_whole(out, gzip.compress(builtin.FORMAT.dumps(packed), mtime=0))
    print(f"Wrote {out}: {len(packed.words):,} words in {len(packed.codes):,} rows, and {len(packed.typos):,} typos")


if __name__ == "__main__":
    run(builtin_table)
