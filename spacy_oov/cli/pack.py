"""`spacy-oov pack`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import (
    Columns,
    Force,
    named,
    say,
)
from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.sources.knowledge.build.node2vec import with_nodes
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.lexicon import Lexicon, Source
from spacy_oov.sources.knowledge.pack import read_source, write_pack
from spacy_oov.sources.knowledge.readers import READERS, check_name, read_knowledge
from spacy_oov.sources.knowledge.readers.donor import read_donor
from spacy_oov.sources.table.vector_files import looks_like_vectors


def pack(
    source: Annotated[str, Argument(help="A knowledge file, or a donor: a spaCy package or folder, or a vector file.")],
    out: Annotated[Path, Argument(help="The file to write. Its name ends in .pack.")],
    name: Annotated[str | None, Option(help="Its `oov_source`. By default, SOURCE's name.")] = None,
    most_words: Annotated[int, Option(min=0, help="For a donor: keep this many of its words. 0 keeps all.")] = 0,
    dimensions: Annotated[int, Option(min=3, help="For a donor: keep at most this many dimensions.")] = 300,
    columns: Columns = None,
    lang: Annotated[str, Option(help="The language of SOURCE.")] = "en",
    force: Force = False,
) -> None:
    """Read a knowledge file or a donor once, into a pack that --knowledge or --donor takes with any table."""
    check_output(out, [source], force=force)
    if out.suffix.lower() != ".pack":
        raise InputError(f"{out} does not end in .pack, by which `fit` knows a pack. Rename it.")
    if name is not None:
        check_name(name)
    path = Path(source)
    is_donor = suffix_of(path) == ".pack" and path.is_file() and isinstance(read_source(path), DonorTable)
    is_donor = is_donor or (suffix_of(path) == ".txt" and path.is_file() and looks_like_vectors(path))
    packed: Source
    if path.is_file() and suffix_of(path) in READERS and not is_donor:
        packed = with_nodes(read_knowledge(path, lang, named(columns, path)))
    else:
        packed = read_donor(source, lang, name, most_words=most_words, dimensions=dimensions)
    write_pack(replace(packed, name=name or packed.name), out)
    flag = "--knowledge" if isinstance(packed, Lexicon) else "--donor"
    say(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB). Give it to `fit` with {flag}.")
