"""`spacy-oov export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_oov.cli.flags import ROWS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.reports.export import default_words, make_standalone, own_words, read_word_list, with_rows
from spacy_oov.cli.shared import (
    Columns,
    Force,
    Lang,
    Model,
    named,
    say,
)
from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.texts import read_corpus
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.vector_files import write_vectors


class Format(StrEnum):
    SPACY = "spacy"
    WORD2VEC = "word2vec"


@with_flags(*ROWS, "min_confidence")
def export(
    model: Model,
    out: Annotated[Path, Argument(help="A pipeline folder, or a word2vec file: .txt, .vec or .bin, each also .gz.")],
    words: Annotated[Path | None, Option(help="Add rows for these words, one a line.")] = None,
    corpus: Annotated[Path | None, Option(help="Add rows for this text's words.")] = None,
    output_format: Annotated[Format | None, Option("--format", help="By default, OUT's name decides.")] = None,
    columns: Columns = None,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Write a plain table, with rows added for WordNet's words or for those of --words or --corpus."""
    as_file = output_format == Format.WORD2VEC if output_format else suffix_of(out) in (".txt", ".vec", ".bin", ".w2v")
    check_output(out, [model, words, corpus], force=force, folder=not as_file)
    wanted = dict.fromkeys(read_word_list(words) if words else [])
    nlp = load_pipeline(model, lang)
    for tokens in read_corpus(corpus, nlp.vocab.lang, nlp.tokenizer, named(columns, corpus)) if corpus else ():
        wanted |= dict.fromkeys(tokens)
    if not wanted and nlp.vocab.lang != "en":
        raise InputError(
            f"WordNet's words are English and the pipeline is in {nlp.vocab.lang}. Pass --words or --corpus."
        )
    embedder = expand(nlp, **settings_of(flags))
    original = table_of(nlp)
    table = with_rows(original, embedder, [*(wanted or default_words(embedder)), *own_words(original, embedder)])
    if as_file:
        write_vectors(table, out)
    else:
        make_standalone(nlp, table)
        write_pipeline(nlp, out)
    say(f"Wrote {out}, with {len(table.data) - len(original.data):,} new rows.")
