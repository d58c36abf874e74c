"""Read anything that can be a MODEL as a donor table."""

import re
from dataclasses import replace
from pathlib import Path

from spacy_oov.errors import InputError, TableError
from spacy_oov.files.disk import suffix_of
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.pack import read_source
from spacy_oov.sources.knowledge.readers import source_name, usably_named
from spacy_oov.sources.table.spacy_tables import read_table, vectors_of
from spacy_oov.sources.table.table import Table
from spacy_oov.sources.table.vector_files import read_vectors


def read_donor(model: str, lang: str, name: str | None = None, **pruning: int) -> DonorTable:
    """A pack, a vector file, or a spaCy package or folder. `pruning` goes to `DonorTable.build`."""
    path = Path(model)
    if path.is_file() and suffix_of(path) == ".pack":
        donor = read_source(path)
        if not isinstance(donor, DonorTable):
            raise InputError(f"{path} holds a lexicon, where a donor table is needed. Give it as knowledge.")
        donor = usably_named(replace(donor.cut(lang, **pruning), name=name or donor.name))
    elif path.is_file():
        table = _untagged(read_vectors(path, warn_of_tags=False), lang)
        donor = DonorTable.build(name or source_name(path), None, table, ranked_in=lang, **pruning)
    else:
        vectors, strings, own_lang = vectors_of(model)
        try:
            table = read_table(vectors, strings)
        except TableError as error:
            raise InputError(f"The donor {model} has no table of words. Name a pipeline or file that has.") from error
        donor = DonorTable.build(name or source_name(path.absolute()), own_lang, table, ranked_in=lang, **pruning)
    if donor.lang not in (None, "xx", lang) and lang != "xx":
        raise InputError(f"The donor {model} is in language {donor.lang}, and the pipeline in {lang}. Leave it out.")
    return donor


def _untagged(table: Table, lang: str) -> Table:
    """Without ConceptNet's `/c/en/` and sense2vec's `|NOUN`, and without ConceptNet's other languages."""
    prefix = f"/c/{lang}/"
    kept = [i for i, word in enumerate(table.words) if word.startswith(prefix) or not word.startswith("/c/")]
    words = [table.words[i].removeprefix(prefix) for i in kept]
    return Table(
        [re.sub(r"\|[A-Z_]+$", "", word) if "|" in word else word for word in words], table.rows[kept], table.data
    )
