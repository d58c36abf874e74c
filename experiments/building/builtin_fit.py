"""Fit the builtin table, for the package to ship. Run it again whenever what a fit holds changes."""

from dataclasses import replace
from pathlib import Path

from spacy.strings import StringStore

from experiments.command import run
from spacy_oov.files.disk import write_whole
from spacy_oov.files.storage import digest_of
from spacy_oov.sources.table.spacy_tables import builtin_vectors, identify, read_table, vectors_of
from spacy_oov.vectors import shipped
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.stored import StoredFit


def builtin_fit(out: Path = shipped.FILE, larger: str = "en_core_web_lg") -> None:
    """LARGER is the table that the builtin one was cut from."""
    vectors = builtin_vectors(strings := StringStore())
    source = read_table(*vectors_of(larger)[:2])
    fit, made_from = FitInputs("en", borrows=False, larger=source).learn_with_sources(read_table(vectors, strings))
    fit = replace(fit, revised_rows=None)  # its rows come revised, and are seldom revised again
    write_whole(out, shipped.file_content(StoredFit(digest_of(fit), identify(vectors), fit, made_from=made_from)))
    print(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    run(builtin_fit)
